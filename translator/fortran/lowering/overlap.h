// Alias analysis for array assignments: whether the value must be computed whole before any of it is stored.
#pragma once

#include "translator/fortran/source/syntax.h"

#include <functional>

namespace dvm::fortran {

/// Whether storing into `target` element by element could change elements that `value` has yet to read. With `inStep`,
/// each element is read just before it is stored, so the same elements in the same order do not count.
bool mayOverlap(const Expr& target, const Expr& value, bool inStep = true);
/// Whether two designators may share memory. Use it when the value is read at other positions than the one being
/// stored.
bool mayShareMemory(const Expr& target, const Expr& value);
/// Whether a designator within `value`, for which `counts` holds, may share memory with the target.
bool readsMemoryOf(const Expr& target, const Expr* value, const std::function<bool(const Expr&)>& counts);
/// What the assignments in the statement or construct store into.
std::vector<const Expr*> targetsIn(const Statement& construct);
/// Whether no element that the FORALL stores is read in another iteration, so that it is a plain loop.
bool hasIndependentIterations(const Statement& forall);
/// Whether the subscripts of the section are sure to select contiguous elements of a contiguous array.
bool keepsContiguous(const Expr& section);
/// Whether the two expressions are written alike. Either may be null.
bool isSame(const Expr* a, const Expr* b);

/// The expression without the conversions around it.
inline const Expr& unconverted(const Expr& e) {
    return e.kind == Expr::Kind::Intrinsic && e.name == "convert" ? unconverted(*e.operands[0]) : e;
}

} // namespace dvm::fortran
