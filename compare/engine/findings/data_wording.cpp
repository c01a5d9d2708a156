#include "compare/engine/findings/data_wording.h"

#include "compare/engine/findings/data_remedies.h"
#include "compare/engine/findings/wording.h"

#include <fmt/format.h>

namespace dvm {
namespace {

using Use = remedy::SendWhole::Use;

/// For faults that are fixed if the region both sends and keeps the whole variable.
Finding lostValues(Cause cause, ElementSet& elements, Execution region, Wording message) {
    Finding finding = makeFinding(cause, elements, region, message);
    proposeSendingWhole(finding, elements.operand(), Use::Update, *region.place);
    return finding;
}

Finding staleOnHost(ElementSet& elements, Execution execution, const std::string& variable, std::string message) {
    Finding finding = makeFinding(Cause::StaleOnHost, elements, execution, "");
    finding.variable = variable;
    finding.message = std::move(message);
    return finding;
}

/// Proposes sending the whole variable, without changing whether the region keeps or discards its values at the end.
void sendAll(Finding& finding, const Operand& operand, Execution region) {
    const auto isAll = [&](const ByteSet& part) { return operand.whole && (ByteSet(*operand.whole) - part).empty(); };
    Use use = isAll(operand.out) ? Use::Update : Use::Read;
    if (isAll(operand.local))
        use = Use::Scratch;
    proposeSendingWhole(finding, operand, use, *region.place);
}

} // namespace

void traceUse(Finding& finding, const dvmh::Place& directive, const Operand& operand) {
    if (*directive.path != '\0' && !operand.name().empty())
        finding.trace.add(FileLine::of(directive.path, directive.line),
                          operand.view.name.empty() ? operand.name() : operand.view.name);
}

Finding staleOnDevice(Differences& differences, Execution execution, Consumer consumer) {
    return makeFinding(Cause::StaleOnDevice, differences, execution,
                       consumer == Consumer::Fetch
                           ? "the CPU changed {}, and the device's copy is about to overwrite that"
                           : "the CPU changed {} after the device took its copy");
}

Finding staleRead(ElementSet& elements, Execution execution, std::string_view reader, const std::string& variable) {
    return staleOnHost(elements, execution, variable,
                       fmt::format("{} reads {}, whose newest values are on the device", reader, variable));
}

Finding discardedByUpdate(ElementSet& elements, Execution execution, const std::string& variable) {
    return staleOnHost(elements, execution, variable,
                       spell(Wording::UpdateDiscardsDeviceValues, variable, execution.place->dialect));
}

Finding assumedResident(const Operand& variable, const RegionRun& run) {
    Finding finding = makeFinding(Cause::Recopied, &variable, run.execution(),
                                  "each execution copies the data behind the pointers in {}");
    finding.severity = Severity::Warning;
    finding.details.emplace_back("this run has checked the program as if that data stayed on the device");
    propose(finding, {remedy::MakeResident{variable.name()}, Anchor::at(run.region().place)},
            isNameable(variable, run));
    return finding;
}

Finding changedGlobalScalar(const Operand& scalar, Execution execution, bool nameable) {
    Finding finding = makeFinding(Cause::StaleOnDevice, &scalar, execution, Wording::GlobalScalarChanged);
    finding.severity = Severity::Warning;
    finding.details.emplace_back("scalars are kept current here, but the original DVM system would use the old value");
    propose(finding,
            {remedy::UpdateDevice{{scalar.name()}}, Anchor::at(*execution.place), remedy::Position::BeforeDirective},
            nameable);
    return finding;
}

Finding writtenUndeclared(ElementSet& elements, Execution region) {
    return lostValues(Cause::LostDeviceWrite, elements, region, Wording::WriteOutsideOutputs);
}

Finding localUsedLater(ElementSet& elements, Execution region) {
    Finding finding = lostValues(Cause::LostDeviceWrite, elements, region, Wording::ScratchUsedLater);
    for (Remedy& sending : finding.remedies)
        std::get<remedy::SendWhole>(sending.action).wasScratch = true;
    return finding;
}

Finding readUnsent(ElementSet& elements, Execution region) {
    Finding finding = makeFinding(Cause::UnsetOnDevice, elements, region,
                                  "the region reads elements of {} that were never sent to the device");
    sendAll(finding, elements.operand(), region);
    return finding;
}

Finding readUnlisted(ElementSet& elements, Execution region) {
    const Operand& operand = elements.operand();
    Finding finding = makeFinding(Cause::UnsetOnDevice, &operand, region, Wording::ReadOutsideInputs);
    finding.severity = Severity::Warning;
    finding.details.push_back("first: " + operand.view.spell(elements.first()));
    sendAll(finding, operand, region);
    return finding;
}

Finding leftUnwritten(ElementSet& elements, Execution region) {
    return lostValues(Cause::UnsetOnDevice, elements, region, Wording::OutputLeftUnwritten);
}

} // namespace dvm
