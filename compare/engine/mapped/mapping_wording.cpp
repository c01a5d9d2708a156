#include "compare/engine/mapped/mapping_wording.h"

#include "compare/engine/findings/wording.h"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <algorithm>

namespace dvm {
namespace {

/// `message` holds `{0}` for the variable and `{1}` for what uses it.
template <class Subject>
Finding findingOf(Cause cause, Subject&& subject, const DataUse& use, std::string_view message) {
    Finding finding = makeFinding(cause, std::forward<Subject>(subject), use.execution, "");
    finding.dialect = mappingDialect;
    finding.message =
        fmt::format(fmt::runtime(message), finding.variable.empty() ? "memory" : finding.variable, use.user);
    // A call knows only bytes.
    if (use.operand.view.element->kind == dvmh::TypeKind::Bytes)
        finding.indices.reset();
    return finding;
}

std::string describeMapping(const MappedRange& mapped) {
    return fmt::format("the device's copy was made at {}, without the host's values",
                       spellPlace(*mapped.execution.place));
}

} // namespace

std::string spellPlace(const dvmh::Place& place) {
    return place.line > 0 ? fmt::format("{}:{}", place.file, place.line) : "a line that is not known";
}

Finding readsOldDeviceValues(Differences& differences, const DataUse& use) {
    return findingOf(Cause::StaleOnDevice, differences, use,
                     "the CPU changed {0}, but {1} reads the device's old values");
}

Finding overwritesHostValues(Differences& differences, const DataUse& use) {
    return findingOf(Cause::StaleOnDevice, differences, use,
                     "the CPU changed {0}, and {1} overwrites that with the device's old values");
}

Finding sendsUnreceived(ElementSet& elements, const DataUse& use) {
    Finding finding = findingOf(Cause::StaleOnDevice, elements, use, "{1} sends {0} while MPI is still receiving it");
    finding.advice = "complete the receive first";
    return finding;
}

Finding readsUnset(ElementSet& elements, const DataUse& use, const MappedRange& mapped) {
    Finding finding = findingOf(Cause::UnsetOnDevice, elements, use,
                                "{1} reads values of {0} that were never sent to the device, nor written there");
    finding.details.push_back(describeMapping(mapped));
    return finding;
}

Finding copiesBackUnset(ElementSet& elements, const DataUse& use, const MappedRange& mapped) {
    Finding finding = findingOf(Cause::UnsetOnDevice, elements, use,
                                "{1} copies back values of {0} that were never sent to the device, nor written there");
    finding.details.push_back(describeMapping(mapped));
    return finding;
}

Finding takesStaleValues(ElementSet& elements, const DataUse& use, const std::string& example) {
    Finding finding = findingOf(Cause::StaleOnHost, elements, use,
                                "{1} takes the CPU's copy of {0}, whose newest values are on the device");
    finding.details.push_back("first: " + example);
    return finding;
}

void blameEndOfMapping(Finding& finding, const dvmh::Place& directive) {
    finding.cause = Cause::LostDeviceWrite;
    boost::replace_last(finding.message, "are on the device", "were never copied back from the device");
    finding.details.push_back("the device's copy was ended by the directive or call at " + spellPlace(directive));
}

std::string describeSkippedCopy(const dvmh::Place& directive, bool toDevice) {
    return fmt::format("nothing was copied at {}, as the data {}", spellPlace(directive),
                       toDevice ? "was present already" : "had another reference, and stayed present");
}

Finding describeAbsence(const Absence& absence, const DataUse& use) {
    const bool isBeyond = absence.kind == Absence::Kind::BeyondObject;
    Finding finding = findingOf(isBeyond ? Cause::OutOfBounds : Cause::NotMapped, &use.operand, use, "");
    finding.message = absence.message;
    if (absence.other != nullptr)
        finding.details.push_back("the part that is present was mapped at " +
                                  spellPlace(*absence.other->execution.place));
    return finding;
}

Finding leavesMappedParts(ElementSet& elements, const DataUse& use) {
    return findingOf(Cause::OutOfBounds, elements, use, "an access to {0} leaves the parts that are present");
}

Finding followsUnattached(const DataUse& use) {
    const bool isNamed = use.operand.reachedFrom.empty();
    Finding finding = findingOf(Cause::NotMapped, &use.operand, use,
                                fmt::format("{{1}} follows {} {{0}}, whose copy on the device is not attached",
                                            isNamed ? "the pointer" : "a pointer in"));
    if (!isNamed)
        finding.details.push_back("the pointer is " + use.operand.view.name);
    if (use.operand.mapped == nullptr && use.operand.holding == Holding::Copied)
        finding.details.emplace_back("mapping a structure does not map what its pointers lead to");
    return finding;
}

Finding freedWhilePresent(const DataUse& use, const MappedRange& mapped) {
    Finding finding = findingOf(Cause::FreedWhileMapped, &use.operand, use, "{0} is freed while it is still present");
    finding.severity = Severity::Warning;
    finding.details = {"it was mapped at " + spellPlace(*mapped.execution.place),
                       "dvm ends the mapping here; other compilers keep it, for whatever gets this address next"};
    finding.advice = "delete it from the device first, with exit data";
    return finding;
}

Finding losesResult(const Operand& operand, const RegionRun& run, const dvmh::Step* loop, bool isPresent) {
    const dvmh::Place& region = run.region().place;
    const DataUse use{operand, {loop != nullptr ? &loop->place : &region, run.execution().number}};
    Finding finding = loop != nullptr
                          ? findingOf(Cause::SharedAccumulator, &operand, use,
                                      "the iterations set {0} for use after the loop, but only in private copies")
                          : findingOf(Cause::LostDeviceWrite, &operand, use,
                                      "a region has set only its private copy of {0}, so the value is lost");
    finding.details = {fmt::format("no clause of the construct at {} lists {}, so it is firstprivate{}",
                                   spellPlace(region), finding.variable, isPresent ? ", although it is present" : "")};
    if (loop != nullptr)
        finding.details.emplace_back("if several iterations may set it, it needs a reduction");
    finding.remedies = {{remedy::SendWhole{finding.variable, remedy::SendWhole::Use::Update}, Anchor::at(region)}};
    return finding;
}

/// A copy clause would make all gangs share the scalar.
Finding losesTemporary(const Operand& operand, const RegionRun& run) {
    Finding finding = losesResult(operand, run, nullptr, false);
    if (run.region().kind == dvmh::RegionKind::Kernels)
        finding.details = {"the iterations at " + spellPlace(run.region().place) + " each have a copy of it"};
    finding.details.push_back(
        fmt::format("if {} is meant to keep its value, list it in firstprivate", finding.variable));
    const auto isParallel = [](const dvmh::Step& step) { return step.axes.count > 0 || step.needs.lanes; };
    if (std::ranges::any_of(run.region().steps, isParallel) || !operand.has(dvmh::Written)) {
        finding.remedies.clear();
        finding.advice = fmt::format("set {} on the host, or in a serial construct that copies it", finding.variable);
    }
    return finding;
}

Finding fetchesAttached(const Operand& operand, const MappedRange& target, Execution execution) {
    Finding finding = findingOf(Cause::DeviceAddressOnHost, &operand, {operand, execution},
                                "copying {0} back puts a device address into one of its pointers on the host");
    if (const std::string& name = target.operand.view.name; !name.empty())
        finding.details.push_back("the pointer is attached to " + name);
    finding.details.emplace_back("dvm keeps the host's pointer, but other compilers do not");
    finding.advice = "copy back only the other members, or end the mapping of what the pointer leads to first";
    return finding;
}

void addReader(Finding& finding, const dvmh::Place& reader, bool moves) {
    if (!moves || reader.line <= 0) {
        finding.details.push_back("it is read at " + spellPlace(reader));
        return;
    }
    finding.file = reader.file;
    finding.line = reader.line;
    finding.source = reader.text != nullptr ? reader.text : "";
    finding.path = reader.path;
}

Finding unawaited(const DataUse& use, bool writes, const QueuedAccess& queued) {
    const char* const changes = std::string_view(use.user) == "free" ? "releases" : "changes";
    Finding finding = findingOf(Cause::UnawaitedWork, &use.operand, use,
                                fmt::format("{{1}} {} {{0}}, which queued work may still be {}",
                                            writes ? changes : "reads", queued.writes ? "writing" : "reading"));
    const auto spellQueue = [](QueueNumber queue) {
        return queue == DVMH_DEFAULT_QUEUE ? "the default queue" : fmt::format("queue {}", queue);
    };
    finding.details.push_back(
        fmt::format("that work was put into {} at {}", spellQueue(queued.stamp.queue), spellPlace(*queued.place)));
    if (use.queue != noQueue)
        finding.details.push_back(fmt::format("this goes into {}, which does not wait for it", spellQueue(use.queue)));
    if (use.atEnd)
        finding.details.emplace_back("this happens at the end of the construct, which waits for no queue");
    return finding;
}

} // namespace dvm
