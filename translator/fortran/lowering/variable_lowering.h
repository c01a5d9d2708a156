#pragma once

#include "translator/fortran/lowering/lowering_part.h"

namespace dvm::fortran {

class Bindings;
class ExpressionLowering;

/// Finds the memory of whole variables, and declares the ones that belong to the body.
class VariableLowering : LoweringPart {
public:
    VariableLowering(const BodyContext& context, Bindings& names, ExpressionLowering& expressions)
        : LoweringPart(context), names_(names), expressions_(expressions) {}

    /// One of the body's own variables, which is declared at its first use.
    Entity named(const Symbol& symbol);
    /// A variable or component in the host's memory.
    Entity outer(const Expr& path);
    /// The locals that hold a pointer's address and then its shape; none unless the pointer is the body's own.
    Expressions wordsOfPointer(const Symbol& pointer);

    const model::Variable* declareIndex(const Symbol& symbol);
    const model::Variable* declareCopy(const Symbol& symbol);
    const model::Variable* declareReducedArray(const Expr& array);
    /// Declares an array now if it needs statements to get its memory, since those must run before every use.
    void declareIfLate(const Symbol& symbol);
    /// Evaluates the bounds in the declaration of a local variable or a dummy.
    std::vector<Entity::Dimension> declaredDimensions(const Symbol& symbol);
    /// The locals from number `first` on that only this statement can use.
    [[nodiscard]] std::vector<const model::Variable*> localsOf(const Statement& s, std::size_t first) const;

private:
    std::vector<Entity::Dimension> dimensionsOf(const Symbol& symbol, const model::Variable& variable);
    Entity declare(const Symbol& symbol);
    Entity declareLikeShared(const Symbol& array);
    Entity declarePointer(const Symbol& symbol);

    Bindings& names_;
    ExpressionLowering& expressions_;
    std::map<const Symbol*, Expressions> pointers_;
    model::VariableMap<const Symbol*> owners_; ///< The variable that each of these locals is, or describes.
    bool atEntry_ = false; ///< The code that is being written runs before all statements of its scope.
};

} // namespace dvm::fortran
