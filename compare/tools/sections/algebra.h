// Arithmetic on the integer expressions of outlines. A named constant stays a name, so that a section is still right
// when the constant is changed.
#pragma once

#include "compare/tools/flow/whole_program.h"
#include "translator/analysis/loops/polynomial.h"

#include <span>

namespace dvm::sections {

using flow::Expression;
using outline::number;

// The result is Absent if an operand is.
Expression operator+(Expression left, Expression right);
Expression operator-(Expression left, Expression right);
Expression operator*(Expression left, Expression right);
Expression operator/(Expression left, Expression right);

class Algebra {
public:
    explicit Algebra(const flow::WholeProgram& program) : program_(program) {}

    /// Whether they are the same expression, though perhaps with other names for its variables.
    [[nodiscard]] bool isSame(const Expression& one, const Expression& other) const;
    [[nodiscard]] bool contains(const Expression& expression, const Expression& part) const;
    /// Absent if `part` occurs where only the source's text is known.
    [[nodiscard]] Expression replace(Expression expression, const Expression& part, const Expression& with) const;

    /// The shortest form that is found.
    Expression simplify(const Expression& expression);
    /// `one - other`, if that is a number whatever the constants are.
    std::optional<long> difference(const Expression& one, const Expression& other);
    /// The value with today's constants.
    std::optional<long> valueOf(const Expression& expression);
    /// Absent unless nothing remains.
    Expression quotient(const Expression& dividend, const Expression& divisor);
    /// Absent unless the expression is linear in the variable.
    Expression coefficient(const Expression& expression, const Expression& variable);
    /// Whether that follows from today's constants, and from the `facts`, none of which is negative.
    bool isNonNegative(const Expression& expression, std::span<const Expression> facts);

private:
    using Polynomial = analysis::Polynomial;

    enum class Form : char {
        Factored, ///< A product of sums is one symbol.
        Expanded,
        Evaluated, ///< Also, constants are numbers.
    };

    Polynomial polynomialOf(const Expression& expression, Form form);
    Polynomial ratioOf(const Polynomial& dividend, const Polynomial& divisor);
    Polynomial symbolFor(const Expression& expression);
    [[nodiscard]] Expression expressionOf(const Polynomial& polynomial) const;
    [[nodiscard]] static Polynomial termOf(const Polynomial::Product& product, long multiple);

    const flow::WholeProgram& program_;
    std::vector<Expression> symbols_; ///< Those of the present operation.
};

} // namespace dvm::sections
