#pragma once

#include "core-runtime/execution/protocol.h"

#include <mutex>

namespace dvm {

/// The state of the running program. It is made on first use and never destroyed, as exit handlers may run regions.
/// One thread at a time runs directives; a region holds the lock from its beginning to its end.
class Runtime {
public:
    /// Ends the program if the settings are wrong.
    static Runtime& get();

    /// Runs `action`. If that throws, the program ends with one message.
    template <class Action>
    static auto guarded(const Action& action) noexcept {
        Runtime& runtime = get();
        try {
            return action(runtime);
        } catch (...) {
            runtime.dieOfException();
        }
    }

    void addUnit(const dvmh_unit* unit, dvmh_global_binder* binder);
    void runDirective(const dvmh_unit* unit, int number, const dvmh_word* words);

    void beginRegion(const dvmh_unit* unit, int number, const dvmh_word* words);
    void endRegion();
    void beginHostSection();
    void endHostSection();

    void prepareStep(int number);
    int beginStep(const dvmh_word* words);
    void endStep();

    /// The loop that the CPU's threads are running.
    static CpuLoop& runningLoop() { return *activeLoop; }

private:
    struct Frame {
        Frame(LinkedRegion& region, Venue venue, const dvmh_word* words, AddressSpace& space)
            : run(region, venue, words, space) {}

        RegionRun run;
        std::unique_ptr<StepRun> step;
        bool inHostSection = false;
    };

    Runtime();
    void start(const Environment& environment);
    void openDevice();
    void finish();
    void refuseNesting(const dvmh::Region& region) const;
    void explainLimits(const LinkedRegion& linked) const;

    [[noreturn]] void dieOfException();
    [[noreturn]] void die(const std::string& message, const dvmh::Place* place, bool inSetup);

    static inline CpuLoop* activeLoop = nullptr;

    std::recursive_mutex mutex_;
    Process process_;
    AddressSpace& space_ = AddressSpace::ofProgram();
    int processId_;
    bool deviceChosen_ = false;
    bool finished_ = false;
    std::unique_ptr<Device> device_;
    std::unique_ptr<Executor> executor_;
    /// A region, and within its host section a parallel loop of some function.
    std::deque<Frame> frames_;
    /// The directive that is running, for messages that name none.
    const dvmh::Place* place_ = nullptr;
    std::map<const dvmh::DataDirective*, long> directiveRuns_;
};

} // namespace dvm
