// Recognises the statements that reductions are written with.
#pragma once

#include "core-runtime/include/dvmh_site.h"
#include "translator/model/unit.h"

namespace dvm::analysis {

/// The part that one access plays in a reduction statement.
struct Update {
    dvmh::Role role = dvmh::Role::Plain;
    dvmh::Operation operation = dvmh::Operation::Sum;
    const model::Expression* extremum = nullptr; ///< For the store of a location, the place of its extremum.
    dvmh::Fit fit = dvmh::Fit::Exact;
    bool hasLocation = false; ///< Another value is stored along with the new extremum.

    /// Whether a reduction clause with this operation gives the serial result, as far as this one statement shows.
    [[nodiscard]] bool suitsClause() const { return fit <= dvmh::Fit::TruthValues; }
};

/// The update for each place that a reduction statement reads or writes.
using Updates = std::map<const model::Expression*, Update>;

Updates findUpdates(const model::Body& body);

/// The variables that the code reads or takes the address of, other than to update those same variables.
model::VariableSet findUsedValues(const model::Statement& code);

/// The operation with which the code accumulates into the array's elements, if it does nothing else with the array.
std::optional<dvmh::Operation> findArrayReduction(const model::Statement& code, const model::Variable& array);

/// Whether two expressions are equal apart from conversions.
bool isSameValue(const model::Expression& left, const model::Expression& right);

/// The variable that a place is, or that its address starts from; null if there is none.
const model::Variable* rootOf(const model::Expression& place);

} // namespace dvm::analysis
