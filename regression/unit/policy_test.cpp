// The comparison's policy: dvm.toml, tolerances, sampling, and matching regions with those of a golden run.
#include "compare/engine/golden/matching.h"
#include "compare/engine/values/value_rule.h"
#include "compare/policy/layers.h"
#include "compare/policy/toml.h"
#include "regression/unit/support.h"

#include <boost/algorithm/string/replace.hpp>

#include <cmath>

namespace dvm::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string sampleOfFormat1() {
    return contentsOf(REGRESSION_INPUTS "/format-1/dvm.toml");
}

void expectRefusal(const std::string& text, const std::string& place, const std::string& words) {
    EXPECT_THAT([&] { fromToml(text, "dvm.toml"); },
                ThrowsMessage<SetupFault>(AllOf(HasSubstr("dvm.toml" + place), HasSubstr(words))));
}

TEST(PolicyFile, Format1StillOpens) {
    const Policy policy = fromToml(sampleOfFormat1(), "project/dvm.toml");
    EXPECT_THAT(policy.include, ElementsAre(Where("*.c"), Where("*.f90")));
    EXPECT_THAT(policy.exclude, ElementsAre(Where("solver.c:out(spare)")));
    EXPECT_THAT(policy.failOn, ElementsAre("error", "non-finite"));
    EXPECT_EQ(std::tuple(policy.stop, policy.requireAll, policy.check, policy.sample, policy.recordLimit),
              std::tuple(false, true, CheckPolicy::All, 8, 1 << 30));
    EXPECT_EQ(policy.against, "project/golden");
    EXPECT_EQ(policy.tolerancesFor({.file = "solver.c"}, "next", dvmh::Language::C).doubles,
              (Tolerance{1e-12, 1e-10, 4}));
    EXPECT_EQ(policy.waivers.at(0).reason, "the heater is a known fault");
}

TEST(PolicyFile, SurvivesWindowsLineEndingsAndARoundTrip) {
    const std::string written = toToml(fromToml(sampleOfFormat1(), ""));
    EXPECT_EQ(toToml(fromToml("\xEF\xBB\xBF" + boost::replace_all_copy(sampleOfFormat1(), "\n", "\r\n"), "")), written);
    EXPECT_EQ(toToml(fromToml(written, "")), written);
}

TEST(PolicyFile, AMistakeIsReportedAtItsLineAndColumn) {
    expectRefusal("stop = true\nstpo = true", ":2:1", "'stpo' is not a key");
    expectRefusal("stop = 1", ":1:8", "true or false");
    expectRefusal("fail-on = ['missing-link']", ":1:11", "missing-actual");
    expectRefusal("[tolerance]\nulps = 1", ":1:1", "two brackets");
    expectRefusal("[[tolerance]]\nrelative = -1", ":2:12", "not negative");
    expectRefusal("[[tolerance]]\nvariable = 'u'", ":1:1", "needs 'absolute'");
    expectRefusal("[[waiver]]\nkind = 'rounding'", ":1:1", "needs a 'reason'");
    expectRefusal("[[waiver]]\nreason = 'all is well'", ":1:1", "needs 'kind'");
    expectRefusal("[[waiver]]\nat = 'heat.c:31'\nreason = 'known'", ":2:6", "line number");
    expectRefusal("include = ['a.c', 'a.c:9-3']", ":1:11", "'a.c:9-3': the range ends before it begins");
    for (const char* range : {"0-3", "3-", "3-4-5", "3-99999999999999999999"})
        expectRefusal(fmt::format("[[tolerance]]\nulps = 1\nregion = 'a.c:{}'", range), ":3:10", "FIRST-LAST");
    expectRefusal("[[waiver]]\nat = 'solver::()'\nreason = 'known'", ":2:6", "a name is missing");
    expectRefusal("record = 'golden'", ":1:1", "not a key");
    expectRefusal("format = 2\nnovelty = 1", "", "only 'format = 1'");
    expectRefusal("# \xF8\xE0\xE3\n", ":1:", "utf-8");
    expectRefusal(fmt::format("{:a>5000} = 1", ""), "", "longer than 4096 bytes");
}

TEST(Where, SelectsRangesAndProcedures) {
    const SelectableLine fortran{"src/heat.f90", 31, "call relax() ! u(n - 1)", "solver::step::inner", true};
    for (const char* spelling : {"heat.f90:31-31", "*.f90:1 - 40", "STEP()", "inner()", "Solver::step()", "solver::*()",
                                 "src/heat.f90::step()", "heat.f90::solver::step()", "heat.f90:relax()", "heat.f90:-1"})
        EXPECT_TRUE(Where(spelling).selects(fortran)) << spelling;
    for (const char* spelling : {"heat.f90:32-40", "heat.f90:1-30", "cold.f90:1-40", "relax()", "other::step()",
                                 "step::solver()", "cold.f90::step()", "heat.f90:step()", "step"})
        EXPECT_FALSE(Where(spelling).selects(fortran)) << spelling;
    EXPECT_TRUE(Where("Step()").selects({"heat.c", 31, "", "Step"}));
    EXPECT_FALSE(Where("step()").selects({"heat.c", 31, "", "Step"}));
    EXPECT_FALSE(Where("*()").selects({"heat.c", 31, "", ""}));
}

TEST(Tolerances, ALineWinsOverARangeAProcedureAndAFile) {
    Policy policy;
    policy.overlay({.tolerances = {readToleranceFlag("region=a.c:7,ulps=1"), readToleranceFlag("region=a.c:5-9,ulps=2"),
                                   readToleranceFlag("region=f(),ulps=3"), readToleranceFlag("region=a.c,ulps=4")}});
    for (const auto& [line, procedure, ulps] : {std::tuple(7, "f", 1), {8, "f", 2}, {10, "f", 3}, {20, "g", 4}}) {
        const dvmh::Place place{.file = "a.c", .line = line, .procedure = procedure};
        EXPECT_EQ(policy.tolerancesFor(place, "u", dvmh::Language::C).doubles.ulps, ulps);
    }
}

