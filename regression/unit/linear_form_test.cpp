// The checker's proofs rest on these two functions. The model is a list of all addresses.
#include "compare/engine/access/linear_form.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

namespace dvm {
namespace {

constexpr int symbolCount = 3;
using SymbolValues = std::array<Index, symbolCount>;

struct RandomAccesses {
    explicit RandomAccesses(unsigned seed) : random(seed), counts{pick({2, 3}), pick({2, 3}), pick({2, 4})} {}

    Index pick(std::initializer_list<Index> choices) { return choices.begin()[random() % choices.size()]; }

    LinearAccess next() {
        LinearForm address{1000 + pick({0, 0, 0, 2, 4, 8, 16, 48, -16})};
        for (int symbol = 0; symbol < symbolCount; ++symbol)
            address =
                address + LinearForm::progression(0, pick({0, 4, -4, 8, 12, 16, -16, 64, 192}), symbol, counts[symbol]);
        return {address, pick({2, 4, 4, 8})};
    }

    [[nodiscard]] std::vector<SymbolValues> points() const {
        std::vector<SymbolValues> all;
        for (Index number = 0; number < counts[0] * counts[1] * counts[2]; ++number)
            all.push_back({number % counts[0], number / counts[0] % counts[1], number / counts[0] / counts[1]});
        return all;
    }

    std::minstd_rand random;
    SymbolValues counts;
};

ByteRange bytesAtPoint(const LinearAccess& access, const SymbolValues& point) {
    auto begin = static_cast<Address>(access.address.constant);
    for (const LinearForm::Term& term : access.address.terms)
        begin += static_cast<Index>(term.factor) * point[term.symbol];
    return {begin, begin + access.bytes};
}

using Meetings = std::set<SymbolDistance>;

Meetings listMeetings(const LinearAccess& a, const LinearAccess& b, const std::vector<SymbolValues>& points,
                      const std::vector<int>& same, const std::vector<int>& distinct) {
    Meetings meetings;
    for (const SymbolValues& p : points)
        for (const SymbolValues& q : points) {
            SymbolDistance distance;
            for (const int symbol : distinct)
                distance.push_back(q[symbol] - p[symbol]);
            if (std::ranges::all_of(same, [&](int symbol) { return p[symbol] == q[symbol]; }) &&
                bytesAtPoint(a, p).overlaps(bytesAtPoint(b, q)))
                meetings.insert(distance);
        }
    return meetings;
}

TEST(LinearForm, FindsExactlyTheMeetings) {
    int answered = 0;
    for (unsigned seed = 1; seed <= 2000; ++seed) {
        RandomAccesses accesses(seed);
        const LinearAccess a = accesses.next();
        LinearAccess b = accesses.next();
        if (seed % 2 == 0)
            b.address.terms = a.address.terms;
        const std::vector<int> same = seed % 3 == 0 ? std::vector{0} : std::vector<int>();
        const std::vector<int> distinct = seed % 5 < 2 ? std::vector{1, 2} : std::vector{1};
        if (const std::optional<Meetings> found = findMeetings(a, b, same, distinct)) {
            ASSERT_EQ(*found, listMeetings(a, b, accesses.points(), same, distinct)) << "seed " << seed;
            answered += found->empty() ? 0 : 1;
        }
    }
    EXPECT_GT(answered, 400);
}

TEST(LinearForm, TakesLargeArraysInAFewSteps) {
    constexpr Index n = 100000;
    const LinearForm element = LinearForm::progression(0, 8 * n, 0, n) + LinearForm::progression(0, 8, 1, n);
    const std::array both{0, 1};
    const std::array rows{0};
    EXPECT_EQ(findMeetings({element, 8}, {element, 8}, {}, both), (Meetings{{0, 0}}));
    EXPECT_EQ(findMeetings({element, 8}, {element + LinearForm{8}, 8}, {}, rows), (Meetings{{-1}, {0}}));
}

TEST(LinearForm, CoversExactlyItsBytes) {
    int described = 0;
    for (unsigned seed = 1; seed <= 2000; ++seed) {
        RandomAccesses accesses(seed);
        const LinearAccess access = accesses.next();
        const std::array foldings{Folding{}, Folding{1000, {64, 1}}, Folding{984, {192, 16, 1}}};
        const std::optional<ByteSet> covered = access.covered(foldings[seed % foldings.size()]);
        if (!covered)
            continue;
        ++described;
        ByteSet expected;
        for (const SymbolValues& point : accesses.points())
            expected |= ByteSet(bytesAtPoint(access, point));
        ASSERT_TRUE((expected - *covered).empty() && (*covered - expected).empty()) << "seed " << seed;
    }
    EXPECT_GT(described, 1500);
}

} // namespace
} // namespace dvm
