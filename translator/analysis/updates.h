// Recognises the statements that reductions are written with.
#pragma once

#include "core-runtime/include/dvmh_site.h"
#include "translator/model/unit.h"

namespace dvm::analysis {

struct Update {
    dvmh::Role role = dvmh::Role::Plain;
    dvmh::Operation operation = dvmh::Operation::Sum;
    const model::Expression* extremum = nullptr; ///< The place that a location goes with.
    dvmh::Fit fit = dvmh::Fit::Exact;
    bool hasLocation = false; ///< Something else is stored with the new extremum.

    /// Whether a clause with its operation gives the serial result, as far as this statement can tell.
    [[nodiscard]] bool suitsClause() const { return fit <= dvmh::Fit::TruthValues; }
};

/// For each place that is read or written as part of such a statement.
using Updates = std::map<const model::Expression*, Update>;

Updates findUpdates(const model::Body& body);

/// Whether the two are computed alike, but for conversions.
bool isSameValue(const model::Expression& left, const model::Expression& right);

/// The variable that a place is, or that its address starts from; null if there is none.
const model::Variable* rootOf(const model::Expression& place);

} // namespace dvm::analysis
