#include "compare/engine/mapped/mapping_audit.h"

#include "compare/engine/findings/data_remedies.h"
#include "compare/engine/mapped/mapping_wording.h"
#include "compare/engine/values/block_shares.h"
#include "compare/report/speller.h"

#include <algorithm>

namespace dvm {
namespace {

bool overlap(const ByteSet& a, const ByteSet& b) {
    return !a.empty() && !b.empty() && !(a & b).empty();
}

ByteSet within(const ByteSet& bytes, ByteRange range) {
    const ByteRange hull = bytes.hull();
    return bytes.empty() || (hull & range) == hull ? bytes : bytes & ByteSet(range);
}

} // namespace

DataUse useBy(const RegionRun& run, const Operand& operand) {
    return {.operand = operand,
            .execution = run.execution(),
            .queue = run.queue,
            .nameable = !operand.reachedFrom.empty() || isNameable(operand, run)};
}

std::vector<MappedCopy*> MappingAudit::copiesOf(const Operand& operand) const {
    if (operand.mapped != nullptr)
        return {&judges_.copies.of(*operand.mapped->storage)};
    return judges_.joinedIn(operand);
}

std::vector<const Storage*> MappingAudit::storagesToTrace(const StepRun& step) const {
    const auto mayFault = [&](const MappedCopy* copy) {
        return run_.queue != noQueue || copy->mirror().mayDifferOnDevice() ||
               !judges_.waits.contested(*copy, false, noQueue).empty();
    };
    std::vector<const Storage*> storages;
    for (const StepRun::Use& use : step.uses) {
        const Operand& operand = *use.operand;
        if (operand.storage == nullptr || !use.has(dvmh::InMemory))
            continue;
        if (isUnattached(operand) || hasGaps(operand) || std::ranges::any_of(copiesOf(operand), mayFault) ||
            (operand.isTracked() && judges_.hostCopies.outdated.hasAny(operand.storage->range)))
            storages.push_back(operand.storage);
    }
    return storages;
}

std::vector<MappingAudit::Accessed> MappingAudit::divide(const StepRun& step, const Footprint& footprint) const {
    std::map<const Storage*, std::vector<const Operand*>> names;
    for (const StepRun::Use& use : step.uses)
        if (use.operand->storage != nullptr && use.has(dvmh::InMemory))
            names[use.operand->storage].push_back(use.operand);
    std::vector<Accessed> all;
    for (const Storage* storage : run_.storages) {
        const auto accesses = footprint.ofStorage.find(storage->begin());
        if (accesses == footprint.ofStorage.end())
            continue;
        const auto& [read, written] = accesses->second;
        for (const Share& share : divideAmongVariables(storage->range, names[storage])) {
            const std::vector<MappedCopy*> copies = copiesOf(*share.operand);
            if (copies.empty())
                all.push_back({share.operand, nullptr, within(read, share.range), within(written, share.range)});
            for (MappedCopy* copy : copies) {
                const ByteRange range = share.range & copy->storage->range;
                all.push_back({share.operand, copy, within(read, range), within(written, range)});
            }
        }
    }
    return all;
}

/// The host finds a member such as `s.p` for the kernel, but other compilers' kernels load the device's copy of it.
bool MappingAudit::isUnattached(const Operand& operand) const {
    if (operand.sections.empty() || !operand.sections.front().implicit || operand.storage == nullptr ||
        (operand.holding != Holding::Mapped && operand.holding != Holding::Copied))
        return operand.unattached;
    const ByteRange pointer = operand.sections.front().storedPointer;
    PresentTable& table = PresentTable::ofProgram();
    const MappedRange* holder = pointer.empty() ? nullptr : table.holding(pointer);
    if (holder == nullptr || judges_.copies.of(*holder->storage).pointersSetOnDevice)
        return false;
    const MappedRange* target = table.targetOf(pointer.begin);
    return target == nullptr || !target->range.overlaps(operand.storage->range);
}

/// A program may also set a pointer on the device itself, and it may reach the same block by name.
std::vector<const Operand*> MappingAudit::unattachedAmong(const StepRun& step, const Footprint& footprint) const {
    const auto setsPointers = [&](const StepRun::Use& use) {
        return use.operand->mapped != nullptr && use.operand->view.element->holdsPointers &&
               judges_.copies.of(*use.operand->mapped->storage).pointersSetOnDevice;
    };
    std::vector<const Operand*> blocks;
    for (const StepRun::Use& use : step.uses) {
        const Operand& operand = *use.operand;
        if (!isUnattached(operand) || operand.storage == nullptr ||
            !footprint.ofStorage.contains(operand.storage->begin()))
            continue;
        const auto isSameKind = [&](const Operand* name) { return !name->reachedFrom.empty() || isUnattached(*name); };
        if (operand.reachedFrom.empty() ||
            std::ranges::all_of(step.namesOf(*operand.storage, dvmh::InMemory), isSameKind))
            blocks.push_back(&operand);
    }
    return blocks.empty() || std::ranges::none_of(step.uses, setsPointers) ? blocks : std::vector<const Operand*>();
}

bool MappingAudit::allows(const StepRun& step, const Footprint& footprint) const {
    const auto isHarmless = [&](const Accessed& accessed) {
        const auto& [operand, copy, read, written] = accessed;
        if (copy == nullptr)
            return !operand->isTracked() || !judges_.hostCopies.outdated.hasAny(operand->storage->range);
        const ByteSet suspect = copy->suspect();
        return accessedGaps(*operand, footprint).empty() && !overlap(suspect, read) && !overlap(suspect, written) &&
               !overlap(judges_.waits.contested(*copy, false, run_.queue), read) &&
               !overlap(judges_.waits.contested(*copy, true, run_.queue), written);
    };
    const bool harmless = !judges_.waits.needsRealAccesses(step.step) && unattachedAmong(step, footprint).empty() &&
                          std::ranges::all_of(divide(step, footprint), isHarmless);
    estimate_ = harmless ? &footprint : nullptr;
    return harmless;
}

bool MappingAudit::reportUnattached(const StepRun& step, const Footprint& footprint) {
    const std::vector<const Operand*> blocks = unattachedAmong(step, footprint);
    for (const Operand* block : blocks) {
        Finding finding = followsUnattached(useBy(run_, *block));
        finding.remedies = MappingRemedies::attach(*block, !copiesOf(*block).empty(), run_.region().place);
        if (finding.remedies.empty())
            finding.advice = spell(Wording::AttachPointer, finding.variable, mappingDialect);
        judges_.journal.record(std::move(finding), judges_.mistakes.inExtentOf(*block));
    }
    return !blocks.empty();
}

/// The copy that joins several mapped ranges of a variable also spans what lies between them.
void MappingAudit::reportGaps(const StepRun& step, const Footprint& footprint) {
    for (const StepRun::Use& use : step.uses) {
        const Operand& operand = *use.operand;
        const ByteSet gaps = accessedGaps(operand, footprint);
        if (ElementSet elements(operand, gaps); !elements.empty())
            judges_.journal.record(leavesMappedParts(elements, {operand, {&step.step.place, run_.execution().number}}),
                                   judges_.mistakes.inExtentOf(operand));
    }
}

ByteSet MappingAudit::accessedGaps(const Operand& operand, const Footprint& footprint) const {
    const auto accesses =
        hasGaps(operand) ? footprint.ofStorage.find(operand.storage->begin()) : footprint.ofStorage.end();
    if (accesses == footprint.ofStorage.end())
        return {};
    ByteSet gaps = accesses->second.read | accesses->second.written;
    for (const Operand& name : run_.operands)
        if (name.storage == operand.storage)
            gaps -= name.kept;
    return gaps;
}

bool MappingAudit::hasGaps(const Operand& operand) const {
    return operand.storage != nullptr && operand.kept.size() < operand.kept.hull().size() &&
           judges_.joinedIn(operand).size() > 1;
}

/// Nothing is exempt: a variable that should have been reduced still needs its first value on the device.
void MappingAudit::noteAccesses(const StepRun& step, const Footprint& footprint,
                                const std::vector<ByteRange>& /*exempt*/) {
    const dvmh::Step* estimatedFor = std::exchange(estimate_, nullptr) == &footprint ? &step.step : nullptr;
    if (estimatedFor == nullptr)
        judges_.waits.sawRealAccesses(step.step);
    const bool pointersAreWrong = reportUnattached(step, footprint);
    reportGaps(step, footprint);
    std::vector<Accessed> all = divide(step, footprint);
    if (const ByteSet excused = judges_.waits.excused(); !excused.empty())
        for (Accessed& accessed : all)
            accessed.read -= excused;
    for (const auto& [operand, copy, read, written] : all) {
        const DataUse use = useBy(run_, *operand);
        if (copy == nullptr) {
            if (operand->isTracked())
                judges_.values.takesFromHost(read, use);
            continue;
        }
        judges_.waits.accessesDevice(*copy, read, false, use, estimatedFor);
        judges_.waits.accessesDevice(*copy, written, true, use, estimatedFor);
        if (!pointersAreWrong || !operand->view.element->holdsPointers)
            judges_.values.deviceReads(*copy, read, use);
    }
    for (const Accessed& accessed : all)
        noteWrites(accessed);
}

/// Whether a value is stale is decided by comparing it, so the hull of a scattered set does as well, and costs less.
void MappingAudit::noteWrites(const Accessed& accessed) {
    const auto& [operand, copy, read, written] = accessed;
    if (written.empty())
        return;
    written_[operand->storage] |= written;
    if (copy != nullptr) {
        const DataUse use = useBy(run_, *operand);
        ValueJudge::deviceOverwrites(*copy, written, use);
        judges_.values.deviceMayWrite(*copy, ByteSet(written.hull()), use);
    } else if (operand->holding != Holding::Private) {
        judges_.values.writesOnHost(written);
    }
}

/// Without its accesses, only a step that reads data which is all unset is sure to be wrong.
void MappingAudit::trust(const StepRun& step) {
    complete_ = false;
    for (const StepRun::Use& use : step.uses) {
        const Operand& operand = *use.operand;
        if (operand.storage == nullptr || !use.has(dvmh::InMemory))
            continue;
        const std::vector<MappedCopy*> copies = copiesOf(operand);
        if (copies.empty() && use.has(dvmh::Written))
            noteWrites({&operand, nullptr, {}, ByteSet(operand.storage->range)});
        for (MappedCopy* copy : copies) {
            const ByteSet all(copy->storage->range & operand.storage->range);
            if (use.has(dvmh::Written))
                noteWrites({&operand, copy, {}, all});
            else if (operand.reachedFrom.empty() && (all - copy->unset()).empty())
                judges_.values.deviceReads(*copy, all, useBy(run_, operand));
        }
    }
}

Mistake MappingAudit::mistakeBehind(const Finding& finding) {
    if (finding.cause != Cause::OutOfBounds && finding.cause != Cause::NotMapped)
        return noMistake;
    const auto operand = std::ranges::find(run_.operands, finding.variable, &Operand::name);
    if (operand == run_.operands.end())
        return noMistake;
    const bool isPartlyMapped = operand->mapped != nullptr && operand->reach() != operand->mapped->range;
    return finding.cause == Cause::NotMapped || isPartlyMapped || judges_.mistakes.knowsExtentOf(*operand)
               ? judges_.mistakes.inExtentOf(*operand)
               : noMistake;
}

} // namespace dvm
