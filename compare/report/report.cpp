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
    case FindingKind::MissingShadowRenew: return "missing-shadow-renew";
    case FindingKind::MissingRemoteAccess: return "missing-remote-access";
    case FindingKind::OutOfBounds: return "out-of-bounds";
    case FindingKind::Uninitialized: return "uninitialized";
    case FindingKind::NonFinite: return "non-finite";
    case FindingKind::LooseTolerance: return "loose-tolerance";
    case FindingKind::Departure: return "departure";
    case FindingKind::Rounding: return "rounding";
    case FindingKind::Mismatch: return "mismatch";
    }
    return {};
}

std::string_view nameOf(Severity severity) {
    return severity == Severity::Error ? "error" : "warning";
}

std::optional<FindingKind> kindNamed(std::string_view name) {
    for (int kind = 0; kind <= static_cast<int>(FindingKind::Mismatch); ++kind)
        if (nameOf(static_cast<FindingKind>(kind)) == name)
            return static_cast<FindingKind>(kind);
    return std::nullopt;
}

std::string_view meaningOf(FindingKind kind) {
    using enum FindingKind;
    switch (kind) {
    case MissingActual: return "The CPU changed data that the device holds, with no actual.";
    case MissingGetActual: return "CPU code reads, or an actual discards, data that is newest on the device.";
    case MissingOut: return "A region writes outside its out and local parts, or a local value is used afterwards.";
    case MissingIn: return "A region reads data that was never sent, or leaves unwritten what is later used.";
    case MissingPrivate: return "Several iterations write a shared variable, each before reading it.";
    case MissingReduction: return "Iterations accumulate into a shared variable.";
    case WrongReduction: return "The clause names another operation than the body performs.";
    case MissingAcross: return "A dependence of constant length is not covered by across.";
    case Dependence: return "Iterations conflict, so the loop is not parallel.";
    case MissingShadowRenew: return "A loop reads shadow elements that are out of date.";
    case MissingRemoteAccess: return "A process reads beyond its own elements and its shadows.";
    case OutOfBounds: return "A subscript leaves its dimension, or a pointer its block.";
    case Uninitialized: return "A private variable is read before it is written.";
    case NonFinite: return "A region produces a NaN or an infinity.";
    case LooseTolerance: return "The values of an array are all below its absolute tolerance.";
    case Departure: return "The first place where the run differs from a golden run.";
    case Rounding: return "Values differ beyond the tolerance, and arithmetic is shown to be the cause.";
    case Mismatch: return "Values differ beyond the tolerance, and no cause is established.";
    }
    return {};
}

bool isAboutValues(FindingKind kind) {
    using enum FindingKind;
    return kind == NonFinite || kind == LooseTolerance || kind == Departure || kind == Rounding || kind == Mismatch;
}

} // namespace dvm
