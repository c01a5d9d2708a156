#pragma once

#include "core-runtime/execution/terms.h"

namespace dvm {

/// OpenACC has neither declared dependences nor distributed arrays, so no message needs the other terms.
inline constexpr Terms openAccTerms = [] {
    Terms terms{};
    terms.cpuOnly = "a self clause";
    return terms;
}();

} // namespace dvm
