// Host code within a region may give a variable other memory, by assigning to an allocatable or a pointer. The rest of
// the region then works on the new memory.
#include "core-runtime/execution/region_run.h"

#include "core-runtime/data/follow_pointers.h"
#include "core-runtime/index/hash.h"

#include <algorithm>
#include <utility>

namespace dvm {
namespace {

bool isFreed(const Operand& operand, const AddressSpace& space) {
    return operand.storage != nullptr && operand.hasLastingStorage() && space.hasEnded(*operand.storage);
}

/// A loop makes its own copy of remote elements, whatever host code says.
bool hasMoved(const Operand& before, const Operand& now, const AddressSpace& space) {
    return before.distributionKind != dvmh::DistributionKind::Remote &&
           (before.view.base != now.view.base || before.view.dimensions != now.view.dimensions ||
            isFreed(before, space));
}

} // namespace

std::uint64_t RegionRun::hashOfPointers() const {
    std::uint64_t hash = 0;
    for (const Operand& operand : operands) {
        const bool holds = operand.has(dvmh::Followed) || !operand.reachedFrom.empty();
        if (!holds || operand.view.base == 0 || !operand.view.element->holdsPointers)
            continue;
        const ByteRange bytes = operand.reach().value_or(operand.in.hull());
        hash = hashBytes(bytesAt(bytes.begin), bytes.size(), hash);
    }
    return hash;
}

bool RegionRun::storedPointersMoved(const AddressSpace& space) {
    if (std::ranges::none_of(operands, [](const Operand& operand) { return operand.has(dvmh::Followed); }))
        return false;
    // The rules can tell sooner whether known targets still hold.
    if (knownTargets)
        return true;
    const auto isGone = [&](ByteRange bytes) {
        const std::optional<Block> block = space.blockAt(bytes.begin);
        return !block || block->range != bytes;
    };
    // Memory that has been freed may not even be read.
    const auto holderIsGone = [&](const Operand& operand) {
        return operand.view.element->holdsPointers && operand.block && !operand.isRows() &&
               isGone(operand.block->range);
    };
    if (!pointersWhenBound_ || std::ranges::any_of(operands, holderIsGone)) {
        danglingTarget_.reset();
        return true;
    }

    std::optional<Operand> freed;
    for (const Operand& operand : reached())
        if (operand.isRows())
            forEachRow(operand,
                       [&](ByteRange row) { freed = !freed && isGone(row) ? singleRow(operand, row) : freed; });
        else if (!freed && operand.block && isGone(operand.block->range))
            freed = operand;
    if ((freed && freed->view.element->holdsPointers) || hashOfPointers() != *pointersWhenBound_) {
        danglingTarget_.reset();
        return true;
    }
    if (freed && !space.blockAt(freed->view.base))
        danglingTarget_ = freed->view;
    else if (danglingTarget_ && space.blockAt(danglingTarget_->base))
        danglingTarget_.reset();
    return freed || !strayPointers.empty() ||
           std::ranges::any_of(reached(), [&](const Operand& operand) { return isFreed(operand, space); });
}

std::optional<std::vector<Operand>> RegionRun::movedVariables(const dvmh_word* words, AddressSpace& space,
                                                              const SectionUpdate& updateSections) {
    WordReader reader(words);
    std::vector<Operand> variables = readOperands({region().operands.variables, {}}, linked.unit->language, reader);
    bool moved = storedPointersMoved(space);
    for (const std::vector<GlobalUse>& uses : linked.globalsOfStep)
        for (const GlobalUse& use : uses)
            moved |= hasMoved(operandOf(use), bindGlobal(use), space);

    for (int number = 0; number < std::ssize(variables); ++number) {
        const Operand& before = operands[number];
        Operand& now = variables[number];
        if (const auto dangling = danglingVariables_.find(number); dangling != danglingVariables_.end()) {
            if (now.view.base == dangling->second && !space.blockAt(now.view.base))
                now.view.base = 0;
            else
                danglingVariables_.erase(dangling);
        }
        if (!hasMoved(before, now, space)) {
            now.sections = before.sections;
            now.unsent = before.unsent;
            continue;
        }
        moved = true;
        const bool dangles = now.view.base == before.view.base && isFreed(before, space) && !now.allocatable &&
                             !space.blockAt(before.block->range.begin);
        if (dangles)
            danglingVariables_[number] = std::exchange(now.view.base, 0);
        updateSections(before, now);
    }
    return moved ? std::optional(std::move(variables)) : std::nullopt;
}

void RegionRun::refuseFreedMemory(const dvmh::Step& step) const {
    if (danglingVariables_.empty() && !danglingTarget_)
        return;
    const auto usedAfterFree = [&](const std::string& name) {
        return Fault(region().place, "a host section freed '" + name + "', which its region goes on to use");
    };
    const auto followsPointers = [](const auto& use) { return (use.access & dvmh::Followed) != 0; };
    for (const dvmh::Use& use : step.uses)
        if (danglingVariables_.contains(use.variable))
            throw usedAfterFree(operands[use.variable].view.name);
    const std::vector<GlobalUse>& globals = linked.globalsOfStep[&step - region().steps.begin()];
    if (danglingTarget_ &&
        (std::ranges::any_of(step.uses, followsPointers) || std::ranges::any_of(globals, followsPointers)))
        throw usedAfterFree(danglingTarget_->name);
}

void RegionRun::rebind(std::vector<Operand> variables, AddressSpace& space) {
    operands = std::move(variables);
    operandOfGlobal_.clear();
    strayPointers.clear();
    storedPointers = {};
    knownTargets.reset();
    storages.clear();
    transients.clear();
    space.releaseEnded();
    bind(space);
}

std::vector<const Storage*> RegionRun::storagesEndedByRebinding(const AddressSpace& space) const {
    std::vector<const Storage*> ending;
    for (const Storage& storage : transients)
        ending.push_back(&storage);
    std::ranges::copy_if(storages, std::back_inserter(ending),
                         [&](const Storage* storage) { return space.hasEnded(*storage); });
    return ending;
}

} // namespace dvm
