#include "compare/engine/access/gang_audit.h"

#include <algorithm>
#include <atomic>
#include <limits>
#include <span>

namespace dvm {
namespace {

constexpr std::uint32_t everyGang = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t severalGangs = everyGang - 1;

/// Without a loop for gangs or a clause that asks for more, compilers start one gang.
bool hasSeveralGangs(const RegionRun& run) {
    const Index asked = run.levelSizes[0];
    return asked > 0 ? asked > 1 : std::ranges::any_of(run.region().steps, &dvmh::Step::gangLoop);
}

/// A lone loop for gangs has nothing to conflict with. A loop that the host repeats comes with other steps.
bool mayConflict(const RegionRun& run) {
    const dvmh::List<dvmh::Step> steps = run.region().steps;
    return run.region().kind == dvmh::RegionKind::Gangs && hasSeveralGangs(run) &&
           (steps.count > 1 || !steps[0].gangLoop);
}

/// The first step after this one that uses the variable's value, before any gives it another; null if there is none.
const dvmh::Step* nextReader(int variable, const StepRun& step) {
    for (const dvmh::Step& later : std::span(&step.step + 1, step.region.region().steps.end())) {
        const dvmh::Use* use = std::ranges::find(later.uses, variable, &dvmh::Use::variable);
        if (use != later.uses.end() && std::ranges::count(later.reductions, variable, &dvmh::Reduction::variable) == 0)
            return (use->access & dvmh::Written) == 0 ? &later : nullptr;
    }
    return nullptr;
}

} // namespace

std::vector<Finding> GangAudit::examine(const StepRun& step, AccessChecker& checker) {
    // One gang stands in for all in a loop for gangs that could not be made a step.
    if (!mayConflict(step.region) || (step.step.gangLoop && step.step.axes.count == 0))
        return {};
    step_ = &step;
    iterationsOfGang_ = 1;
    for (int axis = 1; axis < step.step.axes.count; ++axis)
        if (step.step.axes[axis].loop != 0)
            iterationsOfGang_ *= step.space.axes[axis].count;
    const Index length = step.space.iterations / iterationsOfGang_;
    const auto [entry, isNew] = firstGangs_.try_emplace(length, gangs_);
    gangs_ += isNew ? length : 0;
    firstGang_ = entry->second;
    prepareCells(checker.ownMemory());
    // Noting an access twice changes nothing, so a serial run can follow one that has stopped at a conflict.
    concurrent_ = true;
    const bool done = step.step.gangLoop && checker.runAgainInParallel(*this);
    concurrent_ = false;
    if (!done)
        checker.runAgain(*this);

    std::vector<Finding> findings;
    for (const auto& [operand, conflict] : std::exchange(conflicts_, {}))
        if (reported_.insert(operand->name()).second)
            findings.push_back(describeGangConflict(conflict, step));
    for (const dvmh::Reduction& reduction : step.step.reductions) {
        // A gang may go on to combine its own part of the result with those of the others.
        const Operand& variable = step.region.operands[reduction.variable];
        if (const dvmh::Step* reader = nextReader(reduction.variable, step);
            reader != nullptr && step.step.gangLoop && length > 1 && variable.holding != Holding::Private)
            findings.push_back(describeEarlyUse(variable, *reader, step));
    }
    return findings;
}

bool GangAudit::wants(const ScratchArea& area) const {
    const auto mayWrite = [&](const Operand& name) {
        return name.storage == area.storage && (name.has(dvmh::Written) || !name.reachedFrom.empty());
    };
    const Operand& operand = *area.operand;
    return operand.holding != Holding::Private && !step_->region.reduces(operand) &&
           std::ranges::any_of(step_->region.operands, mayWrite);
}

void GangAudit::prepareCells(const ScratchMemory& memory) {
    cellsOfArea_.assign(memory.areas().size(), nullptr);
    for (const ScratchArea& area : memory.areas()) {
        if (!wants(area))
            continue;
        const ByteRange range = area.storage->range;
        auto known = cells_.find(range.begin);
        if (known == cells_.end() || known->second.range != range) {
            const dvmh::Type& element = *area.operand->view.element;
            const Index granule =
                element.kind == dvmh::TypeKind::Record ? 1 : std::clamp<Index>(element.size, 1, sizeof(double));
            WorkMemory zeros(((range.size() / granule) + 1) * Index{sizeof(Cell)}, WorkMemory::Contents::Zeros);
            known = cells_.insert_or_assign(range.begin, Cells{range, granule, std::move(zeros)}).first;
        }
        cellsOfArea_[area.number] = &known->second;
    }
}

void GangAudit::onAccess(const Access& access) {
    const Cells& cells = *cellsOfArea_[access.state.area->number];
    // Without atomic accesses, only one iteration can reach a cell that the step writes.
    if (concurrent_ && dvmh::isAtomic(access.state.site->role))
        InstrumentedRun::abandonHere();
    const Index number = firstGang_ + (access.iteration / iterationsOfGang_);
    const Gang gang = step_->step.gangLoop ? static_cast<Gang>(number % (severalGangs - 1)) + 1 : everyGang;
    // An access to a part of a granule is left out, as its neighbours may be another gang's.
    if (access.bytes >= cells.granule)
        for (Index offset = access.offset; offset < access.offset + access.bytes; offset += cells.granule)
            note(reinterpret_cast<Cell*>(cells.memory.data())[offset / cells.granule], gang, access);
}

/// Every gang may store the same value, before it reads it or after its own part of a loop.
void GangAudit::note(Cell& cell, Gang gang, const Access& access) {
    const std::atomic_ref plain(cell.plain);
    const std::atomic_ref reader(cell.reader);
    if (!plain && !dvmh::isAtomic(access.state.site->role))
        plain.store(true, std::memory_order_relaxed);
    const bool isOwnStore = cell.writer == 0 || cell.writer == gang || (access.write ? gang : cell.writer) == everyGang;
    const bool isOwnLoad = !access.write || reader == 0 || (reader == gang && gang != everyGang);
    const dvmh::List<dvmh::Step> steps = step_->region.region().steps;
    if (plain && (!isOwnStore || !isOwnLoad)) {
        if (concurrent_)
            InstrumentedRun::abandonHere();
        const ScratchArea& area = *access.state.area;
        const Operand* operand = access.state.operand != nullptr ? access.state.operand : area.operand;
        conflicts_.try_emplace(operand,
                               GangConflict{operand,
                                            area.storage->range.begin + access.offset,
                                            {&steps[isOwnStore ? cell.readingStep : cell.writingStep], !isOwnStore},
                                            {access.state.site, access.iteration, access.write}});
    }
    const auto number = static_cast<std::uint16_t>(&step_->step - &steps[0]);
    if (access.write) {
        cell.writer = isOwnStore ? gang : severalGangs;
        cell.writingStep = number;
    } else if (Gang first = reader; first == 0 && reader.compare_exchange_strong(first, gang)) {
        cell.readingStep = number;
    } else if (first != gang && first != severalGangs) {
        reader.store(severalGangs, std::memory_order_relaxed);
    }
}

} // namespace dvm
