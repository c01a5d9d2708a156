// Lowers the calls of the C library that a device records for the host: `printf` and its relatives, `exit` and `abort`.
#pragma once

#include "translator/model/builder.h"

#include <clang/AST/Expr.h>

#include <functional>

namespace dvm::c {

/// Null unless the expression is such a call, to `stdout` or `stderr` and with a literal format. Its result must be
/// unused. `lower` gives the value of an argument.
const model::Expression* lowerOutputCall(const clang::Expr& e, model::Builder& build, model::Body& body,
                                         const std::function<const model::Expression*(const clang::Expr&)>& lower);

} // namespace dvm::c
