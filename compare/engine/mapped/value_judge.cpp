#include "compare/engine/mapped/value_judge.h"

#include "compare/engine/mapped/mapping_wording.h"
#include "compare/report/speller.h"
#include "core-runtime/distributed/pending_receives.h"

#include <algorithm>

namespace dvm {
namespace {

using enum Mistakes::Omission;

ByteSet beingReceived(const ByteSet& bytes) {
    return PendingReceives::ofProgram().within(bytes.hull()) & bytes;
}

/// The host's changes among bytes that the mirror holds as unannounced.
Differences changesAmong(const ByteSet& bytes, const Mirror& mirror, const Operand& operand) {
    Differences differences(operand, noTolerance, 1);
    bytes.forEachRun([&](ByteRange run) { differences.examine(run, mirror.savedDeviceOffset()); });
    return differences;
}

/// Looks only at the first element that the bytes touch, as a loop treats all alike.
bool touchesPointer(const ByteSet& bytes, const ArrayView& view) {
    if (!view.element->holdsPointers || bytes.empty())
        return view.element->kind == dvmh::TypeKind::Bytes;
    const Address element = view.addressOfElement(view.elementAt(bytes.hull().begin));
    return !forEachMember(*view.element, [&](const Member& member) {
        const ByteRange place{element + member.offset, element + member.offset + member.type->size};
        return member.type->kind != dvmh::TypeKind::Pointer || (bytes & ByteSet(place)).empty();
    });
}

/// The claims of a region leave out what it keeps current, but all mapped bytes are the device's alone.
Operand asClaimant(Operand operand) {
    operand.kept = operand.local = {};
    return operand;
}

} // namespace

void ValueJudge::mappingBegins(MappedCopy& copy) const {
    const MappedRange& mapped = *copy.mapped;
    const ByteSet all(mapped.range);
    Mirror& mirror = copy.mirror();
    copy.storage->coherence.send(all);
    if (!mapped.operand.name().empty() || mirror.lastName.view.element == nullptr)
        mirror.lastName = mapped.operand;
    mirror.hostCopy.noteName({*copy.storage, all, &mirror.lastName, mapped.execution});
    mirror.addUndefined({UndefinedBytes::Cause::NeverSent, mapped.execution, mirror.lastName, all});
    // Which fix is right for unset bytes depends on whether the host writes them from now on.
    const bool sends = mapped.direction == dvmh::Direction::MapTo || mapped.direction == dvmh::Direction::MapToFrom;
    if (!sends && (mapped.execution.number <= 1 || context_.journal.foundFault()))
        context_.blame.lastWriters.erase(mapped.range);
}

/// A program may swap pointers within a construct, so that the input decides which of its arrays has the result.
/// Arrays that one region writes under one name therefore share their remedies.
std::shared_ptr<Remedies> ValueJudge::remediesOfLoss(const MappedCopy& copy, const DataClause* clause) {
    const MappedRange& mapped = *copy.mapped;
    const HostCopy& hostCopy = copy.mirror().hostCopy;
    const Writer& last = hostCopy.writers().back();
    Remedies remedies =
        clause != nullptr ? context_.remedies.copyOut(mapped, *clause, !copy.unset().empty()) : Remedies();
    if (remedies.empty() && mapped.execution.place != last.execution.place)
        remedies = context_.remedies.fetchAfterWriters(mapped, hostCopy, ByteSet(mapped.range));
    if (clause == nullptr || clause->execution.place != mapped.execution.place ||
        clause->operand->form != dvmh::Form::Pointer)
        return std::make_shared<Remedies>(std::move(remedies));
    auto& shared = swapped_[{mapped.execution.place, last.execution.place, last.operand.name(), mapped.range.size()}];
    if (!shared)
        shared = std::make_shared<Remedies>();
    extend(*shared, remedies);
    return shared;
}

void ValueJudge::mappingEnds(MappedCopy& copy, const DataUse& use, const DataClause* clause) {
    const MappedRange& mapped = *copy.mapped;
    const ByteSet all(mapped.range);
    Mirror& mirror = copy.mirror();
    if (mirror.mirroringStopped())
        mirror.refresh(mapped.range);
    if (std::ranges::any_of(mirror.hostCopy.writers(), &Writer::hasValuesOnDevice)) {
        copy.losses[use.execution.place] = {remediesOfLoss(copy, clause),
                                            context_.mistakes.at(use.place(), use.operand.name(), Fetching)};
        mirror.hostCopy.dropMapping(use.partOf(*copy.storage, all));
    }
    mirror.overwritten(all);
    mirror.latent.dropFromDevice(all);
    copy.storage->coherence.hostWrites(all);
}

std::optional<LatentFault> ValueJudge::staleAmong(MappedCopy& copy, const ByteSet& bytes, const DataUse& use) const {
    Mirror& mirror = copy.mirror();
    // If host writes are not watched, the host may have written exactly the values that the device has.
    if (!context_.hostCopies.hostIsWatched || !context_.hostCopies.outdated.hasAny(bytes.hull()))
        return std::nullopt;
    ByteSet newer;
    for (const Writer& writer : mirror.hostCopy.writers())
        newer |= writer.bytes & bytes;
    std::string example;
    const ByteSet stale = mirror.hostCopy.staleAmong(newer - beingReceived(newer) - mirror.latent.onHost(),
                                                     use.operand.view.folding(), example);
    ElementSet elements(use.operand, stale);
    if (elements.empty())
        return std::nullopt;
    mirror.hostCopy.fetchDeviceOnly(stale);
    LatentFault fault{.finding = takesStaleValues(elements, use, example), .onHost = stale};
    fault.mistake = copy.explainStale(fault.finding, stale);
    traceUse(fault.finding, use.place(), use.operand);
    context_.blame.traceWriters(fault.finding.trace, context_.blame.writersOf(mirror.hostCopy.currentAmong(newer)));
    return fault;
}

/// An update discards the device's values, so the fault is then the update's. At the beginning of a mapping they were
/// lost before, and a statement that reads them is still blamed itself.
void ValueJudge::copiesToDevice(MappedCopy& copy, const ByteSet& bytes, const DataUse& use, CopyReason reason) const {
    Mirror& mirror = copy.mirror();
    std::optional<LatentFault> stale = reason != CopyReason::Pointer ? staleAmong(copy, bytes, use) : std::nullopt;
    mirror.latent.sent(bytes);
    mirror.overwritten(bytes);
    if (stale) {
        stale->onDevice = reason == CopyReason::Mapping ? std::exchange(stale->onHost, {}) : stale->onHost;
        context_.latent.addLatent(*copy.storage, std::move(*stale), reason != CopyReason::Mapping);
    }
    if (const ByteSet early = beingReceived(bytes); !early.empty()) {
        ElementSet elements(use.operand, early);
        context_.latent.addLatent(*copy.storage, {.finding = sendsUnreceived(elements, use), .onDevice = early}, false);
    }
    if (reason == CopyReason::Mapping)
        return;
    mirror.becomesCurrent(bytes);
    copy.takeFromHost(bytes);
}

void ValueJudge::copiesToHost(MappedCopy& copy, const ByteSet& bytes, const DataUse& use) {
    Mirror& mirror = copy.mirror();
    mirror.latent.fetched(bytes);
    const ByteSet unset = copy.unset() & bytes;
    if (ElementSet elements(use.operand, unset); !elements.empty()) {
        LatentFault fault{.finding = copiesBackUnset(elements, use, *copy.mapped), .onHost = unset, .unset = true};
        proposeSetting(fault.finding, copy, unset, use);
        fault.mistake = mistakeOfUnset(copy);
        context_.latent.addLatent(*copy.storage, std::move(fault));
    }
    ByteSet changed = (mirror.unannounced() & bytes) - unset;
    changed -= beingReceived(changed);
    if (Differences differences = changesAmong(changed, mirror, use.operand); !differences.empty()) {
        changed = mirror.changedAmong(changed, use.operand.view);
        LatentFault fault{.finding = overwritesHostValues(differences, use),
                          .onDevice = changed,
                          .onHost = changed,
                          .writers = context_.blame.writersOf(changed)};
        proposeSending(fault.finding, copy, changed, use);
        context_.latent.addLatent(*copy.storage, std::move(fault));
    }
    mirror.dropUnannounced(bytes);
    mirror.becomesCurrent(bytes);
    copy.storage->coherence.fetch(bytes);
    copy.skippedFetch = nullptr;
}

/// The mirror knows only which chunks the host has changed. Keeping just the changed values saves later comparisons.
void ValueJudge::regionTakes(MappedCopy& copy, const DataUse& use) {
    Mirror& mirror = copy.mirror();
    if (const ByteSet& all = mirror.unannounced(); !all.empty() && all.size() != copy.changedBytes)
        mirror.dropUnannounced(all - mirror.changedAmong(all, use.operand.view));
    copy.changedBytes = mirror.unannounced().size();
    if (sendings_.empty())
        return;
    // The update that was proposed here would by now discard the results of other regions.
    if (const auto sending = sendings_.find({use.execution.place, use.operand.name()}); sending != sendings_.end()) {
        auto& [finding, mistake] = sending->second;
        if (extend(finding.remedies,
                   context_.remedies.fetchAfterWriters(*copy.mapped, mirror.hostCopy, ByteSet(copy.mapped->range))))
            context_.journal.record(finding, mistake);
    }
}

void ValueJudge::deviceReads(MappedCopy& copy, const ByteSet& bytes, const DataUse& use) {
    if (!copy.mirror().mayDifferOnDevice() || bytes.empty())
        return;
    readsUnset(copy, copy.unset() & bytes, use);
    readsChanged(copy, copy.mirror().unannounced() & bytes, use);
    context_.latent.deviceReadsLatent(use.partOf(*copy.storage, bytes));
}

Mistake ValueJudge::mistakeOfUnset(const MappedCopy& copy) const {
    return context_.mistakes.at(*copy.mapped->execution.place, copy.mapped->operand.name(), Sending);
}

void ValueJudge::readsUnset(MappedCopy& copy, const ByteSet& unset, const DataUse& use) {
    ElementSet elements(use.operand, unset);
    if (elements.empty())
        return;
    Finding finding = dvm::readsUnset(elements, use, *copy.mapped);
    const Proposal proposal = proposeSetting(finding, copy, unset, use);
    // The same missing update makes this region read old values later on.
    const Mistake mistake = context_.mistakes.at(use.place(), use.operand.name(), Sending, mistakeOfUnset(copy));
    if (proposal)
        sendings_.try_emplace(*proposal, finding, mistake);
    context_.journal.record(std::move(finding), mistake);
    copy.mirror().overwritten(ByteSet(copy.storage->range));
}

void ValueJudge::readsChanged(MappedCopy& copy, const ByteSet& bytes, const DataUse& use) {
    Mirror& mirror = copy.mirror();
    const ByteSet candidates = bytes.empty() ? bytes : bytes - beingReceived(bytes);
    Differences differences = changesAmong(candidates, mirror, use.operand);
    if (differences.empty())
        return;
    const ByteSet changed = mirror.changedAmong(candidates, use.operand.view);
    LatentFault fault{.finding = readsOldDeviceValues(differences, use),
                      .writers = context_.blame.writersOf(changed),
                      .mistake = context_.mistakes.at(use.place(), use.operand.name(), Sending)};
    if (const Proposal proposal = proposeSending(fault.finding, copy, changed, use))
        sendings_.try_emplace(*proposal, fault.finding, fault.mistake);
    context_.latent.confirm(*copy.storage, {std::move(fault)}, "");
    mirror.overwritten(mirror.unannounced());
}

ValueJudge::Proposal ValueJudge::proposeSending(Finding& finding, const MappedCopy& copy, const ByteSet& bytes,
                                                const DataUse& use) const {
    traceUse(finding, use.place(), use.operand);
    traceUse(finding, *copy.mapped->execution.place, copy.mapped->operand);
    // The run goes on as if all of the host's changes had been sent, so no later finding would name their writers.
    const ByteSet changed = copy.mirror().changedAmong(copy.mirror().unannounced(), use.operand.view);
    context_.blame.traceWriters(finding.trace, context_.blame.writersOf(bytes | changed));
    if (copy.skippedSend != nullptr)
        finding.details.push_back(describeSkippedCopy(*copy.skippedSend, true));
    const auto change = std::ranges::find_if(
        copy.hostChanges, [&](const MappedCopy::HostChange& each) { return !(each.bytes & bytes).empty(); });
    const bool isEarlier = change != copy.hostChanges.end();
    finding.remedies =
        isEarlier ? change->remedies : context_.remedies.sendBefore(use, *copy.mapped, bytes.hull(), copy.mirror());
    if (!finding.remedies.empty())
        return isEarlier ? Proposal({change->region, change->name})
                         : Proposal({use.execution.place, use.operand.name()});
    finding.advice = spell(Wording::UpdateAroundHostWrite, finding.variable, mappingDialect);
    return std::nullopt;
}

/// A copy at the beginning of the mapping is enough only if the host has its values by then.
ValueJudge::Proposal ValueJudge::proposeSetting(Finding& finding, const MappedCopy& copy, const ByteSet& unset,
                                                const DataUse& use) const {
    const bool inOwnMapping = copy.mapped->execution.place == use.execution.place && !use.atEnd;
    if (inOwnMapping || (context_.blame.writersOf(unset).empty() && (copy.mirror().unannounced() & unset).empty()))
        finding.remedies = context_.remedies.copyIn(*copy.mapped);
    return finding.remedies.empty() ? proposeSending(finding, copy, unset, use) : std::nullopt;
}

void ValueJudge::deviceOverwrites(MappedCopy& copy, const ByteSet& bytes, const DataUse& use) {
    copy.mirror().overwritten(bytes);
    copy.mirror().latent.overwritten(bytes);
    copy.pointersSetOnDevice = copy.pointersSetOnDevice || touchesPointer(bytes, use.operand.view);
}

void ValueJudge::noteHostChanges(MappedCopy& copy, const DataUse& use) const {
    ByteSet fresh = copy.mirror().unannounced();
    for (MappedCopy::HostChange& change : copy.hostChanges) {
        change.bytes = change.bytes & fresh;
        fresh -= change.bytes;
    }
    std::erase_if(copy.hostChanges, [](const MappedCopy::HostChange& change) { return change.bytes.empty(); });
    if (fresh.empty() || !use.nameable)
        return;
    if (const auto same = std::ranges::find(copy.hostChanges, use.execution.place, &MappedCopy::HostChange::region);
        same != copy.hostChanges.end())
        same->bytes |= fresh;
    else
        copy.hostChanges.push_back({fresh, use.execution.place, use.operand.name(),
                                    context_.remedies.sendBefore(use, *copy.mapped, fresh.hull(), copy.mirror())});
}

void ValueJudge::deviceMayWrite(MappedCopy& copy, const ByteSet& bytes, const DataUse& use) const {
    Mirror& mirror = copy.mirror();
    noteHostChanges(copy, use);
    mirror.latent.forgetHostWrites(bytes);
    const Operand claimant = asClaimant(use.operand);
    mirror.hostCopy.deviceClaims({*copy.storage, bytes, &claimant, use.execution}, use.nameable);
    copy.storage->coherence.deviceWrites(bytes);
}

/// What the host has written since the last such step is newer than the device's values, until this step runs.
void ValueJudge::deviceRunsAlone(MappedCopy& copy, const DataUse& use) {
    Mirror& mirror = copy.mirror();
    const ByteSet& all = use.operand.in;
    if (const ByteSet written = mirror.hostCopy.currentAmong(mirror.hostCopy.deviceOnly()); !written.empty()) {
        mirror.becomesCurrent(written);
        copy.takeFromHost(written - beingReceived(written));
    }
    mirror.latent.overwritten(all);
    const Operand claimant = asClaimant(use.operand);
    mirror.claimAlone({*copy.storage, all, &claimant, use.execution}, use.nameable);
    copy.storage->coherence.deviceWrites(all);
}

void ValueJudge::takesFromHost(const ByteSet& bytes, const DataUse& use) const {
    if (bytes.empty() || !context_.hostCopies.outdated.hasAny(bytes.hull()))
        return;
    for (MappedCopy* copy : context_.copies.overlapping(bytes.hull())) {
        if (copy->hasEnded())
            continue;
        const ByteSet own = bytes & ByteSet(copy->storage->range);
        context_.latent.hostReads(use.partOf(*copy->storage, own));
        if (std::optional<LatentFault> stale = staleAmong(*copy, own, use)) {
            context_.journal.record(std::move(stale->finding), stale->mistake);
            copy->synchronize(ByteSet(copy->storage->range));
            context_.hostCopies.outdated.clear(copy->storage->range);
        }
    }
}

void ValueJudge::writesOnHost(const ByteSet& bytes) const {
    if (!bytes.empty() && context_.hostCopies.outdated.hasAny(bytes.hull()))
        bytes.forEachRun([&](ByteRange run) { context_.hostCopies.outdated.clear(run); });
}

} // namespace dvm
