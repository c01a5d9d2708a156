#include "compare/tools/sections/union.h"

namespace dvm::sections {
namespace {

/// How far apart the bounds of a stencil's accesses can be.
constexpr long widestStencil = 8;

/// Zero if both are the array's own bound.
std::optional<long> distance(const Expression& one, const Expression& other, Algebra& algebra) {
    return flow::isAbsent(one) && flow::isAbsent(other) ? std::optional(0L) : algebra.difference(one, other);
}

} // namespace

bool covers(const Footprint& outer, const Footprint& inner, Algebra& algebra) {
    const auto holds = [&](const Extent& wide, const Extent& narrow) {
        return (flow::isAbsent(wide.first) || algebra.difference(narrow.first, wide.first).value_or(-1) >= 0) &&
               (flow::isAbsent(wide.last) || algebra.difference(wide.last, narrow.last).value_or(-1) >= 0);
    };
    return algebra.isSame(outer.array, inner.array) &&
           (outer.isWhole() || std::ranges::equal(outer.extents, inner.extents, holds));
}

std::optional<Footprint> unite(const Footprint& one, const Footprint& other, Algebra& algebra) {
    if (covers(one, other, algebra) || covers(other, one, algebra))
        return covers(one, other, algebra) ? one : other;
    if (!algebra.isSame(one.array, other.array) || one.extents.size() != other.extents.size())
        return std::nullopt;
    Footprint both{one.array, {}, one.isExact && other.isExact, one.isCertain && other.isCertain};
    int shifted = 0;
    for (std::size_t d = 0; d < one.extents.size(); ++d) {
        const Extent& a = one.extents[d];
        const Extent& b = other.extents[d];
        const std::optional<long> first = distance(a.first, b.first, algebra);
        const std::optional<long> last = distance(a.last, b.last, algebra);
        if (!first || !last)
            return std::nullopt;
        const std::optional<long> gap =
            *first > 0 ? algebra.difference(a.first, b.last) : algebra.difference(b.first, a.last);
        if (gap ? *gap > 1 : std::abs(*first) > widestStencil)
            return std::nullopt;
        // Ranges of unknown length may be empty, or too short to meet.
        both.isExact &= (*first == 0 && *last == 0) || (gap && ++shifted == 1);
        both.extents.push_back({*first > 0 ? b.first : a.first, *last > 0 ? a.last : b.last});
    }
    return both;
}

} // namespace dvm::sections
