#include "compare/report/report.h"

namespace dvm {

std::string_view nameOf(FindingKind kind) {
    switch (kind) {
    case FindingKind::MissingActual: return "missing-actual";
    case FindingKind::MissingGetActual: return "missing-get-actual";
    case FindingKind::MissingOut: return "missing-out";
    case FindingKind::MissingIn: return "missing-in";
    case FindingKind::MissingPrivate: return "missing-private";
    case FindingKind::MissingReduction: return "missing-reduction";
    case FindingKind::WrongReduction: return "wrong-reduction";
    case FindingKind::MissingAcross: return "missing-across";
    case FindingKind::Dependence: return "dependence";
    case FindingKind::OutOfBounds: return "out-of-bounds";
    case FindingKind::Uninitialized: return "uninitialized";
    case FindingKind::NonFinite: return "non-finite";
    case FindingKind::Rounding: return "rounding";
    case FindingKind::Mismatch: return "mismatch";
    }
    return {};
}

std::string_view nameOf(Severity severity) {
    return severity == Severity::Error ? "error" : "warning";
}

} // namespace dvm
