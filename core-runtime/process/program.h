#pragma once

#include "core-runtime/include/dvmh_unit.h"

#include <deque>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace dvm {

/// A translated source file of the running program.
struct LinkedUnit {
    const dvmh_unit* unit;
    dvmh_global_binder* binder;
    const void* object = nullptr; ///< The executable or library that contains the unit.
};

/// A file-scope variable that a called function uses.
struct GlobalUse {
    const LinkedUnit* owner;
    int global;
    unsigned access;

    /// The variable's index in the program's table of globals.
    [[nodiscard]] int number() const { return *owner->unit->globalBase + global; }
};

/// A region together with all the functions that it calls, from any file.
struct LinkedRegion {
    const dvmh_unit* unit = nullptr;
    const dvmh::Region* region = nullptr;
    std::vector<std::vector<std::pair<const LinkedUnit*, const dvmh::Function*>>> functionsOfStep;
    std::vector<std::vector<GlobalUse>> globalsOfStep;
    std::vector<dvmh::Needs> needsOfStep; ///< Each includes those of the functions that the step reaches.
    /// Why the region cannot run on a GPU, and why it cannot run on any device; empty if it can.
    std::string noGpu;
    std::string noDevice;
    bool ordered = false; ///< The CPU must run its loops in the serial order.
    bool recursive = false;
    long executions = 0;
    std::vector<double> paceOfStep; ///< Seconds that an iteration last took on the CPU; initially zero.

    /// Whether the emulated device may run the region.
    [[nodiscard]] bool suitsDevice() const {
        return !region->implicit && region->allowedDevices != dvmh::Targets::HostOnly && noDevice.empty();
    }
    [[nodiscard]] bool suitsGpu() const { return suitsDevice() && noGpu.empty(); }
    /// Whether the region's kernels fuse multiply-adds.
    [[nodiscard]] bool fuses(bool strictFp) const { return !strictFp && !unit->strictFp; }

    [[nodiscard]] const dvmh::Needs& needsOf(const dvmh::Step& step) const {
        return needsOfStep[&step - region->steps.begin()];
    }

    /// The self-contained source of a step's kernel.
    [[nodiscard]] std::string kernelSource(const dvmh::Step& step) const;
};

class Program {
public:
    void add(const dvmh_unit* unit, dvmh_global_binder* binder);
    LinkedRegion& link(const dvmh_unit* unit, int region);
    /// What `link` would give now. Nothing is kept, since a library that is loaded later may define a missing function.
    [[nodiscard]] LinkedRegion resolve(const dvmh_unit* unit, int region) const;

    [[nodiscard]] const std::deque<LinkedUnit>& units() const { return units_; }

private:
    class Linker;
    using Definition = std::pair<const LinkedUnit*, const dvmh::Function*>;

    /// Several libraries may each define a function of this name. Returns null if none does.
    [[nodiscard]] const Definition* find(std::string_view symbol, const void* callingObject) const;

    void addFunctions(const dvmh::FunctionTable& table, const LinkedUnit& owner);
    /// Gives compiled code the addresses of the functions that it calls in other files, where these are known by now.
    void bindImports();

    std::deque<LinkedUnit> units_;
    std::vector<std::pair<const LinkedUnit*, const dvmh::Import*>> unboundImports_;
    int globalCount_ = 0;
    std::multimap<std::string_view, Definition> functions_;
    std::map<std::string_view, const char*> overridden_; ///< The reason for each overridden symbol.
    std::map<const dvmh::Region*, LinkedRegion> regions_;
};

} // namespace dvm
