#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <string_view>

namespace dvm {

inline void printError(std::string_view message) {
    fmt::print(stderr, "dvm: error: {}\n", message);
}

inline void printWarning(std::string_view message) {
    fmt::print(stderr, "dvm: warning: {}\n", message);
}

} // namespace dvm
