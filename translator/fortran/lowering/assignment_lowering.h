#pragma once

#include "translator/fortran/lowering/lowering_part.h"

namespace dvm::fortran {

class Bindings;
class DesignatorLowering;
class ExpressionLowering;
class MaskedStores;
class StatementLowering;
class VariableLowering;

/// Lowers assignments, pointer assignments and WHERE.
class AssignmentLowering : LoweringPart {
public:
    AssignmentLowering(const BodyContext& context, Bindings& names, MaskedStores& stores, VariableLowering& variables,
                       DesignatorLowering& designators, ExpressionLowering& expressions, StatementLowering& statements)
        : LoweringPart(context), names_(names), stores_(stores), variables_(variables), designators_(designators),
          expressions_(expressions), statements_(statements) {}

    void assignment(const Expr& target, const Expr& value);
    void pointerAssignment(const Expr& pointer, const Expr& target);
    void where(const Statement& s);

    /// From now on, a store to a distributed element needs no test: each process runs only its own iterations.
    void trustOwnership() { ownershipIsTrusted_ = true; }

private:
    void assignAnywhere(const Expr& target, const Expr& value);

    Bindings& names_;
    MaskedStores& stores_;
    VariableLowering& variables_;
    DesignatorLowering& designators_;
    ExpressionLowering& expressions_;
    StatementLowering& statements_;
    bool ownershipIsTrusted_ = false;
};

} // namespace dvm::fortran
