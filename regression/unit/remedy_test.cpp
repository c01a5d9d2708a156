// The remedies of findings: how they are spelled, saved, read from old reports and joined.
#include "compare/report/json.h"
#include "compare/report/speller.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

namespace dvm {
namespace {

using namespace remedy;
using dvmh::Language;
using dvmh::Operation;
using testing::HasSubstr;
using testing::ThrowsMessage;
using enum Subscript::Kind;

const Anchor anchor = {"heat.c", 7, "/project/heat.c", "0123456789abcdef"};

Remedy at(Action action, Position position = Position::InDirective) {
    return {std::move(action), anchor, position};
}

/// An edit as reports of format 1 hold it.
std::string edit(std::string_view action, std::string_view name, std::string_view operand) {
    return fmt::format(R"({{"action": "{}", "name": "{}", "operand": "{}", "file": "heat.c", "line": 7, )"
                       R"("path": "/project/heat.c", "digest": "0123456789abcdef"}})",
                       action, name, operand);
}

Finding readOldFinding(Language language, const std::vector<std::string>& edits) {
    return fromJson(fmt::format(R"({{"format": 1, "device": "", "processes": 1, "regions": [], "findings": [{{
        "kind": "mismatch", "severity": "error", "variable": "u", "file": "heat.c", "line": 7, "ranks": [0],
        "execution": 1, "occurrences": 1, "message": "", "language": "{}", "fix": [{}]}}]}})",
                                language == Language::C ? "c" : "fortran", fmt::join(edits, ", ")))
        .findings.at(0);
}

struct Example {
    Language language;
    Remedies remedies;
    std::vector<std::string> edits; ///< As version 0.1 wrote them.
    std::string advice;
};

std::vector<Example> examples() {
    const Language c = Language::C;
    const Language fortran = Language::Fortran;
    const Position before = Position::BeforeDirective;
    return {
        {c,
         {at(UpdateHost{{"g->u"}}, Position::AfterRegion), at(UpdateDevice{{"g->u"}}, before)},
         {edit("add-after", "get_actual", "g->u"), edit("add-before", "actual", "g->u")},
         "after the region at line 7 add  #pragma dvm get_actual(g->u)  and before line 7 add  #pragma dvm "
         "actual(g->u)"},
        {c,
         {at(UpdateDevice{{"u", {{First}, {All}}}}, before), at(UpdateDevice{{"u", {{All}, {Last}}}}, before)},
         {edit("add-before", "actual", "u[0][]"),
          edit("add-before", "actual", "u[][sizeof u[0] / sizeof u[0][0] - 1]")},
         "before line 7 add  #pragma dvm actual(u[0][], u[][sizeof u[0] / sizeof u[0][0] - 1])"},
        {fortran,
         {at(UpdateDevice{{"g%u", {{First}, {All}, {Last}}}}, Position::BeforeLine)},
         {edit("add-line", "actual", "g%u(lbound(g%u,1),:,ubound(g%u,3))")},
         "before line 7 add  !DVM$ actual(g%u(lbound(g%u,1),:,ubound(g%u,3)))"},
        {c,
         {at(CopyRemote{{"a", {{Expression, "0"}, {Expression, "k[j]"}}}}, Position::BeforeLine)},
         {edit("add-before", "remote_access", "a[0][k[j]]")},
         "before line 7 add  #pragma dvm remote_access(a[0][k[j]])"},
        {fortran,
         {at(CopyRemote{{"a", {{Expression, "n"}, {All}}}}), at(CopyRemote{{"a", {{Expression, "1"}, {All}}}})},
         {edit("add", "remote_access", "a(n,:)"), edit("add", "remote_access", "a(1,:)")},
         "add REMOTE_ACCESS(a(n,:), a(1,:))"},
        {c,
         {at(SendWhole{"u"})},
         {edit("remove", "in", "u"), edit("add", "in", "u")},
         "list u in the region as  in(u)"},
        {c,
         {at(SendWhole{"u", SendWhole::Use::Scratch})},
         {edit("remove", "in", "u"), edit("remove", "out", "u"), edit("remove", "inout", "u"),
          edit("remove", "local", "u"), edit("remove", "inlocal", "u"), edit("add", "inlocal", "u")},
         "list u in the region as  inlocal(u)"},
        {fortran, {at(Privatize{"t"})}, {edit("add", "private", "t")}, "add PRIVATE(t)"},
        {fortran,
         {at(Reduce{"odd", Operation::Xor})},
         {edit("add", "reduction", "NEQV(odd)")},
         "add REDUCTION(NEQV(odd))"},
        {fortran,
         {at(Reduce{"top", Operation::Max, "at", "size(at)", true})},
         {edit("remove", "reduction", "top"), edit("add", "reduction", "MAXLOC(top, at, size(at))")},
         "make it REDUCTION(MAXLOC(top, at, size(at)))"},
        {c,
         {at(OrderIterations{.variable = "u", .lengths = {{12, 0}, {0, 1}}, .writesNeighbours = true})},
         {edit("remove", "across", "u"), edit("add", "across", "out: u[12:0][0:1]")},
         "add across(out: u[12:0][0:1])"},
        {c,
         {at(OrderIterations{
             .variable = "u", .lengths = {{0, 0}, {1, 1}}, .walks = {{}, {"j", true}}, .indices = {"i", "j"}})},
         {edit("remove", "tie", "u"), edit("add", "tie", "u[][-j]"), edit("add", "across", "u[0:0][1:1]"),
          edit("replace", "parallel", "[i][j]")},
         "add tie(u[][-j]) across(u[0:0][1:1]), and write parallel([i][j])"},
        {fortran,
         {at(OrderIterations{
             .variable = "u", .lengths = {{1, 0}, {0, 0}}, .walks = {{"i"}, {}}, .indices = {"j", "i"}})},
         {edit("remove", "tie", "u"), edit("add", "tie", "u(i,*)"), edit("add", "across", "u(1:0,0:0)"),
          edit("replace", "parallel", "j,i")},
         "add TIE(u(i,*)), ACROSS(u(1:0,0:0)), and write PARALLEL(j,i)"},
        {fortran,
         {at(RenewShadows{"u", true})},
         {edit("remove", "shadow_renew", "u"), edit("add", "shadow_renew", "u(CORNER)")},
         "add SHADOW_RENEW(u(CORNER))"},
    };
}

