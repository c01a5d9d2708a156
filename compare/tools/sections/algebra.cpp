#include "compare/tools/sections/algebra.h"

namespace dvm::sections {
namespace {

using enum Expression::Kind;
using flow::isAbsent;

Expression combine(Expression::Kind kind, Expression left, Expression right) {
    if (isAbsent(left) || isAbsent(right))
        return {};
    return {.kind = kind, .type = outline::Type::Integer, .operands = {std::move(left), std::move(right)}};
}

/// The size of an array stays a symbol, since it depends on constants.
bool isSizeOfElement(const Expression& expression) {
    return expression.kind == Inquiry && expression.value != 0 &&
           std::ranges::count(expression.operands, outline::Type::Array, &Expression::type) == 0;
}

int sizeOf(const Expression& expression) {
    int size = 0;
    flow::forEachPart(expression, [&](const Expression&) { ++size; });
    return size;
}

template <class Terms>
auto leadingTerm(const Terms& terms) {
    return std::ranges::max_element(terms, {},
                                    [](const auto& term) { return std::pair(term.first.size(), term.first); });
}

} // namespace

Expression operator+(Expression left, Expression right) {
    return combine(Add, std::move(left), std::move(right));
}

Expression operator-(Expression left, Expression right) {
    return combine(Subtract, std::move(left), std::move(right));
}

Expression operator*(Expression left, Expression right) {
    return combine(Multiply, std::move(left), std::move(right));
}

Expression operator/(Expression left, Expression right) {
    return combine(Divide, std::move(left), std::move(right));
}

bool Algebra::isSame(const Expression& one, const Expression& other) const {
    const bool hasSameValue = flow::isNamed(one) && flow::isNamed(other)
                                  ? program_.identity(one.value) == program_.identity(other.value)
                                  : one.value == other.value && one.text == other.text;
    return one.kind == other.kind && hasSameValue &&
           std::ranges::equal(one.operands, other.operands,
                              [&](const Expression& a, const Expression& b) { return isSame(a, b); });
}

bool Algebra::contains(const Expression& expression, const Expression& part) const {
    return flow::anyPart(expression, [&](const Expression& inner) { return isSame(inner, part); });
}

Expression Algebra::replace(Expression expression, const Expression& part, const Expression& with) const {
    if (isSame(expression, part))
        return with;
    if (!contains(expression, part))
        return expression;
    if (isSizeOfElement(expression))
        return number(expression.value);
    if (expression.kind == Inquiry || expression.kind == Other || expression.kind == Choice)
        return {};
    for (Expression& operand : expression.operands) {
        if (isAbsent(operand))
            continue;
        operand = replace(std::move(operand), part, with);
        if (isAbsent(operand))
            return {};
    }
    const bool undoesAddress =
        expression.kind == Element && expression.operands[0].kind == Address && expression.operands[1] == number(0);
    return undoesAddress ? Expression(expression.operands[0].operands[0]) : expression;
}

analysis::Polynomial Algebra::symbolFor(const Expression& expression) {
    auto found = std::ranges::find_if(symbols_, [&](const Expression& symbol) { return isSame(symbol, expression); });
    if (found == symbols_.end())
        found = symbols_.insert(found, expression);
    return Polynomial::of(static_cast<int>(found - symbols_.begin()));
}

analysis::Polynomial Algebra::ratioOf(const Polynomial& dividend, const Polynomial& divisor) {
    const long constant = divisor.constant().value_or(0);
    if (constant == 1)
        return dividend;
    if (constant != 0 && dividend.constant())
        return Polynomial(dividend.constantTerm() / constant);
    return symbolFor(expressionOf(dividend) / expressionOf(divisor));
}

analysis::Polynomial Algebra::polynomialOf(const Expression& expression, Form form) {
    const Expression::Kind kind = expression.kind;
    const bool isNumber = kind == Number || isSizeOfElement(expression) ||
                          (form == Form::Evaluated && (kind == Constant || (kind == Inquiry && expression.value != 0)));
    if (isNumber && Polynomial(expression.value).isSmall())
        return Polynomial(expression.value);
    if (kind == Negate)
        return Polynomial() - polynomialOf(expression.operands[0], form);
    if (kind != Add && kind != Subtract && kind != Multiply && kind != Divide)
        return symbolFor(expression);

    const Polynomial left = polynomialOf(expression.operands[0], form);
    const Polynomial right = polynomialOf(expression.operands[1], form);
    if (!left.isSmall() || !right.isSmall())
        return symbolFor(expression);
    if (kind == Add || kind == Subtract)
        return kind == Add ? left + right : left - right;
    if (kind == Divide)
        return ratioOf(left, right);
    if (form != Form::Factored || left.constant() || right.constant())
        return left * right;
    const auto factor = [&](const Polynomial& sum) {
        return sum.terms().size() > 1 ? symbolFor(expressionOf(sum)) : sum;
    };
    const Polynomial first = factor(left);
    return first * factor(right);
}

Expression Algebra::expressionOf(const Polynomial& polynomial) const {
    std::vector<std::pair<Polynomial::Product, long>> terms(polynomial.terms().begin(), polynomial.terms().end());
    // People write `n * m + k - 1`.
    std::ranges::stable_sort(terms, {},
                             [](const auto& term) { return std::pair(term.second < 0, term.first.empty()); });
    Expression sum;
    for (const auto& [product, multiple] : terms) {
        const long factor = isAbsent(sum) ? multiple : std::abs(multiple);
        Expression term = product.empty() || std::abs(factor) != 1 ? number(factor) : Expression();
        for (const Polynomial::Symbol symbol : product) {
            const Expression& next = symbols_[static_cast<std::size_t>(symbol)];
            term = isAbsent(term) ? next : std::move(term) * next;
        }
        if (factor == -1 && !product.empty())
            term = {.kind = Negate, .type = outline::Type::Integer, .operands = {term}};
        if (isAbsent(sum))
            sum = std::move(term);
        else
            sum = combine(multiple < 0 ? Subtract : Add, std::move(sum), std::move(term));
    }
    return isAbsent(sum) ? number(0) : sum;
}

Expression Algebra::simplify(const Expression& expression) {
    Expression best = expression;
    for (const Form form : {Form::Factored, Form::Expanded}) {
        symbols_.clear();
        if (Expression other = expressionOf(polynomialOf(expression, form)); sizeOf(other) < sizeOf(best))
            best = std::move(other);
    }
    return best;
}

std::optional<long> Algebra::difference(const Expression& one, const Expression& other) {
    symbols_.clear();
    return polynomialOf(one - other, Form::Expanded).constant();
}

std::optional<long> Algebra::valueOf(const Expression& expression) {
    symbols_.clear();
    return polynomialOf(expression, Form::Evaluated).constant();
}

analysis::Polynomial Algebra::termOf(const Polynomial::Product& product, long multiple) {
    Polynomial term(multiple);
    for (const Polynomial::Symbol symbol : product)
        term = term * Polynomial::of(symbol);
    return term;
}

Expression Algebra::quotient(const Expression& dividend, const Expression& divisor) {
    if (isAbsent(dividend) || isAbsent(divisor))
        return {};
    symbols_.clear();
    Polynomial rest = polynomialOf(dividend, Form::Expanded);
    const Polynomial by = polynomialOf(divisor, Form::Expanded);
    if (by.terms().empty() || !by.isSmall())
        return {};
    const auto& [product, multiple] = *leadingTerm(by.terms());
    Polynomial result;
    while (!rest.terms().empty()) {
        const auto [highest, count] = *leadingTerm(rest.terms());
        if (!rest.isSmall() || !result.isSmall() || count % multiple != 0 || !std::ranges::includes(highest, product))
            return {};
        Polynomial::Product remaining;
        std::ranges::set_difference(highest, product, std::back_inserter(remaining));
        result = result + termOf(remaining, count / multiple);
        rest = rest - termOf(remaining, count / multiple) * by;
    }
    return expressionOf(result);
}

Expression Algebra::coefficient(const Expression& expression, const Expression& variable) {
    symbols_ = {variable};
    const Polynomial polynomial = polynomialOf(expression, Form::Expanded);
    Expression factor = expressionOf(polynomial.factorOf(0));
    const bool isLinear = !contains(factor, variable) && !contains(expressionOf(polynomial.without(0)), variable);
    return isLinear ? factor : Expression();
}

bool Algebra::isNonNegative(const Expression& expression, std::span<const Expression> facts) {
    symbols_.clear();
    const Polynomial polynomial = polynomialOf(expression, Form::Evaluated);
    std::map<Polynomial::Symbol, long> least;
    for (const Expression& fact : facts) {
        const Polynomial known = polynomialOf(fact, Form::Evaluated);
        if ((polynomial - known).constant().value_or(-1) >= 0)
            return true;
        const Polynomial varying = known - Polynomial(known.constantTerm());
        if (varying.terms().size() != 1)
            continue;
        if (const auto& [product, multiple] = *varying.terms().begin(); product.size() == 1 && multiple == 1)
            least.emplace(product[0], -known.constantTerm());
    }
    // Each symbol is written as its least value and a surplus, which is not negative.
    Polynomial shifted;
    for (const auto& [product, multiple] : polynomial.terms()) {
        Polynomial term(multiple);
        for (const Polynomial::Symbol symbol : product) {
            if (!least.contains(symbol) || !term.isSmall())
                return false;
            term = term * (Polynomial::of(symbol) + Polynomial(least[symbol]));
        }
        shifted = shifted + term;
    }
    return std::ranges::all_of(shifted.terms(), [](const auto& term) { return term.second >= 0; });
}

} // namespace dvm::sections
