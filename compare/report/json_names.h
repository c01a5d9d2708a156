// How the JSON report names the values of enumerations. Each list is in the order of its type.
#pragma once

#include "compare/report/remedy.h"

#include <array>
#include <string_view>

namespace dvm::json_names {

inline constexpr auto severities = std::to_array<std::string_view>({"error", "warning"});
inline constexpr auto roundingCauses = std::to_array<std::string_view>({"fma", "math-library", "reduction-order"});
inline constexpr auto editActions = std::to_array<std::string_view>(
    {"add-before", "add-after", "add", "remove", "replace", "add-line", "add-last", "move"});
inline constexpr auto positions = std::to_array<std::string_view>(
    {"in-directive", "before-directive", "after-region", "before-line", "at-region-end"});
inline constexpr auto subscriptKinds = std::to_array<std::string_view>({"all", "first", "last", "expression"});
inline constexpr auto uses = std::to_array<std::string_view>({"read", "scratch", "update"});
inline constexpr auto operations =
    std::to_array<std::string_view>({"sum", "product", "max", "min", "and", "or", "xor"});
inline constexpr auto dialects = std::to_array<std::string_view>({"dvmh", "openacc"});
/// From dvmh::Direction::MapToFrom on.
inline constexpr auto mappings = std::to_array<std::string_view>(
    {"to-and-from", "to", "from", "only", "must-be-mapped", "if-mapped", "unmap", "attach"});
constexpr int firstMapping = static_cast<int>(dvmh::Direction::MapToFrom);
inline constexpr auto remedyActions =
    std::to_array<std::string_view>({"await-queues", "update-host", "update-device", "copy-remote", "send-whole",
                                     "privatize", "reduce", "order-iterations", "renew-shadows", "copy-with-mapping",
                                     "make-atomic", "run-in-order", "initialize-private", "make-resident"});
static_assert(remedyActions.size() == std::variant_size_v<remedy::Action>);

} // namespace dvm::json_names