TEST(Remedies, AreSpelledAsAdvice) {
    for (const Example& example : examples())
        EXPECT_EQ(adviceOf({.language = example.language, .file = "heat.c", .remedies = example.remedies}),
                  example.advice);
}

TEST(Remedies, AreReadFromTheEditsOfAnOldReport) {
    for (const Example& example : examples())
        EXPECT_EQ(readOldFinding(example.language, example.edits).remedies, example.remedies) << example.advice;
}

TEST(Remedies, SurviveJsonWithWhatTheirEditsDoNotShow) {
    std::vector<Example> all = examples();
    all.push_back(
        {Language::C, {at(SendWhole{"u", SendWhole::Use::Update, true}), at(Reduce{"m", Operation::Min, "at", "2"})}});
    for (const Example& example : all) {
        const Report report{.findings = {{.language = example.language, .remedies = example.remedies}}};
        const Finding read = fromJson(toJson(report)).findings.at(0);
        EXPECT_EQ(read.remedies, example.remedies) << example.advice;
        EXPECT_EQ(read.advice, "");
    }
}

TEST(Remedies, AnEditThatBelongsToNoneIsRefused) {
    for (const std::string& stray : {edit("add", "cuda_block", "8"), edit("remove", "private", "t"),
                                     edit("add", "tie", "u[i]"), edit("add", "across", "u[n:0]"),
                                     edit("add", "reduction", "mean(s)"), edit("add-after", "remote_access", "a[0]")})
        EXPECT_THAT([&] { readOldFinding(Language::C, {stray}); },
                    ThrowsMessage<std::runtime_error>(HasSubstr("no known fix")))
            << stray;
}

TEST(Remedies, OfOneVariableAreJoinedAsValues) {
    EXPECT_EQ(reconcile({at(RenewShadows{"u"}), at(RenewShadows{"v"}), at(RenewShadows{"u", true})}),
              (Remedies{at(RenewShadows{"u", true}), at(RenewShadows{"v"})}));
    EXPECT_EQ(reconcile({at(OrderIterations{"u", {{9, 2}}}), at(OrderIterations{"u", {{10, 1}}, true})}),
              Remedies{at(OrderIterations{"u", {{10, 2}}, true})});
    EXPECT_EQ(reconcile({at(Reduce{"m", Operation::Max}), at(Reduce{"m", Operation::Max, "at", "1"})}),
              Remedies{at(Reduce{"m", Operation::Max, "at", "1"})});
}

TEST(Remedies, AtDifferentPlacesStayApart) {
    Remedies remedies = {at(UpdateHost{{"u"}}, Position::AfterRegion), at(UpdateHost{{"u"}}, Position::BeforeLine),
                         at(UpdateDevice{{"u"}}, Position::BeforeLine), at(UpdateHost{{"u"}}, Position::AfterRegion)};
    remedies.back().anchor.line = 9;
    EXPECT_EQ(reconcile(remedies), remedies);
}

TEST(Speller, GivesEachCauseAKindOfItsOwn) {
    for (const Cause cause : allCauses)
        EXPECT_EQ(causeOfKind(dvmhSpeller().kindOf(cause)), cause);
    EXPECT_EQ(causeOfKind("missing-copyout"), Cause::LostDeviceWrite);
    EXPECT_EQ(causeOfKind("missing-link"), std::nullopt);
}

} // namespace
} // namespace dvm
