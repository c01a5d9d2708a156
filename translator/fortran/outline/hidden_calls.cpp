#include "translator/fortran/outline/hidden_calls.h"

#include "translator/fortran/outline/calls.h"
#include "translator/fortran/source/references.h"

namespace dvm::fortran {
namespace {

/// Converts Flang's expressions, keeping only the variables and calls.
class FoldedOutliner {
public:
    FoldedOutliner(SymbolTable& symbols, const Scope* scope) : symbols_(symbols), scope_(scope) {}

    outline::Expression convert(const Expr* folded) {
        using enum outline::Expression::Kind;
        if (folded == nullptr)
            return {};
        const outline::Type type = outlineTypeOf(folded->type, folded->rank);
        const Symbol* symbol = folded->symbol;
        if (folded->kind == Expr::Kind::Name && isObject(*symbol) && !llvm::is_contained(dummies_, symbol))
            return symbols_.reference(*symbol, nameIn(scope_, *symbol).value_or(symbol->name), scope_);
        outline::Expressions operands;
        for (const Expr* operand : folded->operands)
            operands.push_back(convert(operand));
        if (folded->kind == Expr::Kind::Component && isDesignator(operands[0]))
            return symbols_.member(std::move(operands[0]), *symbol);
        if (folded->kind == Expr::Kind::Element && isDesignator(operands[0]))
            return {.kind = Element, .type = type, .operands = std::move(operands)};
        if (folded->kind != Expr::Kind::Call)
            return outline::reading(type, std::move(operands));
        if (symbol != nullptr && symbol->kind == Symbol::Kind::StatementFunction) {
            operands.push_back(bodyOf(*symbol));
            return outline::reading(type, std::move(operands));
        }
        const std::string key = keyOf(*folded);
        const bool isCertain = !key.empty() && !folded->dispatched;
        return {.kind = isCertain ? Call : CallUnknown, .type = type, .text = key, .operands = std::move(operands)};
    }

    outline::Expression bodyOf(const Symbol& statementFunction) {
        llvm::append_range(dummies_, statementFunction.dummies);
        return outline::reading(outline::Type::Scalar, outline::listOf(convert(statementFunction.value)));
    }

    /// Empty for a call through a pointer or a deferred binding.
    static std::string keyOf(const Expr& call) {
        const Symbol* callee = call.symbol;
        const bool isKnown =
            callee != nullptr && callee->kind == Symbol::Kind::Procedure && !callee->dummy && !callee->pointer;
        return isKnown ? procedureKeyOf(*callee) : "";
    }

private:
    SymbolTable& symbols_;
    const Scope* scope_;
    std::vector<const Symbol*> dummies_; ///< Of statement functions.
};

} // namespace

outline::Expressions hiddenCallsOf(const Statement& statement, const outline::Expressions& shown,
                                   SymbolTable& symbols) {
    std::map<std::string, std::vector<const Expr*>> calls;
    for (const Expr* operand : statement.operands)
        forEachPart(operand, [&](const Expr& part) {
            if (part.kind == Expr::Kind::Call && (!part.symbol || part.symbol->kind != Symbol::Kind::StatementFunction))
                calls[FoldedOutliner::keyOf(part)].push_back(&part);
        });
    if (calls.empty())
        return {};
    std::map<std::string, std::size_t> counts;
    for (const outline::Expression& expression : shown)
        outline::anyPart(expression, [&](const outline::Expression& part) {
            if (outline::isCall(part))
                ++counts[part.text];
            return false;
        });
    outline::Expressions hidden;
    FoldedOutliner outliner(symbols, statement.scope);
    for (const auto& [key, all] : calls)
        if (all.size() > counts[key])
            for (const Expr* call : all)
                hidden.push_back(outliner.convert(call));
    return hidden;
}

outline::Expression bodyOfStatementFunction(const Symbol& function, SymbolTable& symbols, const Scope* scope) {
    return FoldedOutliner(symbols, scope).bodyOf(function);
}

bool isFullyTyped(const Statement& statement) {
    bool typed = !statement.operands.empty();
    for (const Expr* operand : statement.operands)
        forEachPart(operand, [&](const Expr& part) { typed &= part.kind != Expr::Kind::Unknown; });
    return typed;
}

} // namespace dvm::fortran
