// Lowers Fortran's intrinsic functions and operators. Each function throws Unsupported for a call that it cannot lower.
#pragma once

#include "translator/fortran/builder/code_writer.h"

namespace dvm::fortran {

/// An argument that is left out has no value.
using Arguments = std::vector<std::optional<Entity>>;

/// Computes one element of the result from one element of each argument. Arguments that are left out are null.
const Expression* applyElemental(CodeWriter& out, const Expr& call, Expressions values);
const Expression* applyOperator(CodeWriter& out, std::string_view name, const model::Type* type, const Expression* a,
                                const Expression* b);
/// The cases of applyElemental that are expressed in terms of other functions; null for the rest.
const Expression* applyComposed(CodeWriter& out, const Expr& call, const Expressions& values);

/// If gfortran treats this call of an external function as an intrinsic, the intrinsic's standard name.
std::optional<std::string> standardNameOf(const Expr& call);
/// Flang types such a function implicitly if it is not declared, and may then convert its result to the type that it
/// really has. If the expression is that conversion, this gives the standard intrinsic's call.
std::optional<Expr> standardCallIn(const Expr& conversion);

/// Whether the function is transformational, or inquires about an array's shape.
bool takesWholeArrays(const std::string& name);
/// Whether the call is BESSEL_JN or BESSEL_YN with a range of orders, the form that is not elemental.
bool isBesselOverOrders(const Expr& call);
Entity applyToWholeArrays(CodeWriter& out, const Expr& call, const Arguments& arguments);

/// How partial results combine, if the function reduces an array to a value that any order of elements gives.
std::optional<dvmh::Operation> reductionBy(const std::string& name);
/// Adds the element at these positions to `total`, the result so far of such a function.
void reduceElement(CodeWriter& out, const Expr& call, const Arguments& arguments, const Expressions& positions,
                   const Expression* total);

/// Whether the function does not read the value of its first argument.
bool isInquiry(const std::string& name);

} // namespace dvm::fortran
