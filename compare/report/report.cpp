#include "compare/report/report.h"

namespace dvm {

std::string_view nameOf(FindingKind kind) {
    switch (kind) {
    case FindingKind::MissingActual: return "missing-actual";
    case FindingKind::MissingOut: return "missing-out";
    case FindingKind::MissingIn: return "missing-in";
    case FindingKind::OutOfBounds: return "out-of-bounds";
    case FindingKind::Rounding: return "rounding";
    case FindingKind::Mismatch: return "mismatch";
    }
    return {};
}

std::string_view nameOf(Severity severity) {
    return severity == Severity::Error ? "error" : "warning";
}

} // namespace dvm
