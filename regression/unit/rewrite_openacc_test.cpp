// How `dvm fix` edits a source that has OpenACC's directives.
#include "compare/report/json.h"
#include "compare/tools/fixing/directive_text.h"
#include "compare/tools/fixing/rewrite.h"

#include <gmock/gmock.h>

namespace dvm {
namespace {

using namespace remedy;
using dvmh::Direction;
using dvmh::Operation;

Remedy at(int line, Action action, Position position = Position::InDirective, Anchor::End end = {}) {
    return {std::move(action), {.line = line, .end = end}, position};
}

std::string inC(std::string_view source, const Remedies& remedies) {
    return rewrite(source, "a.c", dvmh::Dialect::OpenAcc, dvmh::Language::C, remedies);
}

std::string inFortran(std::string_view source, const Remedies& remedies) {
    return rewrite(source, "a.f90", dvmh::Dialect::OpenAcc, dvmh::Language::Fortran, remedies);
}

TEST(RewriteOpenAcc, GivesEachReductionItsOwnClause) {
    EXPECT_EQ(inC("#pragma acc parallel loop reduction(max:m)\n", {at(1, Reduce{"s", Operation::Sum})}),
              "#pragma acc parallel loop reduction(max:m) reduction(+:s)\n");
    const Remedies toMax = {at(1, Reduce{.variable = "s", .operation = Operation::Max, .replaces = true})};
    EXPECT_EQ(inFortran("!$acc loop gang vector reduction(+:s, t)\n", toMax),
              "!$acc loop gang vector reduction(+:t) reduction(max:s)\n");
    EXPECT_EQ(inFortran("!$ACC LOOP REDUCTION(+:S) GANG\n", toMax), "!$ACC LOOP REDUCTION(MAX:S) GANG\n");
}

TEST(RewriteOpenAcc, MovesASectionToAnotherClause) {
    const CopyWithMapping send{"s.p", Direction::MapOnly, Direction::MapTo};
    const CopyWithMapping fetch{"s.p", Direction::MapOnly, Direction::MapFrom};
    EXPECT_EQ(inC("#pragma acc enter data pcreate(s.p[0:n], q[:m]) copyin(a)\n", {at(1, send)}),
              "#pragma acc enter data pcreate(q[:m]) copyin(a, s.p[0:n])\n");
    EXPECT_EQ(inC("#pragma acc data create(s.p[0:n])\n", {at(1, send), at(1, fetch)}),
              "#pragma acc data copy(s.p[0:n])\n");
    EXPECT_THROW(inC("#pragma acc data create(q)\n", {at(1, send)}), Unfixable);
}

TEST(RewriteOpenAcc, KeepsTheValueOfAPrivateVariable) {
    EXPECT_EQ(inC("#pragma acc parallel loop private(t, g)\n", {at(1, InitializePrivate{"g"})}),
              "#pragma acc parallel loop private(t) firstprivate(g)\n");
    EXPECT_EQ(inC("#pragma acc loop private(g) vector\n", {at(1, InitializePrivate{"g"})}),
              "#pragma acc loop vector\n");
}

TEST(RewriteOpenAcc, RunsALoopInOrder) {
    EXPECT_EQ(inFortran("!$acc loop independent gang(4) vector private(t)\n", {at(1, RunInOrder{})}),
              "!$acc loop private(t) seq\n");
}

TEST(RewriteOpenAcc, PutsUpdatesUnderTheConstructsConditionAndInBraces) {
    const std::string source = "while (more())\n"
                               "#pragma acc parallel loop if(gpu) async\n"
                               "    for (int i = 0; i < n; i++)\n"
                               "        u[i]++;\n";
    const Section whole{.variable = "u", .text = "u[0:n]", .mayBeAbsent = true};
    EXPECT_EQ(inC(source, {at(2, UpdateHost{whole}, Position::AfterRegion, {4, 15}),
                           at(2, AwaitQueues{}, Position::AfterRegion, {4, 15})}),
              "while (more()) {\n"
              "#pragma acc parallel loop if(gpu) async\n"
              "    for (int i = 0; i < n; i++)\n"
              "        u[i]++;\n"
              "#pragma acc wait if(gpu)\n"
              "#pragma acc update self(u[0:n]) if_present if(gpu)\n"
              "}\n");
}

TEST(RewriteOpenAcc, FindsTheEndOfACombinedConstruct) {
    const std::string loop = "!$acc parallel loop\ndo i = 1, n\n  u(i) = 0\nend do\n";
    const Remedies fetch = {at(1, UpdateHost{{"u"}}, Position::AfterRegion, {4, 0})};
    EXPECT_EQ(inFortran(loop + "!$acc end data\n", fetch), loop + "!$acc update self(u)\n!$acc end data\n");
    EXPECT_EQ(inFortran(loop + "! done\n!$acc end parallel loop\nx = 1\n", fetch),
              loop + "! done\n!$acc end parallel loop\n!$acc update self(u)\nx = 1\n");
}

TEST(RewriteOpenAcc, WaitsBeforeTheOutermostStatementWithoutBraces) {
    const std::string branches = "for (i = 0; i < n; i++)\n  if (i) {\n    f();\n  } else\n    s += g(u[i],\n 1);\n";
    EXPECT_EQ(inC("x = 0;\n" + branches, {at(7, AwaitQueues{}, Position::BeforeLine)}),
              "x = 0;\n#pragma acc wait\n" + branches);
    EXPECT_THROW(inC("do {\n f();\n}\nwhile (u[0]);\n", {at(4, AwaitQueues{}, Position::BeforeLine)}), Unfixable);
    EXPECT_EQ(inFortran("!$acc wait(1)\ncall send(a, &\n  u)\n", {at(3, AwaitQueues{}, Position::BeforeLine)}),
              "!$acc wait(1)\n!$acc wait\ncall send(a, &\n  u)\n");
}

TEST(RewriteOpenAcc, WaitsAtTheEndOfADataConstruct) {
    const auto waitAt = [](Anchor::End end) { return Remedies{at(1, AwaitQueues{}, Position::AtRegionEnd, end)}; };
    EXPECT_EQ(inC("#pragma acc data copy(u)\n{\n  f();\n}\n", waitAt({4, 1})),
              "#pragma acc data copy(u)\n{\n  f();\n#pragma acc wait\n}\n");
    EXPECT_EQ(inC("#pragma acc data copy(u)\nwhile (g())\n  f();\n", waitAt({3, 6})),
              "#pragma acc data copy(u)\n  {\nwhile (g())\n  f();\n#pragma acc wait\n  }\n");
    EXPECT_EQ(inFortran("!$acc data copy(u)\ncall f\n!$acc end data\n", waitAt({3, 0})),
              "!$acc data copy(u)\ncall f\n!$acc wait\n!$acc end data\n");
}

TEST(RewriteOpenAcc, MakesOnlyAStatementOfItsOwnAtomic) {
    const Remedies atomic = {at(2, MakeAtomic{"h"}, Position::BeforeLine)};
    EXPECT_EQ(inC("if (k)\n  h[k]++;\n", atomic), "if (k)\n  #pragma acc atomic update\n  h[k]++;\n");
    EXPECT_THROW(inC("k = b[i];\nif (k) h[k]++;\n", atomic), Unfixable);
    EXPECT_THROW(inC("k = b[i];\nt = 1; h[k]++;\n", atomic), Unfixable);
    EXPECT_THROW(inFortran("!$acc loop\nif (k > 0) h(k) = h(k) + 1\n", atomic), Unfixable);
}

TEST(RewriteOpenAcc, ReadsItsRemediesBackFromAReport) {
    const Remedies remedies = {at(1, AwaitQueues{"2"}, Position::AtRegionEnd, {3, 1}),
                               at(1, UpdateDevice{{"u", {}, "u[0:n]", true}}, Position::BeforeDirective),
                               at(1, CopyWithMapping{"u", Direction::Unmap, Direction::MapFrom}),
                               at(2, MakeAtomic{"h"}, Position::BeforeLine),
                               at(1, RunInOrder{}),
                               at(1, InitializePrivate{"g"})};
    Report report;
    report.findings.push_back({.cause = Cause::StaleOnHost, .remedies = remedies, .dialect = dvmh::Dialect::OpenAcc});
    const Finding read = fromJson(toJson(report)).findings.at(0);
    EXPECT_EQ(kindOf(read), "missing-update-self");
    EXPECT_EQ(read.remedies, remedies);
}

} // namespace
} // namespace dvm
