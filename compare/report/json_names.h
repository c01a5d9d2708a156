// How the JSON report names the values of enumerations. Each list is in the order of its type.
#pragma once

#include "compare/report/remedy.h"

#include <array>
#include <string_view>

namespace dvm::json_names {

inline constexpr auto severities = std::to_array<std::string_view>({"error", "warning"});
inline constexpr auto roundingCauses = std::to_array<std::string_view>({"fma", "math-library", "reduction-order"});
inline constexpr auto editActions = std::to_array<std::string_view>(
    {"add-before", "add-after", "add", "remove", "replace", "add-line", "add-last", "move", "add-before-statement",
     "add-after-statement", "add-around", "remove-listed"});
inline constexpr auto positions =
    std::to_array<std::string_view>({"in-directive", "before-directive", "after-region", "before-line", "at-region-end",
                                     "before-statement", "after-statement", "around-statements"});
inline constexpr auto subscriptKinds = std::to_array<std::string_view>({"all", "first", "last", "expression", "range"});
inline constexpr auto uses = std::to_array<std::string_view>({"read", "scratch", "update"});
inline constexpr auto operations =
    std::to_array<std::string_view>({"sum", "product", "max", "min", "and", "or", "xor"});
inline constexpr auto dialects = std::to_array<std::string_view>({"dvmh", "openacc"});
/// Up to dvmh::Direction::ToHost.
inline constexpr auto directions = std::to_array<std::string_view>(
    {"read", "written", "read-and-written", "scratch", "read-as-scratch", "resident", "plain", "to-and-from", "to",
     "from", "only", "must-be-mapped", "if-mapped", "unmap", "attach", "detach", "to-device", "to-host"});
static_assert(directions.size() == static_cast<std::size_t>(dvmh::Direction::ToHost) + 1);
inline constexpr auto remedyActions = std::to_array<std::string_view>(
    {"await-queues", "update-host", "update-device", "copy-remote", "send-whole", "privatize", "reduce",
     "order-iterations", "renew-shadows", "copy-with-mapping", "make-atomic", "run-in-order", "initialize-private",
     "make-resident", "relist", "map-around"});
static_assert(remedyActions.size() == std::variant_size_v<remedy::Action>);

} // namespace dvm::json_names