TEST(Tolerances, TheMostSpecificRuleOfALayerWins) {
    Policy policy;
    policy.overlay({.tolerances = {readToleranceFlag("variable=u,ulps=1"), readToleranceFlag("region=a.c:7,ulps=2"),
                                   readToleranceFlag("region=a.c,ulps=3"), readToleranceFlag("type=double,ulps=4"),
                                   readToleranceFlag("ulps=5")}});
    const auto of = [&](const char* file, int line, const char* name, dvmh::Language language = dvmh::Language::C) {
        return policy.tolerancesFor({.file = file, .line = line}, name, language);
    };
    EXPECT_EQ(of("a.c", 7, "u").doubles.ulps, 1);
    EXPECT_EQ(of("a.c", 7, "U", dvmh::Language::Fortran).doubles.ulps, 1);
    EXPECT_EQ(of("a.c", 7, "U").doubles.ulps, 2);
    EXPECT_EQ(of("src/a.c", 8, "v").doubles.ulps, 3);
    EXPECT_EQ(of("data.c", 7, "v").doubles.ulps, 4);
    EXPECT_EQ(of("data.c", 7, "v").floats.ulps, 5);
}

TEST(Tolerances, EachEnvironmentVariableAppliesToItsOwnType) {
    const Settings settings = readSettings({{"DVMH_COMPARE_FLOATS_EPS", "0.5"},
                                            {"DVMH_COMPARE_DOUBLES_EPS", "2.5e-1"},
                                            {"DVMH_COMPARE_LONGDOUBLES_EPS", "0"},
                                            {"DVMH_POLICY", "none"}});
    const Tolerances tolerances = loadPolicy(settings).tolerancesFor({.file = "a.c"}, "u", dvmh::Language::C);
    EXPECT_EQ(tolerances.floats, Tolerance::classic(0.5));
    EXPECT_EQ(tolerances.doubles, Tolerance::classic(0.25));
    EXPECT_EQ(tolerances.longDoubles, Tolerance());
}

TEST(Tolerances, UlpsAreStepsBetweenNeighbouringReals) {
    const dvmh::Type type{.kind = dvmh::TypeKind::Real, .size = sizeof(float)};
    for (const float host : {1.0F, -3.5e30F, 0.0F, -1e-45F}) {
        float device = host;
        for (int steps = 1; steps <= 4; ++steps) {
            device = std::nextafter(device, HUGE_VALF);
            EXPECT_EQ(agree({&type, 0, 0}, addressOf(&host), addressOf(&device), {.floats = {.ulps = 3}}), steps <= 3)
                << host << " and " << steps;
        }
    }
}

template <class Real>
Gap gapOf(Real host, Real device) {
    return gapBetween({.kind = dvmh::TypeKind::Real, .size = sizeof(Real)}, addressOf(&host), addressOf(&device));
}

template <class Real>
void expectStepsAreCounted() {
    using Limits = std::numeric_limits<Real>;
    for (const Real host : {std::nextafter(Real{2}, Real{0}), Real{-1}, -2 * Limits::denorm_min(), -Limits::min()}) {
        Real device = host;
        for (int steps = 1; steps <= 5; ++steps) {
            device = std::nextafter(device, Limits::infinity());
            EXPECT_EQ(gapOf(host, device).ulps, steps) << host;
        }
    }
    EXPECT_EQ(gapOf(Real{0}, -Real{0}).ulps, 0);
    EXPECT_EQ(gapOf(Limits::max(), Limits::infinity()).ulps, HUGE_VAL);
}

TEST(Gaps, CountUlpsAcrossPowersOfTwoAndZero) {
    expectStepsAreCounted<float>();
    expectStepsAreCounted<double>();
    expectStepsAreCounted<long double>();
}

TEST(Gaps, GiveTheSmallestToleranceThatPasses) {
    EXPECT_DOUBLE_EQ(gapOf(0.5, 0.75).tolerance, 0.25);
    EXPECT_DOUBLE_EQ(gapOf(8.0, 10.0).tolerance, 0.25);
    EXPECT_DOUBLE_EQ(gapOf(0.0, 27.0).tolerance, 3);
}

TEST(Sampling, TakesBothOddAndEvenExecutionsAtGrowingIntervals) {
    std::vector<long> taken;
    for (long execution = 1; execution <= 2000; ++execution)
        if (isSampled(execution))
            taken.push_back(execution);
    EXPECT_THAT(taken, ElementsAre(1, 2, 3, 4, 9, 18, 37, 74, 149, 298, 597, 1194));
}

TEST(GoldenRegions, AreMatchedOnlyIfTheMatchIsUnambiguous) {
    const golden::Region relax{.file = "a.c", .directive = "region", .variables = "u,v"};
    const golden::Region copy{.file = "a.c", .directive = "region", .variables = "v,w"};
    const golden::Region edited{.file = "src/a.c", .directive = "regionin(u)", .variables = "u,v"};
    const golden::Region added{.file = "a.c", .directive = "region", .variables = "z"};
    EXPECT_EQ(golden::counterpartOf(0, {copy, relax}, {relax, copy}), 1U);
    EXPECT_EQ(golden::counterpartOf(1, {added, edited, copy}, {relax, copy}), 0U);
    EXPECT_EQ(golden::counterpartOf(0, {added, edited, copy}, {relax, copy}), std::nullopt);
    EXPECT_EQ(golden::counterpartOf(0, {relax, relax}, {relax}), std::nullopt);
}

} // namespace
} // namespace dvm::test
