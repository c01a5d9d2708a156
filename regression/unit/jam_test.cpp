// The tiles that a GPU gives a kernel's jammed form.
#include "core-runtime/devices/cuda/jam_plan.h"
#include "regression/unit/support.h"

#include <bit>

namespace dvm::test {
namespace {

TEST(JamPlan, KeepsToWhatTheKernelsAssume) {
    forSeeds(2000, [](Random& random) {
        std::vector<Index> counts(random.between(1, 4));
        for (Index& count : counts)
            count = random.between(1, random.oneIn(2) ? 40 : 9000);
        const dvmh::JamTraits traits{.bytes = static_cast<int>(random.between(1, random.oneIn(4) ? 900 : 16)),
                                     .operations = static_cast<int>(random.between(0, random.oneIn(4) ? 400 : 4)),
                                     .stagedLoops = static_cast<int>(random.between(0, 2)),
                                     .stagedBytes = 1 << random.between(0, 4),
                                     .storesEarly = false};
        const cuda::JamPlan plan = cuda::planJam(traits, counts);

        for (const Index size : {plan.threadColumns, plan.threadRows, plan.columns, plan.rows, plan.mostPasses})
            EXPECT_TRUE(std::has_single_bit(static_cast<std::uint64_t>(size)));
        EXPECT_LE(plan.columns * plan.rows, 64);
        EXPECT_EQ(plan.columns % plan.adjacent, 0);
        EXPECT_TRUE(counts.size() > 1 || plan.threadRows * plan.rows == 1);
        Index iterations = 1;
        for (const Index count : counts)
            iterations *= count;
        EXPECT_GE(plan.tiles(counts) * plan.threads() * plan.columns * plan.rows, iterations);
    });
}

TEST(JamPlan, ThreadsGetMorePointsOnlyWhileTilesAreMany) {
    const auto points = [](Index side) {
        const dvmh::JamTraits product{
            .bytes = 8, .operations = 2, .stagedLoops = 1, .stagedBytes = 8, .storesEarly = false};
        const cuda::JamPlan plan = cuda::planJam(product, {side, side});
        return plan.columns * plan.rows;
    };
    EXPECT_EQ(points(300), 4);
    EXPECT_EQ(points(1000), 16);
    EXPECT_EQ(points(4096), 64);
}

} // namespace
} // namespace dvm::test
