#include "compare/engine/values/bit_row.h"

#include <bit>

namespace dvm {

template <class Visit>
void BitRow::forEachWord(Interval numbers, const Visit& visit) const {
    numbers = numbers & range();
    if (numbers.empty())
        return;
    const auto first = static_cast<Word>(numbers.first - least_);
    const auto last = static_cast<Word>(numbers.last - least_);
    Word mask = ~Word{0} << (first % wordBits);
    for (Word word = first / wordBits; word < last / wordBits; ++word, mask = ~Word{0})
        if (!visit(static_cast<Index>(word), mask))
            return;
    visit(static_cast<Index>(last / wordBits), mask & (~Word{0} >> (wordBits - 1 - (last % wordBits))));
}

void BitRow::growTo(Index number) {
    if (number > range().last)
        words_.resize(((number - least_) / wordBits) + 1);
}

void BitRow::add(const BitRow& others) {
    growTo(others.range().last);
    const Index gap = (others.least_ - least_) / wordBits;
    for (Index word = std::max<Index>(-gap, 0); word < std::ssize(others.words_); ++word)
        words_[gap + word] |= others.words_[word];
}

void BitRow::add(Interval numbers) {
    growTo(numbers.last);
    forEachWord(numbers, [&](Index word, Word mask) {
        words_[word] |= mask;
        return true;
    });
}

void BitRow::remove(Interval numbers) {
    forEachWord(numbers, [&](Index word, Word mask) {
        words_[word] &= ~mask;
        return true;
    });
}

Index BitRow::firstOf(Interval numbers, bool member) const {
    Index found = numbers.last + 1;
    forEachWord(numbers, [&](Index word, Word mask) {
        const Word bits = (member ? words_[word] : ~words_[word]) & mask;
        if (bits != 0)
            found = least_ + (word * wordBits) + std::countr_zero(bits);
        return bits == 0;
    });
    return found;
}

Index BitRow::lastMemberOf(Interval numbers) const {
    Index found = numbers.first - 1;
    forEachWord(numbers, [&](Index word, Word mask) {
        if (const Word bits = words_[word] & mask; bits != 0)
            found = least_ + (word * wordBits) + wordBits - 1 - std::countl_zero(bits);
        return true;
    });
    return found;
}

Index BitRow::countWithin(Interval numbers) const {
    Index count = 0;
    forEachWord(numbers, [&](Index word, Word mask) {
        count += std::popcount(words_[word] & mask);
        return true;
    });
    return count;
}

} // namespace dvm
