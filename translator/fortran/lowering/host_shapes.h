#pragma once

#include "translator/fortran/lowering/outer_variables.h"
#include "translator/fortran/source/references.h"

namespace dvm::fortran {

/// Whether each element of the value is computed from the same element of its array operands.
bool isElementwise(const Expr& value);

/// Spells the shapes of expressions as host code. Throws Unsupported where that is impossible.
class HostShapes {
public:
    using Extents = std::vector<std::string>;

    HostShapes(const ParsedSource& source, const Scope* scope) : source_(source), scope_(scope) {}

    /// A scalar has no extents.
    Extents extentsOf(const Expr& value);
    std::string integer(const Expr& e);
    /// The variable's designator, and the test of whether it is allocated.
    std::pair<std::string, std::string> allocatable(const Expr& path);
    /// Records the variables of a scalar expression that the caller spells.
    void noteReads(const Expr* value);

    /// Unless this is set, the code reads no element of an array.
    bool mayReadElements = false;

    /// The code may be evaluated only if these conditions hold. They must be tested in order.
    std::vector<std::string> conditions;
    SymbolSet scalars;                 ///< The code reads their values.
    SymbolSet arrays;                  ///< The code asks for their bounds, or for their components' bounds.
    std::vector<const Expr*> integers; ///< The code evaluates these.

private:
    emit::HostVariable describe(const Expr& e);
    std::string operation(const Expr& e);
    std::string path(const Expr& designator);
    void notePath(const Expr& designator);
    Extents ofDesignator(const Expr& e);
    Extents ofSection(const Expr& e);
    Extents ofElementwise(const Expr& e);
    Extents ofConstructor(const Expr& e);
    Extents ofIntrinsic(const Expr& e);

    const ParsedSource& source_;
    const Scope* scope_;
};

/// Whether the assignment may allocate its target, to give it the shape of the value.
bool mayAllocate(const Expr& target, const Expr& value);

} // namespace dvm::fortran
