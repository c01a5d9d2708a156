// Directives that mend a fault, and stay right for other problem sizes.
#pragma once

#include "compare/report/report.h"
#include "core-runtime/data/operand.h"

namespace dvm {

/// `#pragma dvm actual(u)`, in the operand's language.
std::string spellDirective(const Operand& operand, std::string_view name, const std::string& list);

/// `u[0][], u[][0]`, if the elements are whole faces at the array's own bounds. Any other section would hold for this
/// problem size only.
std::optional<std::string> spellFaces(const Operand& operand, const std::optional<Indices>& indices);

} // namespace dvm
