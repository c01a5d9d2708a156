#include "compare/engine/data/data_judge.h"

#include "compare/engine/findings/data_remedies.h"
#include "compare/report/speller.h"
#include "core-runtime/distributed/pending_receives.h"

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

namespace dvm {
namespace {

const Operand& nameOf(const Part& part) {
    return part.operand != nullptr ? *part.operand : Mirror::of(part.storage).lastName;
}

/// An exchange between processes knows its array only by address, so the name is looked for in the directive's text.
bool isDirectiveOn(const dvmh::Place& place, const std::string& name) {
    std::vector<std::string> words;
    boost::split(words, std::string(place.text), [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
    return boost::icontains(place.text, "dvm") &&
           std::ranges::any_of(words, [&](const std::string& word) { return boost::iequals(word, name); });
}

std::string spell(const dvmh::Place& place) {
    return fmt::format("{}:{}", place.file, place.line);
}

/// Calls `visit(finding, bytes)` for the undefined bytes with this cause within the part, and returns them all.
template <class Visit>
ByteSet forEachUndefinedIn(const Part& part, UndefinedBytes::Cause cause, const Visit& visit) {
    ByteSet all;
    for (const UndefinedBytes& undefined : Mirror::of(part.storage).undefinedBytes()) {
        const ByteSet bytes = undefined.cause == cause ? undefined.bytes & part.bytes : ByteSet();
        if (bytes.empty())
            continue;
        all |= bytes;
        if (ElementSet elements(undefined.operand, bytes); !elements.empty())
            visit(cause == UndefinedBytes::Cause::Local ? localUsedLater(elements, undefined.execution)
                                                        : leftUnwritten(elements, undefined.execution),
                  bytes);
    }
    return all;
}

/// Fetches the whole array after the region, or at the start of the region's host section that reads. Empty if a
/// directive cannot stand there, or cannot name the array.
Remedies fetchAfter(const Writer& writer, HostSectionPlace reader) {
    const dvmh::HostSection* section = reader.sectionOf(writer.execution.place);
    if (!writer.nameable || (section != nullptr && section->first.line == 0))
        return {};
    const remedy::UpdateHost fetch{{writer.operand.name()}};
    if (section != nullptr)
        return {{fetch, Anchor::at(section->first), remedy::Position::BeforeLine}};
    return {{fetch, Anchor::at(*writer.execution.place), remedy::Position::AfterRegion}};
}

/// Sends the whole array before the directive, or at the end of its host section if one has just `ended`. Empty if no
/// directive can stand there.
Remedies sendBefore(const dvmh::Place& directive, const dvmh::HostSection* ended, const std::string& variable) {
    const remedy::UpdateDevice send{{variable}};
    if (ended == nullptr)
        return {{send, Anchor::at(directive), remedy::Position::BeforeDirective}};
    return ended->last.line > 0 ? Remedies{{send, Anchor::at(ended->last), remedy::Position::BeforeLine}} : Remedies();
}

} // namespace

bool DataJudge::canName(const Part& part) const {
    if (part.operand == nullptr)
        return isDirectiveOn(*part.execution.place, nameOf(part).name());
    const RegionRun* run = copies_.running;
    return run == nullptr || part.execution.place != &run->region().place || isNameable(*part.operand, *run);
}

PendingFetches& DataJudge::notePendingFetches(const Part& part) {
    const Operand& operand = nameOf(part);
    const dvmh::HostSection* ended = copies_.hostSection().sectionOf(part.execution.place);
    PendingFetches& pendingFetches =
        pendingFetches_[{ended != nullptr ? &ended->last : part.execution.place, operand.name()}];
    const HostCopy& copy = Mirror::of(part.storage).hostCopy;
    for (const auto position : copy.writersIn(operand.whole.value_or(part.storage.range))) {
        const Writer& writer = *position;
        if (writer.bytes.empty())
            continue;
        const auto [entry, isNew] = pendingFetches.fetches.try_emplace({writer.execution.place, writer.operand.name()});
        if (isNew)
            entry->second = fetchAfter(writer, copies_.hostSection());
        if (isNew && pendingFetches.advised && extend(*pendingFetches.advised, entry->second) &&
            pendingFetches.reported) {
            extend(pendingFetches.reported->remedies, entry->second);
            journal_.record(*pendingFetches.reported);
        }
    }
    return pendingFetches;
}

/// The whole array is fetched and sent again.
void DataJudge::proposeUpdates(Finding& finding, const Part& part, const Operand& operand,
                               PendingFetches& pendingFetches) const {
    Remedies remedies;
    bool complete = canName(part);
    for (const auto& [writer, fetch] : pendingFetches.fetches) {
        complete &= !fetch.empty();
        extend(remedies, fetch);
    }
    const dvmh::HostSection* ended = copies_.hostSection().sectionOf(part.execution.place);
    const Remedies sending = sendBefore(*part.execution.place, ended, operand.name());
    complete &= !sending.empty();
    extend(remedies, sending);
    if (!complete) {
        finding.advice = spell(Wording::UpdateAroundHostWrite, operand.name(), finding.dialect);
        return;
    }
    finding.remedies = std::move(remedies);
    if (!pendingFetches.advised)
        pendingFetches.advised = finding.remedies;
}

void DataJudge::sends(const Part& part) {
    noteUnannounced(part, Consumer::Region);
    Mirror::of(part.storage).latent.sent(part.bytes - part.storage.coherence.onDevice());
}

void DataJudge::fetches(const Part& part, FetchReason reason) {
    const Part stale{part.storage, part.bytes & part.storage.coherence.staleOnHost(), part.operand, part.execution};
    LatentFaults& latent = Mirror::of(part.storage).latent;
    noteUnannounced(stale, Consumer::Fetch);
    latent.fetched(stale.bytes);
    const bool asked = reason != FetchReason::Precaution && reason != FetchReason::Forwarded;
    noteUndefinedFetched(asked ? part : stale, UndefinedBytes::Cause::NeverSent, asked);
    if (reason == FetchReason::Named)
        noteUndefinedFetched(part, UndefinedBytes::Cause::Local, true);
    if (reason == FetchReason::Forwarded || reason == FetchReason::Read)
        confirm(part.storage, latent.takeFromHost(part.bytes, reason == FetchReason::Read), "");
}

void DataJudge::dropsDeviceCopy(const Part& part) {
    Mirror& mirror = Mirror::of(part.storage);
    mirror.dropRewrittenUndefined(part.bytes.hull());
    forEachUndefinedIn(part, UndefinedBytes::Cause::Local, [&](Finding finding, const ByteSet& bytes) {
        mirror.latent.add({.finding = std::move(finding), .onHost = bytes, .unset = true});
    });
    mirror.overwritten(part.bytes);
    mirror.latent.dropFromDevice(part.bytes);
}

void DataJudge::deviceReads(const Part& part) {
    noteUnannounced(part, Consumer::Region);
    deviceReadsLatent(part);
}

void DataJudge::deviceReadsLatent(const Part& part) {
    std::vector<LatentFault> faults = Mirror::of(part.storage).latent.takeFromDevice(part.bytes);
    for (LatentFault& fault : faults)
        if (fault.finding.line != part.execution.place->line || fault.finding.file != part.execution.place->file)
            fault.finding.details.push_back("they are read by the region at " + spell(*part.execution.place));
    confirm(part.storage, std::move(faults), "");
}

void DataJudge::mayRead(const StepRun& step) {
    for (const StepRun::Use& use : step.uses)
        if (Storage* storage = use.operand->storage; storage != nullptr && Mirror::of(*storage).latent.anyOnDevice())
            deviceReads({*storage, use.operand->in, use.operand, step.region.execution()});
}

void DataJudge::hostReads(const Part& part, const std::function<HostAccess()>& access) {
    const dvmh::Place& place = *part.execution.place;
    std::vector<LatentFault> faults = Mirror::of(part.storage).latent.takeFromHost(part.bytes);
    for (LatentFault& fault : faults)
        if (access && fault.finding.cause == Cause::StaleOnHost)
            fault.finding.trace.add(access());
    confirm(part.storage, std::move(faults), place.line > 0 ? "they are read at " + spell(place) : "");
}

void DataJudge::noteUnannounced(const Part& part, Consumer consumer) {
    Mirror& mirror = Mirror::of(part.storage);
    PendingFetches& pendingFetches = notePendingFetches(part);
    ByteSet bytes = part.bytes & mirror.unannounced();
    if (bytes.empty())
        return;
    // Bytes of a pending receive need be sent to the device only when their message has arrived.
    bytes -= PendingReceives::ofProgram().within(bytes.hull());
    Differences differences(nameOf(part), noTolerance, threads_);
    bytes.forEachRun([&](ByteRange run) { differences.examine(run, mirror.savedDeviceOffset()); });
    if (!differences.empty()) {
        mirror.dropUndefined(bytes);
        const ByteSet differing = mirror.changedAmong(bytes, nameOf(part).view);
        Finding finding = staleOnDevice(differences, part.execution, consumer);
        traceUse(finding, *part.execution.place, nameOf(part));
        proposeUpdates(finding, part, nameOf(part), pendingFetches);
        addLatent(part.storage, {.finding = std::move(finding),
                                 .onDevice = differing,
                                 .writers = blame_.writersOf(differing),
                                 .pendingFetches = &pendingFetches});
    }
    mirror.dropUnannounced(bytes);
}

/// Unless the program has `asked` for the fetch, the bytes stay undefined on the device, and give no warning.
void DataJudge::noteUndefinedFetched(const Part& part, UndefinedBytes::Cause cause, bool asked) {
    const ByteSet fetched = forEachUndefinedIn(part, cause, [&](Finding finding, const ByteSet& bytes) {
        if (asked)
            finding.details.push_back("they are fetched at " + spell(*part.execution.place));
        const ByteSet onDevice = asked && cause != UndefinedBytes::Cause::Local ? bytes : ByteSet();
        addLatent(part.storage, {.finding = std::move(finding), .onDevice = onDevice, .onHost = bytes, .unset = true},
                  asked);
    });
    if (asked)
        Mirror::of(part.storage).dropUndefined(fetched);
}

void DataJudge::readsUndefined(const Part& part, UndefinedBytes::Cause cause, Consumer consumer) {
    const ByteSet read = forEachUndefinedIn(part, cause, [&](Finding finding, const ByteSet&) {
        confirm(part.storage, {{.finding = std::move(finding)}},
                fmt::format("they are read {}at {}", consumer == Consumer::Region ? "by the region " : "",
                            spell(*part.execution.place)));
    });
    Mirror::of(part.storage).dropUndefined(read);
}

void DataJudge::declares(const Part& part) {
    HostCopy& copy = Mirror::of(part.storage).hostCopy;
    const ByteSet newer = part.bytes & part.storage.coherence.staleOnHost();
    // If host writes are not watched, the host may have written exactly the values that the device has.
    if (newer.empty() || copy.writers().empty() || !copies_.hostIsWatched)
        return;
    const Operand& operand = part.operand != nullptr ? *part.operand : copy.writers().back().operand;
    std::string example;
    // Excuse the bytes that a pending message will overwrite, and those that another fault has already made wrong.
    const ByteSet excused =
        PendingReceives::ofProgram().within(newer.hull()) | Mirror::of(part.storage).latent.onHost();
    const ByteSet discarded = copy.staleAmong(newer - excused, operand.view.folding(), example);
    ElementSet elements(operand, discarded);
    if (elements.empty())
        return;
    LatentFault fault{.finding = discardedByUpdate(elements, part.execution, operand.name()), .onHost = discarded};
    fault.finding.details.insert(fault.finding.details.begin(), "first: " + example);
    blameWriters(fault.finding, copy, newer, copies_.hostSection());
    traceUse(fault.finding, *part.execution.place, operand);
    blame_.traceWriters(fault.finding.trace, blame_.writersOf(copy.currentAmong(newer)));
    // Where the device has computed alone, the values are lost to the comparison run too.
    if (!(fault.onHost & copy.deviceOnly()).empty())
        confirm(part.storage, {std::move(fault)}, "");
    else
        addLatent(part.storage, std::move(fault));
}

void DataJudge::addLatent(const Storage& storage, LatentFault fault, bool warn) {
    const Key key = keyOf(fault.finding);
    if (warn && confirmed_.contains(key)) {
        confirm(storage, {std::move(fault)}, "");
        return;
    }
    if (warn) {
        const auto [entry, isNew] =
            unread_.try_emplace(key, LatentFault{.finding = fault.finding, .writers = fault.writers});
        entry->second.finding.occurrences += isNew ? 0 : 1;
        entry->second.writers.insert(fault.writers.begin(), fault.writers.end());
    }
    Mirror::of(storage).latent.add(std::move(fault));
}

void DataJudge::confirm(const Storage& storage, std::vector<LatentFault> faults, const std::string& reading) {
    for (LatentFault& fault : faults) {
        Finding& finding = fault.finding;
        confirmed_.insert(keyOf(finding));
        unread_.erase(keyOf(finding));
        blame_.nameWriters(finding, fault.writers);
        if (!reading.empty())
            finding.details.push_back(reading);
        blame_.joinEarlier(finding, fault.writers, storage.begin());
        if (fault.pendingFetches != nullptr && fault.pendingFetches->advised) {
            extend(finding.remedies, *fault.pendingFetches->advised);
            fault.pendingFetches->reported = finding;
        }
        journal_.record(std::move(finding), fault.mistake);
    }
}

void DataJudge::finish() {
    for (auto& [key, fault] : std::exchange(unread_, {})) {
        fault.finding.severity = Severity::Warning;
        blame_.nameWriters(fault.finding, fault.writers);
        fault.finding.details.emplace_back("nothing reads the wrong values in this run");
        journal_.record(std::move(fault.finding));
    }
}

void traceDeviceWriters(Finding& finding, const HostCopy& copy, const ByteSet& bytes) {
    const dvmh::Place* previous = nullptr;
    for (const Writer& writer : copy.writers())
        if (!(writer.bytes & bytes).empty() &&
            std::exchange(previous, writer.execution.place) != writer.execution.place)
            traceUse(finding, *writer.execution.place, writer.operand);
}

Mistake blameWriters(Finding& finding, const HostCopy& copy, const ByteSet& bytes, HostSectionPlace reader) {
    if (copy.owner != nullptr)
        return copy.owner->explainStale(finding, bytes);
    traceDeviceWriters(finding, copy, bytes);
    Remedies remedies;
    bool complete = true;
    for (const Writer& writer : copy.writers()) {
        if ((writer.bytes & bytes).empty())
            continue;
        const dvmh::Place& region = *writer.execution.place;
        const std::string& name = writer.operand.name();
        finding.details.push_back(fmt::format("last written by the region at {}:{}{}", region.file, region.line,
                                              name == finding.variable ? "" : ", as " + name));
        const Remedies fetch = fetchAfter(writer, reader);
        complete &= !fetch.empty();
        extend(remedies, fetch);
    }
    if (complete)
        finding.remedies = std::move(remedies);
    else
        finding.advice = spell(Wording::UpdateHostBeforeRead, finding.variable, finding.dialect);
    return noMistake;
}

} // namespace dvm
