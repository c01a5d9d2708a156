#pragma once

#include "core-runtime/include/dvmh_kernel_outbox.h"
#include "translator/fortran/lowering/lowering_part.h"

namespace dvm::fortran {

class Bindings;
class DesignatorLowering;
class ExpressionLowering;

/// Lowers the statements that a device records for the host: PRINT, WRITE to the standard units, STOP and ERROR STOP.
class OutputLowering : LoweringPart {
public:
    OutputLowering(const BodyContext& context, Bindings& names, DesignatorLowering& designators,
                   ExpressionLowering& expressions)
        : LoweringPart(context), names_(names), designators_(designators), expressions_(expressions) {}

    /// Takes a statement of the kind Other. Throws Unsupported unless it is one of those.
    void statement(const Statement& s);

private:
    void write(const Statement& s, std::span<const Expr* const> parts);
    void item(const Expr& e);
    void impliedLoop(const Expr& loop);
    void record(dvmh::OutputItem item, Expressions operands = {});
    /// The specification, with its parentheses, of the FORMAT statement with that label in the same program unit.
    [[nodiscard]] std::string_view formatAt(long label, const Statement& user) const;

    Bindings& names_;
    DesignatorLowering& designators_;
    ExpressionLowering& expressions_;
};

} // namespace dvm::fortran
