// Expressions of one routine in the terms of another, through the calls between them.
#pragma once

#include "compare/tools/sections/hoisting.h"

namespace dvm::sections {

/// The expression of the instance's routine, with the call's arguments in place of its parameters. Absent if that
/// cannot be spelled.
Expression withArguments(Expression expression, const flow::Instance& instance, const Algebra& algebra);

/// What has at one spot the value that the expression has at the other, or Absent. The variables must not change
/// within `span`, which holds both spots; without one, they must never change after `from`.
Expression translate(const Expression& expression, flow::Spot from, flow::Spot to, const Statement* span,
                     Context& context);

} // namespace dvm::sections
