// Findings and reports: their text, exit status, merging and JSON.
#include "cli/system/files.h"
#include "compare/report/journal.h"
#include "compare/report/json.h"
#include "compare/report/merge.h"
#include "compare/report/notation.h"
#include "compare/report/text.h"
#include "compare/report/verdict.h"
#include "core-runtime/process/fault.h"

#include <gmock/gmock.h>

namespace dvm {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

Remedy sendRow(const std::string& row) {
    return {remedy::UpdateDevice{{"u", {{remedy::Subscript::Kind::Expression, row}, {}}}},
            {"heat.c", 31},
            remedy::Position::BeforeDirective};
}

Finding lostActual(int rank = 0) {
    return {.cause = Cause::StaleOnDevice,
            .variable = "u",
            .file = "heat.c",
            .line = 31,
            .source = "#pragma dvm region in(u) out(v)",
            .message = "the CPU changed u after the device took its copy",
            .ranks = {rank},
            .execution = 2,
            .occurrences = 19,
            .indices = Indices{.count = 128, .boxes = {{{0, 63, 63}, {0, 63, 1}}}, .outOf = 4096},
            .details = {"first: u[0][0] is 1.5 on the CPU, 0.25 on the device"},
            .remedies = {sendRow("0"), sendRow("63")}};
}

Report cleanRun(int rank = 0, int processes = 1) {
    return {.device = "emulated",
            .processes = processes,
            .ranks = {rank},
            .regions = {{.file = "heat.c", .line = 31, .executions = 20, .compared = 20, .checked = 3}},
            .finished = true,
            .programStatus = 0,
            .gathered = true};
}

Report faultyRun(int rank = 0, int processes = 1) {
    Report report = cleanRun(rank, processes);
    report.findings = {lostActual(rank)};
    return report;
}

TEST(FindingText, ReadsLikeACompilersMessage) {
    EXPECT_EQ(describe(lostActual(), 1, true),
              "heat.c:31: error: missing-actual: the CPU changed u after the device took its copy\n"
              "   31 | #pragma dvm region in(u) out(v)\n"
              "      | 128 of 4096 elements differ: u[0][0:63], u[63][0:63]\n"
              "      | first: u[0][0] is 1.5 on the CPU, 0.25 on the device\n"
              "      | first seen in execution 2, 19 times in all\n"
              "      | fix: before line 31 add  #pragma dvm actual(u[0][], u[63][])\n");
}

TEST(FindingText, NamesRanksAndOmitsCountsThatAreNotFinal) {
    Finding finding = lostActual();
    finding.ranks = {0, 1, 2, 7};
    EXPECT_THAT(describe(finding, 8, false), HasSubstr("first seen in execution 2, on ranks 0-2, 7\n"));
}

TEST(FindingText, SaysWhenTheBoxesAreOnlyACover) {
    Finding finding = lostActual();
    finding.indices = Indices{.count = 70, .exact = false, .boxes = {{{3, 900, 1}}}};
    EXPECT_THAT(describe(finding, 1, true), HasSubstr("70 elements differ, all within u[3:900]\n"));
}

TEST(FindingText, FileNamesAreNeitherFormatStringsNorControlCodes) {
    Finding finding = lostActual();
    finding.file = "{}%s\n\x1b[2J.c";
    EXPECT_THAT(headline(finding), StartsWith("{}%s??[2J.c:31: error"));
}

TEST(Notation, FollowsTheSourceLanguage) {
    const std::vector<StridedBox> boxes = {{{1, 1, 1}, {2, 64, 1}, {-2, 8, 2}}};
    EXPECT_EQ(spellBoxes("p", boxes, dvmh::Language::C), "p[1][2:64][-2:8:2]");
    EXPECT_EQ(spellBoxes("p", boxes, dvmh::Language::Fortran), "p(1,2:64,-2:8:2)");
}

TEST(Notation, CountsTheBoxesThatItLeavesOut) {
    const std::vector<StridedBox> boxes(11, {{0, 9, 9}});
    EXPECT_THAT(spellBoxes("a", boxes, dvmh::Language::C), testing::EndsWith("a[0:9:9], and 3 more sections"));
}

TEST(Summary, SaysWhatWasComparedAndWhatWasNot) {
    Report report = cleanRun();
    report.regions.push_back({.file = "io.c", .line = 7, .executions = 2, .reason = "it calls printf"});
    report.regions.push_back({.file = "io.c", .line = 40});
    EXPECT_THAT(summarize(report), AllOf(StartsWith("dvm cmph: pass: 0 errors, 0 warnings\n"),
                                         HasSubstr("compared 20 of 22 region executions on the emulated device\n"),
                                         HasSubstr("not compared: io.c:7, 2 of 2 executions: it calls printf\n"),
                                         HasSubstr("never ran: io.c:40\n"), HasSubstr("in 3 of 20")));
}

int statusAfter(Report report, const std::function<void(Report&)>& change) {
    change(report);
    return exitStatusOf(report);
}

TEST(ExitStatus, IsZeroOnlyForACompleteComparisonWithoutErrors) {
    EXPECT_EQ(exitStatusOf(cleanRun()), 0);
    EXPECT_EQ(statusAfter(faultyRun(), [](Report& r) { r.findings[0].severity = Severity::Warning; }), 0);
    EXPECT_EQ(statusAfter(cleanRun(), [](Report& r) { r.regions.clear(); }), 2);
    EXPECT_EQ(statusAfter(cleanRun(), [](Report& r) { r.regions[0].compared = 0; }), 2);
    EXPECT_EQ(statusAfter(cleanRun(), [](Report& r) { r.setupFailed = true; }), 2);
    EXPECT_EQ(exitStatusOf(merge({})), 2);
    EXPECT_EQ(statusAfter(cleanRun(), [](Report& r) { r.programStatus = 137; }), 3);
    EXPECT_EQ(statusAfter(cleanRun(), [](Report& r) { r.finished = false; }), 3);
    EXPECT_EQ(statusAfter(cleanRun(), [](Report& r) { r.failure = "out of device memory"; }), 3);
}

TEST(ExitStatus, AnErrorFailsHoweverTheProgramEnded) {
    EXPECT_EQ(exitStatusOf(faultyRun()), 1);
    EXPECT_EQ(statusAfter(faultyRun(), [](Report& r) { r.programStatus = 139; }), 1);
    EXPECT_EQ(statusAfter(faultyRun(), [](Report& r) { r.setupFailed = true; }), 1);
}

TEST(ExitStatus, MissingRanksMatterOnlyInAGatheredReport) {
    EXPECT_EQ(whyIncomplete(cleanRun(1, 4)), "only 1 of 4 processes reported");
    EXPECT_EQ(statusAfter(cleanRun(1, 4), [](Report& r) { r.gathered = false; }), 0);
}

TEST(Merge, SumsRegionsAndJoinsEqualFindings) {
    Report other = faultyRun(2, 3);
    other.findings[0].indices = Indices{.count = 1, .boxes = {{{5, 5, 1}, {5, 5, 1}}}};
    const Report whole = merge({other, faultyRun(1, 3), faultyRun(0, 3)});
    EXPECT_THAT(whole.ranks, ElementsAre(0, 1, 2));
    ASSERT_EQ(whole.regions.size(), 1U);
    EXPECT_EQ(whole.regions[0].compared, 60);
    ASSERT_EQ(whole.findings.size(), 2U);
    EXPECT_THAT(whole.findings[0].ranks, ElementsAre(0, 1));
    EXPECT_EQ(whole.findings[0].occurrences, 38);
    EXPECT_THAT(whole.findings[1].ranks, ElementsAre(2));
}

TEST(Merge, OneUndeclaredHostWriteIsOneFindingOnAllProcesses) {
    const auto runWith = [](int rank, int line, const char* writer) {
        Report run = faultyRun(rank, 3);
        run.findings[0].line = line;
        run.findings[0].writtenAt = writer;
        return run;
    };
    const Report whole = merge({runWith(0, 31, "heat.c:9"), runWith(1, 40, "heat.c:9"), runWith(2, 50, "heat.c:12")});
    ASSERT_EQ(whole.findings.size(), 2U);
    EXPECT_EQ(whole.findings[0].line, 31);
    EXPECT_THAT(whole.findings[0].ranks, ElementsAre(0, 1));
    EXPECT_EQ(whole.findings[1].line, 50);
}

TEST(Merge, OneUnfinishedProcessMakesTheRunIncomplete) {
    Report killed = cleanRun(1, 2);
    killed.finished = false;
    EXPECT_EQ(verdictOf(merge({cleanRun(0, 2), cleanRun(1, 2)})), Verdict::Pass);
    EXPECT_EQ(verdictOf(merge({cleanRun(0, 2), killed})), Verdict::Incomplete);
}

TEST(Merge, ShowsProcessesThatHadNoGpu) {
    Report onGpu = cleanRun(1, 2);
    onGpu.device = "cuda";
    const Report whole = merge({cleanRun(0, 2), onGpu});
    EXPECT_EQ(whole.device, "cuda");
    EXPECT_THAT(summarize(whole), HasSubstr("compared on the emulated device: heat.c:31: some processes have no GPU"));
}

TEST(Json, KeepsAllThatTheTextShows) {
    Report report = faultyRun();
    report.findings.push_back({.cause = Cause::Rounding,
                               .severity = Severity::Warning,
                               .language = dvmh::Language::Fortran,
                               .file = "\"тепло\"\\.f90",
                               .roundingCause = RoundingCause::Fma});
    const Report read = fromJson(toJson(report));
    EXPECT_EQ(toJson(read), toJson(report));
    EXPECT_EQ(summarize(read), summarize(report));
    EXPECT_EQ(describe(read.findings.at(0), 1, true), describe(report.findings[0], 1, true));
    EXPECT_EQ(read.findings.at(1).file, report.findings[1].file);
}

TEST(Json, ReplacesBytesThatAreNotUtf8) {
    Report report = faultyRun();
    report.findings[0].source = "// \xf2\xe5 x";
    EXPECT_EQ(fromJson(toJson(report)).findings.at(0).source, "// \uFFFD\uFFFD x");
}

TEST(Json, RefusesTextThatIsNotAReport) {
    const std::string good = toJson(faultyRun());
    const auto with = [&](const std::string& from, const char* to) {
        return std::string(good).replace(good.find(from), from.size(), to);
    };
    for (const std::string& text : {std::string("[]"), good.substr(0, good.size() / 2),
                                    with("\"format\": 1", "\"format\": 2"), with("missing-actual", "missing-link")})
        EXPECT_THROW(fromJson(text), std::runtime_error) << text;
}

TEST(Journal, HoldsTheLastReportOfEachProcess) {
    ScratchFolder folder;
    saveProcessReport(folder.path(), cleanRun(0, 2));
    saveProcessReport(folder.path(), cleanRun(1, 2));
    saveProcessReport(folder.path(), faultyRun(1, 2));
    const Report whole = merge(loadProcessReports(folder.path()));
    EXPECT_EQ(whole.regions.at(0).executions, 40);
    EXPECT_THAT(whole.findings.at(0).ranks, ElementsAre(1));
}

TEST(Journal, AddsTheLoggedFindingsOfAProcessThatDied) {
    ScratchFolder folder;
    Report report = faultyRun(0, 1);
    report.finished = report.gathered = false;
    saveProcessReport(folder.path(), report);
    Finding repeated = report.findings.at(0);
    repeated.occurrences = 77;
    Finding other = repeated;
    other.variable = "other";
    appendToProcessReport(folder.path(), repeated);
    appendToProcessReport(folder.path(), other);
    const std::filesystem::path log = Path(reportFilesIn(folder.path()).at(0)).replace_extension(".log");
    writeFile(log, readFile(log) + "{\"format\"");
    const std::vector<Finding> findings = loadProcessReports(folder.path()).at(0).findings;
    ASSERT_EQ(findings.size(), 2);
    EXPECT_EQ(findings[0].occurrences, 77);
    EXPECT_EQ(findings[1].variable, "other");

    saveProcessReport(folder.path(), report);
    EXPECT_EQ(loadProcessReports(folder.path()).at(0).findings.size(), 1);
}

TEST(Journal, NamesAFileThatItCannotUse) {
    ScratchFolder folder;
    writeFile(folder.path() / "3.json", "{");
    EXPECT_THAT([&] { loadProcessReports(folder.path()); }, ThrowsMessage<Fault>(HasSubstr("3.json")));
    EXPECT_THAT([&] { saveProcessReport(folder.path() / "absent/deeper", cleanRun()); },
                ThrowsMessage<Fault>(HasSubstr("absent")));
}

} // namespace
} // namespace dvm
