// What the outline makes of a call, once its arguments have been read.
#pragma once

#include "translator/fortran/source/syntax.h"
#include "translator/outline/nodes.h"

namespace dvm::fortran {

/// An item of a list in parentheses.
struct ListItem {
    std::string keyword; ///< The name before `=`, if there is one.
    outline::Expression value;
};
using ListItems = std::vector<ListItem>;

outline::Expressions valuesOf(ListItems items);

/// A call of a procedure that is no intrinsic.
outline::Expression callOf(const Symbol& procedure, ListItems arguments);
/// `name` may be that of a procedure of ISO_C_BINDING, as Flang spells it.
outline::Expression intrinsicFunctionOf(std::string_view name, ListItems arguments);
outline::Expressions intrinsicSubroutineOf(std::string_view name, ListItems arguments);

/// An Other, which is an array if one of its operands is.
outline::Expression elementalOf(outline::Type type, outline::Expressions operands);
bool isDesignator(const outline::Expression& expression);
/// An Input of the expression, if it is something that can be set.
outline::Expression inputOf(outline::Expression target);

} // namespace dvm::fortran
