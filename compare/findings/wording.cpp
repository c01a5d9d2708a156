#include "compare/findings/wording.h"

#include "compare/findings/advice.h"
#include "compare/report/notation.h"

#include <fmt/format.h>

namespace dvm {

Finding about(FindingKind kind, const Operand* operand, Occasion occasion, std::string_view message) {
    Finding finding;
    finding.kind = kind;
    finding.file = occasion.place->file;
    finding.line = occasion.place->line;
    finding.source = occasion.place->text != nullptr ? occasion.place->text : "";
    finding.execution = occasion.execution;
    if (operand != nullptr) {
        finding.language = operand->view.language;
        finding.variable = operand->name();
    }
    finding.message = fmt::format(fmt::runtime(message), operand != nullptr ? finding.variable : "an array");
    return finding;
}

Finding about(FindingKind kind, ElementSet& elements, Occasion occasion, std::string_view message) {
    Finding finding = about(kind, &elements.operand(), occasion, message);
    finding.indices = elements.finish();
    return finding;
}

Finding about(FindingKind kind, Differences& differences, Occasion occasion, std::string_view message) {
    Finding finding = about(kind, differences.elements(), occasion, message);
    finding.details.push_back((finding.indices ? "first: " : "") + differences.example());
    return finding;
}

namespace {

Finding afterLoss(FindingKind kind, ElementSet& elements, Occasion region, LaterUse use, std::string_view message) {
    Finding finding = about(kind, elements, region, message);
    finding.details.push_back(fmt::format("{} at {}:{}",
                                          use.fetched ? "they are fetched" : "they are read by the region",
                                          use.place.file, use.place.line));
    return finding;
}

/// The whole variable, as that holds for every size; a section only where its extent is unknown.
std::string widen(const Operand& operand, std::string_view clause) {
    if (!operand.whole)
        return fmt::format("give {} a section in {}(...) that holds these elements", operand.name(), clause);
    return fmt::format("list {0} in the region as  {1}({0})", operand.name(), clause);
}

std::string sendAll(const Operand& operand) {
    if (!operand.local.empty() && operand.out.empty())
        return widen(operand, "inlocal");
    return widen(operand, operand.out.empty() ? "in" : "inout");
}

} // namespace

Finding missingActual(Differences& differences, Occasion occasion, UnannouncedChange change) {
    const Operand& operand = differences.elements().operand();
    Finding finding = about(FindingKind::MissingActual, differences, occasion,
                            change.fetched ? "the CPU changed {}, and the device's copy is about to overwrite that"
                                           : "the CPU changed {} after the device took its copy");
    const auto faces = spellFaces(operand, finding.indices);
    const std::string actual = spellDirective(operand, "actual", faces.value_or(operand.name()));
    if (faces || !change.newerOnDevice)
        finding.advice = fmt::format("before line {} add  {}", finding.line, actual);
    else
        finding.advice = fmt::format("before the CPU changes {} add  {}  and before line {} add  {}", operand.name(),
                                     spellDirective(operand, "get_actual", operand.name()), finding.line, actual);
    return finding;
}

Finding changedGlobalScalar(const Operand& scalar, Occasion occasion) {
    Finding finding =
        about(FindingKind::MissingActual, &scalar, occasion, "the CPU changed the global scalar {} with no actual");
    finding.severity = Severity::Warning;
    finding.details.emplace_back("scalars are kept current here, but the original DVM system would use the old value");
    finding.advice =
        fmt::format("before line {} add  {}", finding.line, spellDirective(scalar, "actual", scalar.name()));
    return finding;
}

Finding writtenUndeclared(ElementSet& elements, Occasion region) {
    Finding finding =
        about(FindingKind::MissingOut, elements, region, "the region writes {} outside its out and local parts");
    finding.advice = widen(elements.operand(), "inout");
    return finding;
}

Finding localUsedLater(ElementSet& elements, Occasion region, LaterUse use) {
    Finding finding = afterLoss(FindingKind::MissingOut, elements, region, use,
                                "{} is local to the region, but its values are used afterwards");
    finding.advice = widen(elements.operand(), "inout") + "  in place of local";
    return finding;
}

Finding readUnsent(ElementSet& elements, Occasion region) {
    Finding finding = about(FindingKind::MissingIn, elements, region,
                            "the region reads elements of {} that were never sent to the device");
    finding.advice = sendAll(elements.operand());
    return finding;
}

Finding readUnlisted(ElementSet& elements, Occasion region) {
    const Operand& operand = elements.operand();
    Finding finding = about(FindingKind::MissingIn, &operand, region,
                            "the region reads {} outside its in parts, which an earlier region happened to leave on "
                            "the device");
    finding.severity = Severity::Warning;
    finding.details.push_back("first: " + operand.view.spell(elements.first()));
    finding.advice = sendAll(operand);
    return finding;
}

Finding leftUnwritten(ElementSet& elements, Occasion region, LaterUse use) {
    Finding finding = afterLoss(FindingKind::MissingIn, elements, region, use,
                                "{} is out, but the region leaves some of it unwritten, and that is used afterwards");
    finding.advice = widen(elements.operand(), "inout");
    return finding;
}

} // namespace dvm
