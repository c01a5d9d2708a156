#pragma once

#include <string>
#include <string_view>

namespace dvm {

/// What stands in `maskC`'s result for bytes that are no code.
constexpr char commentMask = '\v';
constexpr char spliceMask = '\f'; ///< A backslash that ends a line, with the line break.

/// The source, byte for byte, with comments and splices masked and blanks inside quotes. So each line break that is
/// left ends a logical line.
std::string maskC(std::string_view source);

} // namespace dvm
