#pragma once

#include "core-runtime/index/index_set.h"

namespace dvm {

/// A set of numbers, stored as one bit for each number from a fixed lower bound up to the greatest member.
class BitRow {
public:
    explicit BitRow(Index least) : least_(least & -wordBits) {}

    void add(Interval numbers);
    void add(Index number) {
        if (number > range().last)
            growTo(number);
        const auto place = static_cast<Word>(number - least_);
        words_[place / wordBits] |= Word{1} << (place % wordBits);
    }
    void add(const BitRow& others);
    void remove(Interval numbers);

    /// An interval that contains all members, and perhaps more numbers.
    [[nodiscard]] Interval range() const { return {least_, least_ + (wordBits * std::ssize(words_)) - 1}; }
    /// The first of `numbers` that is a member, or with `member` false the first that is not. Returns `numbers.last +
    /// 1` if there is none. `numbers` must lie within `range()`.
    [[nodiscard]] Index firstOf(Interval numbers, bool member) const;
    /// Returns `numbers.first - 1` if none of `numbers` is a member.
    [[nodiscard]] Index lastMemberOf(Interval numbers) const;
    [[nodiscard]] Index countWithin(Interval numbers) const;

    /// Visits the maximal runs of members in ascending order, until `visit` returns false. Returns whether all were
    /// visited.
    template <class Visit>
    bool forEachRun(const Visit& visit) const {
        const Index last = range().last;
        for (Index first = firstOf(range(), true); first <= last;) {
            const Index end = firstOf({first, last}, false);
            if (!visit(Interval{first, end - 1}))
                return false;
            first = firstOf({end, last}, true);
        }
        return true;
    }

private:
    using Word = std::uint64_t;
    static constexpr Index wordBits = 64;

    void growTo(Index number);
    /// Calls `visit(word index, mask of its bits within numbers)` in ascending order, until that returns false.
    template <class Visit>
    void forEachWord(Interval numbers, const Visit& visit) const;

    Index least_;
    std::vector<Word> words_;
};

} // namespace dvm
