#pragma once

#include "translator/outline/nodes.h"

#include <optional>

namespace clang {
class Expr;
}

namespace dvm::c {

/// The index, first value, last value and step of a `for` whose header has the form of a count. `header` is the outline
/// of its start, its condition and its increment. Whether the body changes any of them is not checked.
std::optional<outline::Expressions> countOf(const outline::Expressions& header, const clang::Expr& condition);

} // namespace dvm::c
