#pragma once

#include "translator/constructs/tree.h"
#include "translator/fortran/constructs/step_builder.h"

namespace dvm::fortran {

/// The region that is being lowered. Its functions add a step to the model, and the step's calls to the host's text.
struct OpenRegion {
    UnitLowering& unit;
    HostEdits& host;
    std::size_t number;
    model::Region& region;
    OuterVariables outer;
    const Scope* scope;
    SymbolSet changed; ///< All that its statements and the unit's internal procedures may change.
    bool callsImpure;
    analysis::RegionLayout layout;

    /// Where a step stands in the host's text.
    struct Site {
        HostPoint begin;
        HostPoint end;
        analysis::RegionLayout::Step lines;
        emit::Statements shapeChecks;
        emit::Statements generated; ///< The work of a step that has none of the user's statements.
    };

    [[nodiscard]] RegionContext context() { return {unit, outer, scope, changed}; }
    [[nodiscard]] StepNumber nextStep() const { return {number, region.steps.size()}; }

    /// Adds a step in which the host runs the `heads`: statements without those inside them. The caller adds its call.
    StepNumber addControl(Statements heads, model::StepKind kind);
    /// Adds a step in which the host runs the statements. `names` is the scope that their variables are described in.
    void addHostStatements(Statements statements, const Scope* names, const HostPoint& point);
    /// Adds a step for the bounds in the `heads` of a parallel nest, if they reach data that they do not name.
    void addBounds(Statements heads, const HostPoint& point);
    /// Adds a step that devices run.
    void addKernel(const StepBuilder& builder, const Site& site);
};

/// The statement without those inside it.
Statement headOf(const Statement& s);
/// The same for each loop, without the mask of a DO CONCURRENT or FORALL.
std::vector<Statement> headsOf(const std::vector<const Statement*>& nest);

/// The point is as early as possible, so that the construct keeps any directive to gfortran that precedes it.
HostPoint pointBefore(const constructs::Construct& construct, const ParsedSource& source);
HostPoint pointAfter(const Statement& statement, const ParsedSource& source);

model::Place placeOf(const Statement& statement, const ParsedSource& source);
analysis::TextRange stretchOf(Statements statements, const UnitLowering& unit);

/// Moves the statement's label, so that a jump to it runs what is inserted at the point from now on.
void moveLabel(const Statement& statement, const HostPoint& point, UnitLowering& unit, HostEdits& host);
/// Takes the label out of a DO statement whose loop shares its last statement. Returns the END DO that it now needs.
std::string giveOwnEnd(const Statement& loop, UnitLowering& unit);

} // namespace dvm::fortran
