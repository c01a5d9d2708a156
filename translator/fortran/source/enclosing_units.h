// Finds where a directive stands that has no marker, since it is among declarations.
#pragma once

#include "translator/fortran/source/parsed_source.h"

namespace dvm::fortran {

/// The innermost program unit that contains the line of the listing, or null.
const ProgramUnit* unitAt(std::size_t line, const ParsedSource& source);

/// The program unit that contains the directive. Throws model::Refusal if there is none.
const ProgramUnit& unitDeclaring(const SourceDirective& directive, const ParsedSource& source);

/// The unit's innermost BLOCK construct that contains the line of the listing, or null.
const Statement* blockAround(std::size_t line, const ProgramUnit& unit, const ParsedSource& source);

/// If the line is in one of the unit's interface blocks: the name of the procedure whose interface began last, which
/// is empty before the first.
std::optional<std::string> interfaceAround(std::size_t line, const ProgramUnit& unit, const ParsedSource& source);

} // namespace dvm::fortran
