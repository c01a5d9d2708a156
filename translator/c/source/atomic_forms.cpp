#include "translator/c/source/atomic_forms.h"

#include "translator/model/invariant.h"

namespace dvm::c {
namespace {

using namespace clang;
using directives::AtomicClause;

const Expr* expressionOf(const Stmt* statement) {
    const auto* expression = dyn_cast<Expr>(statement);
    return expression != nullptr ? expression->IgnoreParenImpCasts() : nullptr;
}

/// The statement, if it assigns with `=`; otherwise null.
const BinaryOperator* assignmentOf(const Stmt* statement) {
    const auto* binary = dyn_cast_or_null<BinaryOperator>(expressionOf(statement));
    return binary != nullptr && binary->getOpcode() == BO_Assign ? binary : nullptr;
}

class FormChecker {
public:
    explicit FormChecker(const ASTContext& ast) : ast_(ast) {}

    /// What the statement should look like; null if it does.
    [[nodiscard]] const char* unmetForm(const Stmt& statement, AtomicClause clause) const {
        switch (clause) {
        case AtomicClause::Read: return placeReadBy(&statement) != nullptr ? nullptr : "'v = x;'";
        case AtomicClause::Write: return assignmentOf(&statement) != nullptr ? nullptr : "'x = value;'";
        case AtomicClause::Update:
            return placeUpdatedBy(&statement) != nullptr ? nullptr : "'x++;', 'x += value;' or 'x = x + value;'";
        case AtomicClause::Capture:
            return captures(statement) ? nullptr : "'v = x++;', 'v = x += value;' or '{ v = x; x += value; }'";
        }
        model::brokenInvariant("the atomic clause {} has no form", static_cast<int>(clause));
    }

private:
    [[nodiscard]] bool areSame(const Expr* a, const Expr* b) const {
        if (a == nullptr || b == nullptr)
            return false;
        llvm::FoldingSetNodeID first;
        llvm::FoldingSetNodeID second;
        a->IgnoreParenImpCasts()->Profile(first, ast_, true);
        b->IgnoreParenImpCasts()->Profile(second, ast_, true);
        return first == second;
    }

    static const Expr* placeReadBy(const Stmt* statement) {
        const BinaryOperator* assignment = assignmentOf(statement);
        const Expr* source = assignment != nullptr ? assignment->getRHS()->IgnoreParenCasts() : nullptr;
        return source != nullptr && source->isLValue() ? source : nullptr;
    }

    [[nodiscard]] bool isOperand(const Expr* place, const Expr* value) const {
        const auto* binary = dyn_cast<BinaryOperator>(value->IgnoreParenImpCasts());
        return binary != nullptr && (areSame(place, binary->getLHS()) || areSame(place, binary->getRHS()) ||
                                     isOperand(place, binary->getLHS()));
    }

    [[nodiscard]] const Expr* placeUpdatedBy(const Stmt* statement) const {
        const Expr* expression = expressionOf(statement);
        if (const auto* unary = dyn_cast_or_null<UnaryOperator>(expression))
            return unary->isIncrementDecrementOp() ? unary->getSubExpr() : nullptr;
        if (const auto* compound = dyn_cast_or_null<CompoundAssignOperator>(expression))
            return compound->getLHS();
        const BinaryOperator* assignment = assignmentOf(statement);
        return assignment != nullptr && isOperand(assignment->getLHS(), assignment->getRHS()) ? assignment->getLHS()
                                                                                              : nullptr;
    }

    [[nodiscard]] bool captures(const Stmt& statement) const {
        if (const BinaryOperator* assignment = assignmentOf(&statement))
            return placeUpdatedBy(assignment->getRHS()) != nullptr;
        const auto* block = dyn_cast<CompoundStmt>(&statement);
        if (block == nullptr || block->size() != 2)
            return false;
        const Stmt* first = block->body_front();
        const Stmt* second = block->body_back();
        const BinaryOperator* store = assignmentOf(second);
        return areSame(placeReadBy(first), store != nullptr ? store->getLHS() : placeUpdatedBy(second)) ||
               areSame(placeUpdatedBy(first), placeReadBy(second));
    }

    const ASTContext& ast_;
};

} // namespace

const Stmt& atomicStatementOf(const Marker& marker, const ASTContext& ast) {
    const Stmt& statement = withoutBraces(marker.subject());
    if (const char* form = FormChecker(ast).unmetForm(statement, marker.directive.get<directives::AtomicAccess>().kind))
        marker.directive.refuse(fmt::format("must be followed by a statement such as {}", form));
    return statement;
}

} // namespace dvm::c
