// The times of groups of pages let a region skip most of a large array, so they must never be too early.
#include "compare/engine/instrumentation/write_times.h"
#include "regression/unit/support.h"

namespace dvm::test {
namespace {

TEST(WriteTimes, AGroupIsNoEarlierThanItsPages) {
    constexpr Address border = Address{3} << 30;
    constexpr Interval addresses{border - (4 << 20), border + (4 << 20)};
    forSeeds(10, [&](Random& random) {
        const auto anyRange = [&] {
            const Interval bytes = random.intervalIn(random.intervalIn(addresses));
            return ByteRange{bytes.first, bytes.last + 1};
        };
        instrumentation::WriteTimes times;
        times.watch({addresses.first, addresses.last + 1});
        EXPECT_LT(times.latestNear(anyRange()), times.advance());
        for (int step = 0; step < 50; ++step) {
            const ByteRange range = anyRange();
            if (random.oneIn(10))
                times.forget(range);
            else if (random.oneIn(3))
                times.watch(range);
            else
                times.note(range.begin, range.end);
            times.advance();
            for (const ByteRange asked : {range, anyRange()})
                EXPECT_GE(times.latestNear(asked), times.latestIn(asked));
        }
    });
}

} // namespace
} // namespace dvm::test
