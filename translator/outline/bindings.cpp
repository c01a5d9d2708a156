#include "translator/outline/bindings.h"

#include <set>

namespace dvm::outline {
namespace {

void resolveIn(std::vector<Expression>& expressions, const std::set<std::string>& overridden) {
    for (Expression& expression : expressions) {
        if (expression.kind == Expression::Kind::CallUnknown && !expression.text.empty() &&
            !overridden.contains(expression.text))
            expression.kind = Expression::Kind::Call;
        resolveIn(expression.operands, overridden);
    }
}

void resolveIn(std::vector<Statement>& statements, const std::set<std::string>& overridden) {
    for (Statement& statement : statements) {
        resolveIn(statement.expressions, overridden);
        for (std::vector<Statement>& list : statement.lists)
            resolveIn(list, overridden);
    }
}

} // namespace

void resolveBindings(std::vector<Unit>& units) {
    std::set<std::string> overridden;
    for (const Unit& unit : units)
        overridden.insert(unit.overridden.begin(), unit.overridden.end());
    for (Unit& unit : units)
        for (Procedure& procedure : unit.procedures)
            resolveIn(procedure.body, overridden);
}

} // namespace dvm::outline
