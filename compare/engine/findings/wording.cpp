#include "compare/engine/findings/wording.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm {
namespace {

std::string describe(const FlatFaces& faces, const ArrayView& view) {
    std::vector<std::string> sections;
    for (const Interval offsets : faces.offsets) {
        std::string subscript = fmt::format("{}*n+{}", faces.period, offsets.first);
        if (offsets.size() > 1)
            subscript += fmt::format(":{}*n+{}", faces.period, offsets.last);
        sections.push_back(spellSubscripts(view.name, {subscript}, view.language));
    }
    return fmt::format("seen as rows of {}, all lie in {}: {}", faces.period,
                       sections.size() == 1 ? "one face" : "two faces", fmt::join(sections, " and "));
}

} // namespace

Finding makeFinding(Cause cause, const Operand* operand, Execution execution, std::string_view message) {
    Finding finding;
    finding.cause = cause;
    finding.file = execution.place->file;
    finding.line = execution.place->line;
    finding.source = execution.place->text != nullptr ? execution.place->text : "";
    finding.path = execution.place->path;
    finding.dialect = execution.place->dialect;
    finding.execution = execution.number;
    if (operand != nullptr) {
        finding.language = operand->view.language;
        finding.variable = operand->name();
        // Scalars and automatic arrays share their addresses with those of earlier calls.
        if (operand->form != dvmh::Form::Scalar && operand->reachedFrom.empty() && operand->hasLastingStorage())
            finding.address = operand->view.base;
    }
    finding.message = fmt::format(fmt::runtime(message), operand != nullptr ? finding.variable : "an array");
    return finding;
}

Finding makeFinding(Cause cause, ElementSet& elements, Execution execution, std::string_view message) {
    Finding finding = makeFinding(cause, &elements.operand(), execution, message);
    finding.indices = elements.finish();
    if (finding.indices && (!finding.indices->exact || finding.indices->boxes.size() > 2))
        if (const auto faces = elements.flatFaces())
            finding.details.push_back(describe(*faces, elements.operand().view));
    return finding;
}

Finding makeFinding(Cause cause, Differences& differences, Execution execution, std::string_view message) {
    Finding finding = makeFinding(cause, differences.elements(), execution, message);
    finding.details.push_back((finding.indices ? "first: " : "") + differences.example());
    return finding;
}

void propose(Finding& finding, Remedy remedy, bool nameable) {
    if (nameable)
        finding.remedies = {std::move(remedy)};
    else
        finding.advice = describeRemedies({std::move(remedy)}, finding);
}

} // namespace dvm
