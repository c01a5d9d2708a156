// Addresses that are linear in a few integers: which bytes they cover, and whether two of them can meet.
#pragma once

#include "core-runtime/index/byte_set.h"

#include <optional>
#include <set>
#include <span>

namespace dvm {

/// A constant plus multiples of symbols. A symbol stands for the integers from zero up to but not including its count.
struct LinearForm {
    using Wide = __int128_t;

    struct Term {
        int symbol;
        Index count; ///< At least two.
        Wide factor; ///< Not zero.

        bool operator==(const Term&) const = default;
    };

    Wide constant = 0;
    std::vector<Term> terms{}; ///< In the order of their symbols.

    /// `first + step * symbol`.
    static LinearForm progression(Wide first, Wide step, int symbol, Index count);

    [[nodiscard]] bool isConstant() const { return terms.empty(); }
    [[nodiscard]] Wide least() const;
    [[nodiscard]] Wide greatest() const;
    [[nodiscard]] Wide factorOf(int symbol) const;

    friend LinearForm operator+(const LinearForm& a, const LinearForm& b);
    friend LinearForm operator*(LinearForm form, Wide factor);
    friend LinearForm operator-(const LinearForm& a, const LinearForm& b) { return a + (b * -1); }
    bool operator==(const LinearForm&) const = default;
};

/// The symbol that stands for the position on one of a step's axes.
inline int symbolOfAxis(std::size_t axis) {
    return -1 - static_cast<int>(axis);
}

/// The bytes that begin at each value of an address.
struct LinearAccess {
    LinearForm address;
    Index bytes;

    /// Nothing if its rows interleave in a way that only a list of all elements could describe.
    [[nodiscard]] std::optional<ByteSet> covered(const Folding& folding) const;
    bool operator==(const LinearAccess&) const = default;
};

/// For each of some symbols, its value in one access less its value in another.
using SymbolDistance = std::vector<Index>;

/// The distances from `a` to `b` in the `distinct` symbols, at which the two share a byte. The `same` symbols are equal
/// in both, and all others take any values in each. Gives nothing if the distances are too many or too hard to find.
std::optional<std::set<SymbolDistance>> findMeetings(const LinearAccess& a, const LinearAccess& b,
                                                     std::span<const int> same, std::span<const int> distinct);

} // namespace dvm
