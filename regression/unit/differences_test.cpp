// How the comparison finds and summarizes the elements that differ.
#include "compare/engine/values/box_cover.h"
#include "compare/engine/values/differences.h"
#include "core-runtime/devices/chunks.h"
#include "regression/unit/support.h"

#include <set>

namespace dvm::test {
namespace {

std::vector<Interval> runsOf(const BitRow& bits) {
    std::vector<Interval> runs;
    bits.forEachRun([&](Interval run) {
        runs.push_back(run);
        return true;
    });
    return runs;
}

TEST(BitRow, AgreesWithAStdSet) {
    forSeeds(200, [](Random& random) {
        const Interval all{random.between(-200, 0), random.between(1, 400)};
        std::set<Index> model;
        BitRow bits(all.first);
        for (Index count = random.between(1, 8); count > 0; --count) {
            const Interval run = random.intervalIn(random.intervalIn(random.intervalIn(all)));
            BitRow part(run.first);
            part.add(run);
            random.oneIn(2) ? bits.add(run) : bits.add(part);
            for (Index number = run.first; number <= run.last; ++number)
                model.insert(number);
        }
        const Interval gap = random.intervalIn(random.intervalIn(all));
        bits.remove(gap);
        std::erase_if(model, [&](Index number) { return gap.contains(number); });
        std::vector<Interval> runs;
        for (const Index number : model)
            model.contains(number - 1) ? ++runs.back().last : runs.emplace_back(Interval{number, number}).last;
        EXPECT_EQ(runsOf(bits), runs);

        const Interval some = random.intervalIn(all);
        const std::vector<Index> within(model.lower_bound(some.first), model.upper_bound(some.last));
        EXPECT_EQ(bits.countWithin(some), std::ssize(within));
        EXPECT_EQ(bits.lastMemberOf(some), within.empty() ? some.first - 1 : within.back());
    });
}

TEST(BoxCover, IsTheSameForBitsAndForTheirRuns) {
    const std::vector<Numbering> shapes = {{{1}, {0}, {{0, 59999}}},
                                           {{300, 1}, {1, -7}, {{1, 200}, {-7, 292}}},
                                           {{1500, 5, 1}, {0, 3, 1}, {{0, 39}, {3, 302}, {1, 5}}}};
    forSeeds(24, [&](Random& random) {
        const Numbering& numbering = shapes[random.between(0, 2)];
        const Interval part{random.between(0, 9999), random.between(50000, 59999)};
        const bool scattered = random.oneIn(2);
        BitRow bits(part.first);
        for (Index position = part.first; position <= part.last; ++position)
            if (scattered ? random.oneIn(4) : position % 5 == 2)
                bits.add(position);
        const BoxCover cover = boxCoverOf(bits, numbering);
        const BoxCover model = boxCoverOf(runsOf(bits), numbering);
        EXPECT_EQ(cover.sketch.has_value(), scattered);
        EXPECT_EQ(cover.boxes, model.boxes);
        EXPECT_EQ(cover.sketch, model.sketch);
    });
}

template <class Real>
Real randomRealOrSpecialValue(Random& random) {
    using Limits = std::numeric_limits<Real>;
    const std::array<Real, 7> special = {
        0, -Real{0}, Limits::infinity(), Limits::quiet_NaN(), Limits::max(), -Limits::max(), Limits::denorm_min()};
    return random.oneIn(50)
               ? special[random.between(0, special.size() - 1)]
               : std::ldexp(static_cast<Real>(random.between(-999, 999)), static_cast<int>(random.between(-40, 9)));
}

/// Arrays of plain reals take a fast path, which must agree with the general one that structures take.
template <class Real>
void expectFastPathAgrees(Random& random) {
    constexpr Index count = 300;
    std::vector<Real> values(2 * count);
    for (Index i = 0; i < count; ++i) {
        values[i] = randomRealOrSpecialValue<Real>(random);
        const Real near = values[i] * (1 + std::ldexp(Real{1}, static_cast<int>(-random.between(1, 60))));
        values[count + i] = random.oneIn(200) ? randomRealOrSpecialValue<Real>(random) : near;
    }
    const dvmh::Type real{.kind = dvmh::TypeKind::Real, .size = sizeof(Real)};
    const dvmh::Type wrapped{.kind = dvmh::TypeKind::Array, .size = sizeof(Real), .inner = &real};
    const Tolerance tolerance{random.oneIn(2) ? 1e-7 : 0, random.oneIn(2) ? 1e-5 : 0, random.oneIn(2) ? 9.0 : 0};
    const ByteRange host{addressOf(values.data()), addressOf(values.data() + count)};
    const auto examine = [&](const dvmh::Type& type) {
        Operand operand;
        operand.view = {.name = "a", .element = &type, .base = host.begin, .dimensions = {{0, count, sizeof(Real)}}};
        Differences found(operand, {tolerance, tolerance, tolerance}, 1);
        found.examine(host, host.size());
        const Indices indices = found.elements().finish().value_or(Indices());
        return std::tuple(indices.count, indices.boxes, found.gap().ulps, static_cast<float>(found.gap().tolerance),
                          static_cast<float>(found.errorSize().absolute),
                          static_cast<float>(found.errorSize().relative));
    };
    EXPECT_GT(std::get<0>(examine(real)), 0);
    EXPECT_EQ(examine(real), examine(wrapped));
}

TEST(Differences, TheFastPathForRealsAgreesWithTheGeneralOne) {
    forSeeds(200, expectFastPathAgrees<float>);
    forSeeds(200, expectFastPathAgrees<double>);
}

TEST(ChunkHash, ChangesWithAnyBitOrSwapButNotWithTheAddress) {
    forSeeds(300, [](Random& random) {
        const Index size = random.between(2, 3 * chunkBytes);
        std::vector<char> original(size);
        std::ranges::generate(original,
                              [&] { return static_cast<char>(random.oneIn(9) ? random.between(0, 255) : 0); });
        const Index offset = random.between(0, 7);
        std::vector<char> moved(offset + size + chunkBytes, 'x');
        char* const copy = moved.data() + offset;
        std::ranges::copy(original, copy);
        const auto hashesAt = [&](const char* bytes) {
            return hashChunks({addressOf(bytes), addressOf(bytes + size)}, 1);
        };
        const std::vector<std::uint64_t> before = hashesAt(original.data());
        EXPECT_EQ(hashesAt(copy), before);

        const Index one = random.oneIn(4) ? size - 1 : random.between(0, size - 1);
        const Index other = random.between(0, size - 1);
        const bool swaps = copy[one] != copy[other] && random.oneIn(2);
        if (swaps)
            std::swap(copy[one], copy[other]);
        else
            copy[one] = static_cast<char>(copy[one] ^ (1 << random.between(0, 7)));
        const std::vector<std::uint64_t> after = hashesAt(copy);
        for (Index chunk = 0; chunk < std::ssize(after); ++chunk)
            EXPECT_EQ(after[chunk] != before[chunk],
                      chunk == one / chunkBytes || (swaps && chunk == other / chunkBytes));
    });
}

} // namespace
} // namespace dvm::test
