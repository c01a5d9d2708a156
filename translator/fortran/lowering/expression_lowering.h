#pragma once

#include "translator/fortran/lowering/lowering_part.h"

namespace dvm::fortran {

class CallLowering;
class DesignatorLowering;
class IntrinsicLowering;
class MaskedStores;

/// Whether the expression is a constant, or a constant structure or array of structures.
bool isConstantData(const Expr& e);

/// Lowers any expression. Constants and constructors are made here; the other kinds are passed on.
class ExpressionLowering : LoweringPart {
public:
    ExpressionLowering(const BodyContext& context, MaskedStores& stores, DesignatorLowering& designators,
                       IntrinsicLowering& intrinsics, CallLowering& calls)
        : LoweringPart(context), stores_(stores), designators_(designators), intrinsics_(intrinsics), calls_(calls) {}

    Entity expression(const Expr& e);
    const Expression* scalar(const Expr& e) { return expression(e).value(); }
    /// As `expression`, but the result stays right if variables change afterwards.
    Entity captured(const Expr& e);
    /// `e` must pass `isConstantData`. An array or a structure becomes a table in read-only memory.
    Entity constant(const Expr& e);

private:
    Entity table(const Expr& e);
    std::vector<unsigned char> bytesOf(const Expr& e);
    void gather(std::span<const Expr* const> values, std::vector<Entity>& items);
    Entity arrayConstructor(const Expr& e);
    Entity structure(const Expr& e);

    MaskedStores& stores_;
    DesignatorLowering& designators_;
    IntrinsicLowering& intrinsics_;
    CallLowering& calls_;
    std::map<std::string, const Expression*> impliedIndices_;
};

} // namespace dvm::fortran
