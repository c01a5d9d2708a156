#include "core-runtime/devices/cuda/gang_plan.h"

#include <gmock/gmock.h>

#include <bit>

namespace dvm::test {
namespace {

using cuda::planGangs;

constexpr Index manyGangs = Index{1} << 22;

TEST(GangPlan, ManyGangsGetAtMostAWarpAndFewGetAThreadBlock) {
    EXPECT_EQ(planGangs({.lanes = true, .laneIterations = 1024}, manyGangs, {}).lanes, 32);
    EXPECT_EQ(planGangs({.lanes = true, .laneIterations = 24}, manyGangs, {}).lanes, 8);
    EXPECT_EQ(planGangs({.lanes = true, .laneIterations = 1024}, 3, {}).lanes, 256);
    EXPECT_EQ(planGangs({.lanes = true, .laneIterations = 1024}, 3, {.lanes = 64}).lanes, 64);
}

TEST(GangPlan, SharedVariablesThatDoNotFitComeFromThePool) {
    EXPECT_FALSE(planGangs({.lanes = true, .gangBytes = 32 << 10}, manyGangs, {}).usesPool);
    EXPECT_TRUE(planGangs({.lanes = true, .gangBytes = 64 << 10}, manyGangs, {}).usesPool);
}

void expectLaunchable(const dvmh::Needs& needs, const cuda::GangPlan& plan) {
    EXPECT_TRUE(std::has_single_bit(static_cast<unsigned>(plan.lanes)));
    EXPECT_TRUE(plan.lanes <= 32 ? plan.threads % 32 == 0 : plan.threads == plan.lanes);
    EXPECT_LE(plan.workerLanes, std::min<Index>(plan.lanes, 32));
    EXPECT_LT((plan.threads / plan.lanes * plan.gangBytes) + (plan.threads / plan.workerLanes * plan.workerBytes),
              48 << 10);
    const bool dividesGang = needs.nestedLanes && plan.workerLanes < plan.lanes;
    EXPECT_TRUE(plan.usesPool ||
                (plan.gangBytes >= needs.gangBytes && (!dividesGang || plan.workerBytes >= needs.workerBytes)));
}

TEST(GangPlan, EveryPlanCanBeLaunchedAndHoldsItsVariables) {
    for (const Index bytes : {0, 16, 1200, 9000, 40000, 1 << 20})
        for (const Index length : {0, 1, 24, 100, 1024})
            for (const Index hint : {0, 1, 3, 48, 5000})
                for (const int flags : {0, 1, 2, 3}) {
                    const dvmh::Needs needs{.lanes = true,
                                            .nestedLanes = (flags & 1) != 0,
                                            .gangBytes = bytes,
                                            .workerBytes = bytes / 2,
                                            .laneIterations = length};
                    expectLaunchable(needs, planGangs(needs, (flags & 2) != 0 ? manyGangs : 1, {hint, hint}));
                }
}

} // namespace
} // namespace dvm::test
