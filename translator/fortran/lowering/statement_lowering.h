#pragma once

#include "translator/constructs/planning/lowering_notes.h"
#include "translator/fortran/lowering/jump_targets.h"
#include "translator/fortran/lowering/lowering_part.h"
#include "translator/fortran/lowering/output_lowering.h"

namespace dvm::fortran {

class AssignmentLowering;
class Bindings;
class CallLowering;
class DesignatorLowering;
class ExpressionLowering;
class HostCodeLowering;
class IntrinsicLowering;
class LocalInitializer;
class VariableLowering;

/// Lowers lists of statements, and the constructs and jumps among them.
class StatementLowering : LoweringPart {
public:
    StatementLowering(const BodyContext& context, Bindings& names, VariableLowering& variables,
                      LocalInitializer& locals, DesignatorLowering& designators, ExpressionLowering& expressions,
                      IntrinsicLowering& intrinsics, CallLowering& calls, AssignmentLowering& assignments,
                      HostCodeLowering& hostCode)
        : LoweringPart(context), names_(names), variables_(variables), locals_(locals), designators_(designators),
          expressions_(expressions), intrinsics_(intrinsics), calls_(calls), assignments_(assignments),
          hostCode_(hostCode), output_(context, names, designators, expressions) {}

    /// The body of the innermost loop of a parallel nest.
    void loopOfStep(const Statement& loop);
    /// All the statements of a procedure or of a sequential step.
    void wholeBody(Statements list);
    void statements(Statements list);

    /// The marker's directive applies to the next loop.
    void expectLoop(const Statement& marker) { loopMarker_ = &marker; }
    /// Gives the places that the names in the marker's clauses stand for.
    constructs::LoweringNotes::PlaceOf placesAt(const Statement& marker);

    /// What became of each statement, for the planner. It stays empty in a file whose loops need no planning.
    constructs::LoweringNotes notes;

private:
    void noted(Statements taken, const Work& work);
    void atomic(Statements construct, directives::AtomicClause clause);
    void statement(const Statement& s);
    void loopBody(const Statement& s);
    void countedLoop(const Statement& s, const Entity& index, std::span<const Expr* const> bounds, const Work& body);
    void concurrent(const Statement& s, std::size_t indices);
    void dependentForall(const Statement& s);
    void select(const Expression* selector, Statements cases);
    void jump(const Statement& s);

    Bindings& names_;
    VariableLowering& variables_;
    LocalInitializer& locals_;
    DesignatorLowering& designators_;
    ExpressionLowering& expressions_;
    IntrinsicLowering& intrinsics_;
    CallLowering& calls_;
    AssignmentLowering& assignments_;
    HostCodeLowering& hostCode_;
    OutputLowering output_;
    JumpTargets jumps_{out_};
    const Statement* loopMarker_ = nullptr;
};

} // namespace dvm::fortran
