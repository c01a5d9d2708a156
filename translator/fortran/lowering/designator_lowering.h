#pragma once

#include "translator/fortran/lowering/lowering_part.h"

namespace dvm::fortran {

class Bindings;
class ExpressionLowering;
class VariableLowering;

/// Lowers references to variables and to their elements, sections and components.
class DesignatorLowering : LoweringPart {
public:
    DesignatorLowering(const BodyContext& context, Bindings& names, VariableLowering& variables,
                       ExpressionLowering& expressions)
        : LoweringPart(context), names_(names), variables_(variables), expressions_(expressions) {}

    Entity designator(const Expr& e);
    Entity component(const Entity& base, const Expr& e);

    /// Reads of `array` with these subscripts go to the copy. A null subscript matches any.
    void declareRemote(const Symbol& array, std::vector<const Expr*> subscripts, const model::Variable* copy) {
        remotes_.push_back({&array, std::move(subscripts), copy});
    }
    /// The target of an assignment never goes to a remote copy.
    void setTarget(const Expr& target) { target_ = &target; }

private:
    struct Remote {
        const Symbol* array;
        std::vector<const Expr*> subscripts;
        const model::Variable* copy;
    };

    Entity distributedElements(const Expr& e);
    Entity part(const Entity& base, long offset, const model::Type* type, const std::string& member = "");
    Entity pointedTo(const Expression* holder, const Symbol& component);
    const Expression* tripletPart(const Expr& triplet, int number, const Expression* omitted);
    Entity subscripted(const Entity& array, const Expr& e);

    Bindings& names_;
    VariableLowering& variables_;
    ExpressionLowering& expressions_;
    std::vector<Remote> remotes_;
    const Expr* target_ = nullptr;
};

} // namespace dvm::fortran
