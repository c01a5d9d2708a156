#pragma once

#include "translator/constructs/sections.h"
#include "translator/fortran/lowering/unit_lowering.h"
#include "translator/fortran/source/marker.h"

namespace dvm::fortran {

/// Adds the variable of one of the directive's sections to `outer`. Throws model::Refusal.
constructs::SectionScope::Listed listVariable(const SourceDirective& directive, const directives::Section& section,
                                              const Expr& path, const Scope* scope, OuterVariables& outer);

/// Adds the variables that the directive lists to `outer`. `within` is the program unit, which should use each of them.
constructs::Sections resolveSections(const Marker& marker, OuterVariables& outer, UnitLowering& unit, Span within);

} // namespace dvm::fortran
