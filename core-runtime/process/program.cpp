#include "core-runtime/process/program.h"

#include "core-runtime/process/fault.h"

#include <fmt/format.h>

#include <algorithm>
#include <dlfcn.h>
#include <set>

namespace dvm {
namespace {

const void* objectOf(const dvmh_unit* unit) {
    Dl_info object{};
    dladdr(unit, &object);
    return object.dli_fbase;
}

} // namespace

/// Follows the calls of one step.
class Program::Linker {
public:
    Linker(const Program& program, LinkedRegion& linked, const dvmh::Step& step)
        : program_(program), linked_(linked), step_(step), needs_(linked.needsOfStep.emplace_back(step.needs)) {
        linked_.globalsOfStep.emplace_back();
        linked_.functionsOfStep.emplace_back();
    }

    void run(const void* object) {
        for (const dvmh::Callee& callee : step_.callees)
            visit(callee, object);
        // The threads of a wavefront wait for each other, and live too briefly to keep memory from the pool.
        if (step_.carried.count > 0 && needs_.stops)
            addLimits(linked_, {.noDevice = "a loop with dependences may end the program"});
        if (step_.carried.count > 0 && needs_.pool)
            addLimits(
                linked_,
                {.noGpu = "a loop with dependences has a local array that is very large, or is sized at run time"});
    }

    static void addLimits(LinkedRegion& linked, const dvmh::Limits& limits) {
        if (linked.noGpu.empty() && limits.noGpu)
            linked.noGpu = limits.noGpu;
        if (linked.noDevice.empty() && limits.noDevice)
            linked.noDevice = limits.noDevice;
        linked.ordered |= limits.ordered;
    }

private:
    void visit(const dvmh::Callee& callee, const void* callingObject) {
        if (callee.dispatched && program_.overridden_.contains(callee.symbol))
            addLimits(linked_, {.noDevice = program_.overridden_.at(callee.symbol)});
        const Definition* found = program_.find(callee.symbol, callingObject);
        if (found == nullptr) {
            if (linked_.noDevice.empty())
                linked_.noDevice = fmt::format(
                    "it calls '{}', which dvm did not compile, or compiled with other parameters", callee.name);
            return;
        }
        const auto [owner, function] = *found;
        linked_.recursive |= active_.contains(function);
        // Only a gang has room for shared variables, and only for one set of each function's.
        needs_.pool |= function->needs.lanes && (!callee.withLanes || active_.contains(function));
        if (!seen_.insert(function).second)
            return;
        addNeeds(function->needs);
        linked_.functionsOfStep.back().push_back(*found);
        addLimits(linked_, function->limits);
        for (const dvmh::Use& use : function->globals)
            linked_.globalsOfStep.back().push_back({owner, use.variable, inMemory(use.access)});
        active_.insert(function);
        for (const dvmh::Callee& next : function->callees)
            visit(next, owner->object);
        active_.erase(function);
    }

    void addNeeds(const dvmh::Needs& ofFunction) {
        needs_.nestedLanes |= ofFunction.nestedLanes;
        needs_.pool |= ofFunction.pool;
        needs_.prints |= ofFunction.prints;
        needs_.stops |= ofFunction.stops;
        needs_.reordersSums |= ofFunction.reordersSums;
        needs_.promises |= ofFunction.promises;
        needs_.gangBytes += ofFunction.gangBytes;
        needs_.workerBytes += ofFunction.gangBytes;
        needs_.laneIterations = std::max(needs_.laneIterations, ofFunction.laneIterations);
    }

    /// A called function always accesses a global through its address.
    static unsigned inMemory(unsigned access) { return (access & ~unsigned{dvmh::ByValue}) | dvmh::InMemory; }

    const Program& program_;
    LinkedRegion& linked_;
    const dvmh::Step& step_;
    dvmh::Needs& needs_;
    std::set<const dvmh::Function*> seen_;
    std::set<const dvmh::Function*> active_;
};

std::string LinkedRegion::kernelSource(const dvmh::Step& step) const {
    const auto& functions = functionsOfStep[&step - region->steps.begin()];
    std::string source = "#include \"dvmh_kernel.h\"\n";
    if (step.jam.bytes > 0)
        source += "#include \"dvmh_kernel_jam.h\"\n";
    if (step.carried.count > 0)
        source += "#include \"dvmh_kernel_wavefront.h\"\n";
    source += "using namespace dvmh;\nusing Context = DeviceContext;\n";
    std::set<const LinkedUnit*> owners;
    for (const auto& [owner, function] : functions) {
        if (owners.insert(owner).second)
            source += fmt::format("constexpr int {} = {};\n", owner->unit->globalBaseName, *owner->unit->globalBase);
        source += function->declaration;
        source += fmt::format("constexpr bool {}_hasLanes = {};\n", function->identity.symbol, function->needs.lanes);
    }
    for (const auto& [owner, function] : functions)
        source += function->text;
    return source + step.text;
}

void Program::add(const dvmh_unit* unit, dvmh_global_binder* binder) {
    if (unit->version != dvmh::interfaceVersion)
        throw SetupFault("an object file of this program was made by another version of dvm: compile it again");
    const LinkedUnit& linked = units_.emplace_back(LinkedUnit{unit, binder, objectOf(unit)});
    *unit->globalBase = globalCount_;
    globalCount_ += unit->globals.count;
    addFunctions(unit->ownFunctions, linked);
    if (unit->addedFunctions != nullptr)
        addFunctions(*unit->addedFunctions, linked);
    for (const dvmh::Override& known : unit->overrides)
        overridden_.emplace(known.symbol, known.reason);
}

void Program::addFunctions(const dvmh::FunctionTable& table, const LinkedUnit& owner) {
    for (const dvmh::Function& function : table.functions)
        functions_.emplace(function.identity.symbol, std::pair(&owner, &function));
    for (const dvmh::Import& import : table.imports)
        unboundImports_.emplace_back(&owner, &import);
}

void Program::bindImports() {
    std::erase_if(unboundImports_, [&](const auto& entry) {
        const auto [caller, import] = entry;
        const Definition* found = find(import->symbol, caller->object);
        if (found != nullptr)
            *import->code = found->second->code;
        return found != nullptr;
    });
}

const Program::Definition* Program::find(std::string_view symbol, const void* callingObject) const {
    const auto [first, last] = functions_.equal_range(symbol);
    const auto own =
        std::find_if(first, last, [&](const auto& entry) { return entry.second.first->object == callingObject; });
    if (own != last)
        return &own->second;
    return first != last ? &first->second : nullptr;
}

LinkedRegion& Program::link(const dvmh_unit* unit, int region) {
    const auto [entry, isNew] = regions_.try_emplace(&unit->regions[region]);
    if (isNew) {
        bindImports();
        entry->second = resolve(unit, region);
    }
    return entry->second;
}

LinkedRegion Program::resolve(const dvmh_unit* unit, int region) const {
    LinkedRegion linked{.unit = unit, .region = &unit->regions[region]};
    linked.paceOfStep.resize(linked.region->steps.count);
    Linker::addLimits(linked, linked.region->limits);
    const void* object = std::ranges::find(units_, unit, &LinkedUnit::unit)->object;
    for (const dvmh::Step& step : linked.region->steps)
        Linker(*this, linked, step).run(object);
    return linked;
}

} // namespace dvm
