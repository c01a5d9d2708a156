#include "compare/findings/wording.h"

#include <fmt/format.h>

namespace dvm {

Finding about(FindingKind kind, const Operand* operand, Occasion occasion, std::string_view message) {
    Finding finding;
    finding.kind = kind;
    finding.file = occasion.place->file;
    finding.line = occasion.place->line;
    finding.source = occasion.place->text != nullptr ? occasion.place->text : "";
    finding.path = occasion.place->path;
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

} // namespace dvm
