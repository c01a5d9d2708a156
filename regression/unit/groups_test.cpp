// Findings in groups: their order, what is counted, and the length of the text.
#include "compare/report/grouped_text.h"
#include "compare/report/json.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace dvm {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Finding staleRead(const std::string& variable, int line, const std::string& storage = "", int rank = 0) {
    return {.cause = Cause::StaleOnHost,
            .variable = variable,
            .file = "heat.c",
            .line = line,
            .message = "the CPU reads " + variable,
            .ranks = {rank},
            .execution = 1,
            .indices = Indices{.count = 1, .boxes = {{{rank, rank, 1}}}},
            .storage = storage};
}

Report reportWith(std::vector<Finding> findings, int processes = 1) {
    return {
        .device = "emulated", .processes = processes, .ranks = {0}, .findings = std::move(findings), .finished = true};
}

/// The lines of each array's faults.
std::vector<std::vector<int>> linesByArray(const std::vector<Finding>& findings) {
    std::vector<std::vector<int>> lines;
    for (const KindGroup& kind : groupFindings(findings))
        for (const ArrayGroup& array : kind.arrays) {
            lines.emplace_back();
            for (const DistinctFault& fault : array.faults)
                lines.back().push_back(fault.first().line);
        }
    return lines;
}

TEST(Groups, TheLikeliestRootComesFirst) {
    std::vector<Finding> findings;
    const auto add = [&](Cause cause, Severity severity, long moment) {
        Finding& finding = findings.emplace_back(staleRead("u", static_cast<int>(findings.size()) + 1));
        std::tie(finding.cause, finding.severity, finding.moment) = std::tie(cause, severity, moment);
    };
    add(Cause::StaleOnDevice, Severity::Warning, 1);
    add(Cause::Mismatch, Severity::Error, 2);
    add(Cause::StaleOnHost, Severity::Error, 9);
    add(Cause::Dependence, Severity::Error, 5);
    add(Cause::StaleOnHost, Severity::Error, 3);
    EXPECT_THAT(linesByArray(findings), ElementsAre(ElementsAre(5, 3), ElementsAre(4), ElementsAre(2), ElementsAre(1)));
}

TEST(Groups, FollowStorageWhereItIsKnownAndNamesElsewhere) {
    EXPECT_THAT(linesByArray({staleRead("u", 1, "A"), staleRead("u", 2, "B"), staleRead("field", 3, "A"),
                              staleRead("t", 4), staleRead("t", 5), staleRead("A", 6)}),
                ElementsAre(ElementsAre(1, 3), ElementsAre(2), ElementsAre(4, 5), ElementsAre(6)));
    // The second process first saw the array at another line.
    EXPECT_THAT(linesByArray({staleRead("u", 1, "A"), staleRead("v", 2, "A"), staleRead("w", 3, "C", 1),
                              staleRead("v", 2, "C", 1)}),
                ElementsAre(ElementsAre(1, 2, 3)));
}

TEST(GroupedText, OneFaultOnManyProcessesIsOneEntry) {
    std::vector<Finding> findings;
    for (int rank = 0; rank < 8; ++rank)
        findings.push_back(staleRead("u", 7, "A", rank));
    const Report report = reportWith(findings, 8);
    EXPECT_THAT(describeReport(report, Extent::Brief),
                AllOf(testing::StartsWith("heat.c:7: error: missing-get-actual: the CPU reads u\n"
                                          "      | on rank 0, 1 element is stale: u[0]\n"
                                          "      | on rank 1, 1 element is stale: u[1]\n"
                                          "      | on ranks 2-7, other elements\n"
                                          "      | first seen in execution 1, 8 times in all, on ranks 0-7\n"
                                          "dvm cmph: fail: 1 error, 0 warnings\n"),
                      HasSubstr("--full")));
    EXPECT_THAT(describeReport(report, Extent::Full),
                AllOf(HasSubstr("on rank 7, 1 element is stale: u[7]\n"), Not(HasSubstr("--full"))));
}

TEST(GroupedText, HundredsOfFindingsStayShortAndHideNoKind) {
    Report report = reportWith({});
    for (int number = 0; number < 600; ++number) {
        const std::string name = fmt::format("a{}", number % 60);
        report.findings.push_back(staleRead(name, number + 1, name));
        report.regions.push_back({.file = "heat.c", .line = number + 1, .procedure = fmt::format("f{}", number / 50)});
    }
    report.regions[0].executions = report.regions[0].compared = 1;
    report.findings.back().cause = Cause::Dependence;
    const std::string brief = describeReport(report, Extent::Brief);
    EXPECT_LE(std::ranges::count(brief, '\n'), 70);
    EXPECT_THAT(brief, AllOf(HasSubstr("heat.c:600: error: dependence"), HasSubstr("fail: 600 errors"),
                             HasSubstr("the same array has 9 more such faults, among them:\nheat.c:61: error: "),
                             HasSubstr("\nand 499 more missing-get-actual errors, in a10, a11, "),
                             HasSubstr("  599 missing-get-actual errors, in a0, a1, "),
                             HasSubstr("  never ran: 599 regions, in f0, f1, "),
                             HasSubstr("  start with heat.c:1: missing-get-actual of a0\n")));
    const std::string full = describeReport(report, Extent::Full);
    for (const Finding& finding : report.findings)
        EXPECT_THAT(full, HasSubstr(headline(finding) + "\n      | 1 element"));
    EXPECT_EQ(describeReport(fromJson(toJson(report)), Extent::Brief), brief);
}

} // namespace
} // namespace dvm
