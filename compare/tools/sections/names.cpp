#include "compare/tools/sections/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace dvm::sections {
namespace {

bool hasOnlyText(const Expression& expression) {
    using enum Expression::Kind;
    return expression.kind == Inquiry || expression.kind == Other || expression.kind == Choice;
}

class Printer {
public:
    Printer(const flow::WholeProgram& program, bool inFortran) : program_(program), inFortran_(inFortran) {}

    [[nodiscard]] std::string print(const Expression& expression) const {
        using enum Expression::Kind;
        switch (expression.kind) {
        case Number: return std::to_string(expression.value);
        case Variable: return program_.variable(expression.value).name;
        case Member: return member(expression);
        case Element: return element(expression);
        case Add: return binary(expression, "+", Level::Sum, Level::Product);
        case Subtract: return binary(expression, "-", Level::Sum, Level::Product);
        case Multiply: return binary(expression, "*", Level::Product, Level::Primary);
        case Divide: return binary(expression, "/", Level::Product, Level::Primary);
        case Negate: return "-" + operand(expression.operands[0], Level::Product);
        // A colon would end the subscript of a section.
        default: return expression.text.find('?') == std::string::npos ? expression.text : "(" + expression.text + ")";
        }
    }

private:
    enum class Level : char { Any, Sum, Product, Primary };

    static Level levelOf(const Expression& expression) {
        using enum Expression::Kind;
        const Expression::Kind kind = expression.kind;
        if (kind == Add || kind == Subtract || kind == Negate || (kind == Number && expression.value < 0))
            return Level::Sum;
        if (kind == Multiply || kind == Divide)
            return Level::Product;
        return kind == Other && expression.text.find('?') == std::string::npos ? Level::Any : Level::Primary;
    }

    [[nodiscard]] std::string operand(const Expression& expression, Level least) const {
        return levelOf(expression) < least ? "(" + print(expression) + ")" : print(expression);
    }

    [[nodiscard]] std::string binary(const Expression& expression, const char* sign, Level left, Level right) const {
        return fmt::format("{0}{3}{1}{3}{2}", operand(expression.operands[0], left), sign,
                           operand(expression.operands[1], right), inFortran_ ? "" : " ");
    }

    [[nodiscard]] std::string member(const Expression& expression) const {
        const Expression& base = expression.operands[0];
        const std::string& name = program_.variable(expression.value).name;
        const bool isArrow = !inFortran_ && base.kind == Expression::Kind::Element &&
                             base.operands[0].type == outline::Type::Pointer &&
                             base.operands[1].kind == Expression::Kind::Number && base.operands[1].value == 0;
        if (isArrow)
            return operand(base.operands[0], Level::Primary) + "->" + name;
        return name.empty() ? print(base) : print(base) + (inFortran_ ? "%" : ".") + name;
    }

    [[nodiscard]] std::string element(const Expression& expression) const {
        std::vector<std::string> subscripts;
        for (const Expression& subscript : std::span(expression.operands).subspan(1))
            subscripts.push_back(print(subscript));
        const std::string base = operand(expression.operands[0], Level::Primary);
        return inFortran_ ? fmt::format("{}({})", base, fmt::join(subscripts, ",")) : base + "[" + subscripts[0] + "]";
    }

    const flow::WholeProgram& program_;
    bool inFortran_;
};

} // namespace

bool isSpellable(const Expression& expression) {
    using enum Expression::Kind;
    if (hasOnlyText(expression))
        return !expression.text.empty() && !flow::anyPart(expression, [](const Expression& part) {
            return flow::isCall(part) || part.kind == Assign || part.kind == Modify;
        });
    constexpr std::array plain = {Number, Constant, Variable, Member, Element, Add, Subtract, Multiply, Divide, Negate};
    return std::ranges::count(plain, expression.kind) > 0 && std::ranges::all_of(expression.operands, isSpellable);
}

std::string spell(const Expression& expression, const flow::WholeProgram& program, bool inFortran) {
    return Printer(program, inFortran).print(expression);
}

Names::Scope Names::scopeInC(const flow::Routine& routine) const {
    Scope scope;
    const int first = program_.firstVariableOf(*routine.unit);
    const int end = first + static_cast<int>(routine.unit->variables.size());
    std::set<std::string> hidden;
    for (int number = first; number < end; ++number)
        if (program_.ownerOf(number) == &routine)
            hidden.insert(program_.variable(number).name);
    const auto addConstant = [&](const Expression& part) {
        if (part.kind == Expression::Kind::Constant && !hidden.contains(part.text))
            scope.constants.emplace(part.text, part.value);
    };
    const auto position = routine.procedure - routine.unit->procedures.data();
    for (int number = first; number < end; ++number) {
        const outline::Variable& variable = program_.variable(number);
        const bool isDeclared = variable.firstProcedure >= 0 && variable.firstProcedure <= position;
        if (isDeclared && !hidden.contains(variable.name))
            scope.globals.emplace(program_.identity(number), number);
        if (isDeclared || program_.ownerOf(number) == &routine || variable.kind == outline::Variable::Kind::Member)
            for (const auto& bounds : variable.bounds)
                flow::forEachPart(bounds.last, addConstant);
    }
    // A macro that an earlier function has used is taken to be still defined.
    for (const outline::Procedure& earlier : std::span(routine.unit->procedures.data(), routine.procedure + 1))
        for (const flow::Statement& outer : earlier.body)
            flow::forEachStatement(outer, [&](const flow::Statement& statement) {
                flow::forEachExpression(statement, [&](const Expression& part) {
                    addConstant(part);
                    if (&earlier == routine.procedure && part.kind == Expression::Kind::Variable)
                        scope.globals.emplace(program_.identity(part.value), part.value);
                });
            });
    return scope;
}

const Names::Scope& Names::scopeOf(const flow::Routine& routine) {
    const auto [entry, isNew] = scopes_.try_emplace(&routine);
    Scope& scope = entry->second;
    if (isNew && !routine.isFortran())
        scope = scopeInC(routine);
    if (isNew && routine.isFortran()) {
        for (const int number : routine.procedure->visible)
            scope.globals.emplace(program_.identity(number), number);
        for (const int number : routine.procedure->constants) {
            const Expression& constant = routine.unit->constants[static_cast<std::size_t>(number)];
            scope.constants.emplace(constant.text, constant.value);
        }
    }
    return scope;
}

Expression Names::in(const flow::Routine& routine, Expression expression) {
    const Scope& scope = scopeOf(routine);
    if (expression.kind == Expression::Kind::Constant && !scope.constants.contains({expression.text, expression.value}))
        return {};
    if (expression.kind == Expression::Kind::Variable && program_.ownerOf(expression.value) != &routine) {
        const auto global = scope.globals.find(program_.identity(expression.value));
        if (global == scope.globals.end())
            return {};
        expression.value = global->second;
    }
    for (Expression& operand : expression.operands) {
        if (flow::isAbsent(operand))
            continue;
        Expression renamed = in(routine, operand);
        const bool keepsText = spell(renamed, program_, true) == spell(operand, program_, true);
        if (flow::isAbsent(renamed) || (hasOnlyText(expression) && !keepsText))
            return {};
        operand = std::move(renamed);
    }
    return expression;
}

} // namespace dvm::sections
