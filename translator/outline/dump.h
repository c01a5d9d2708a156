#pragma once

#include "translator/outline/outline.h"

namespace dvm::outline {

/// The text of `-fdump=outline`. `N{64}` is a named constant with its value, `_` is absent, and `read(...)` is an
/// Other.
std::string dump(const Unit& unit);

} // namespace dvm::outline
