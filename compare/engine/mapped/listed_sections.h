// The sections of a directive as its source writes them. The tables have only their values.
#pragma once

#include "core-runtime/include/dvmh_unit.h"

#include <string>
#include <string_view>

namespace dvm {

/// The directive with its continuation lines joined. If its file has changed or is gone, only its first line.
std::string wholeTextOf(const dvmh::Place& directive, dvmh::Language language);

/// The variable with its subscripts, such as `u[0:n]`, if the directive lists exactly one section of it; else empty.
std::string listedSection(std::string_view directive, std::string_view variable, dvmh::Language language);

/// Whether the names that the earlier directive can use are still in scope at the later one. False if that is not
/// known.
bool scopeReaches(const dvmh::Place& earlier, const dvmh::Place& later, dvmh::Language language);

/// Whether the C file defines a macro of this name before the place.
bool definesMacro(const dvmh::Place& place, std::string_view name);

} // namespace dvm
