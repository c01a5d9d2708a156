// How `dvm fix` edits the text of directives, in C and in both forms of Fortran.
#include "compare/tools/fixing/rewrite.h"

#include <gmock/gmock.h>

namespace dvm {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using namespace remedy;
using dvmh::Operation;
using Use = SendWhole::Use;

Remedy at(int line, Action action, Position position = Position::InDirective) {
    return {std::move(action), {.line = line}, position};
}

Remedy sendBefore(int line, Section section) {
    return at(line, UpdateDevice{std::move(section)}, Position::BeforeDirective);
}

Remedy fetchAfter(int line, const std::string& variable) {
    return at(line, UpdateHost{{variable}}, Position::AfterRegion);
}

std::string inC(std::string_view source, const Remedies& remedies) {
    return rewrite(source, "a.c", dvmh::Dialect::Dvmh, dvmh::Language::C, remedies);
}

std::string inFreeForm(std::string_view source, const Remedies& remedies) {
    return rewrite(source, "a.f90", dvmh::Dialect::Dvmh, dvmh::Language::Fortran, remedies);
}

std::string inFixedForm(std::string_view source, const Remedies& remedies) {
    return rewrite(source, "a.f", dvmh::Dialect::Dvmh, dvmh::Language::Fortran, remedies);
}

Remedies asInOut(int line, const std::string& variable) {
    return {at(line, SendWhole{variable, Use::Update})};
}

Remedies roundTrip(int line) {
    return {fetchAfter(line, "u"), sendBefore(line, {"u"})};
}

std::string padded(std::string text) {
    text.resize(72, ' ');
    return text;
}

TEST(RewriteC, AddsAClauseWithTheSeparatorInUse) {
    const Remedies fix = {at(1, Privatize{"t"})};
    EXPECT_EQ(inC("#pragma dvm parallel(2)\n", fix), "#pragma dvm parallel(2) private(t)\n");
    EXPECT_EQ(inC("#pragma dvm parallel(2), reduction(sum(s)) // why\n", fix),
              "#pragma dvm parallel(2), reduction(sum(s)), private(t) // why\n");
    EXPECT_EQ(inC(" # pragma dvm parallel([i] on a[i])private (k /* inner */)", fix),
              " # pragma dvm parallel([i] on a[i])private (k, t /* inner */)");
}

TEST(RewriteC, DoesNotDuplicateAnOperand) {
    const std::string source = "#pragma dvm parallel(1) reduction(sum( s ))\n";
    EXPECT_EQ(inC(source, {at(1, Reduce{"s", Operation::Sum})}), source);
}

TEST(RewriteC, ReplacesAnOperandWhereItStands) {
    const Remedies fix = {at(2, Reduce{.variable = "s", .operation = Operation::Max, .replaces = true})};
    EXPECT_EQ(inC("#pragma dvm parallel(1) \\\n\treduction(sum(s)) \\\n\tprivate(ss)\n", fix),
              "#pragma dvm parallel(1) \\\n\treduction(max(s)) \\\n\tprivate(ss)\n");
    EXPECT_EQ(inC("\n#pragma dvm parallel(1) reduction(sum(s), maxloc(v, s2, 2))\n", fix),
              "\n#pragma dvm parallel(1) reduction(maxloc(v, s2, 2), max(s))\n");
}

TEST(RewriteC, MovesAVariableBetweenClauses) {
    EXPECT_EQ(inC("#pragma dvm region in(u, v) out(u[1:f(n, 2)][], u[0][]) local(w)\n", asInOut(1, "u")),
              "#pragma dvm region in(v) inout(u) local(w)\n");
    EXPECT_EQ(inC("#pragma dvm region in(g->u) \\\n  out(g->u[0]) \\\n  inout(v)\n", asInOut(1, "g->u")),
              "#pragma dvm region inout(v, g->u)\n");
}

TEST(RewriteC, ContinuesALineThatGrowsTooLong) {
    const std::string directive = "  #pragma dvm parallel(3) reduction(sum(residual), max(largest_change))";
    EXPECT_EQ(inC(directive + "\r\n", {at(1, Privatize{"flux"}), at(1, Privatize{"k"})}),
              directive + " \\\r\n      private(flux, k)\r\n");
}

TEST(RewriteC, NamesTheAxesAndMergesLengths) {
    const OrderIterations tied{
        .variable = "u2", .lengths = {{2, 1}, {0, 0}}, .walks = {{"i"}, {"j", true}}, .indices = {"i", "j"}};
    const OrderIterations longer{.variable = "u2", .lengths = {{12, 0}, {0, 1}}, .writesNeighbours = true};
    EXPECT_EQ(inC("#pragma dvm parallel(2)\n", {at(1, tied), at(1, longer)}),
              "#pragma dvm parallel([i][j]) tie(u2[i][-j]) across(out: u2[12:1][0:1])\n");
    EXPECT_EQ(inC("#pragma dvm parallel(2) across(out: u2[1:0][0:0])\n", {at(1, longer)}),
              "#pragma dvm parallel(2) across(out: u2[12:0][0:1])\n");
}

TEST(RewriteC, FindsTheEndOfARegionPastCommentsStringsAndBranches) {
    const std::string region = "\t#pragma dvm region\n\t{ /* } */ c = '}'; // }\n#if 0\n{ don't\n#elif A\nif (a) {\n"
                               "#else\nif (b) {\n#endif\n s = \"\\\"}\"; }\n\t} // \xEA\xEE\xED\xE5\xF6";
    EXPECT_EQ(inC("f();\n" + region + "\ng();\n", roundTrip(2)),
              "f();\n\t#pragma dvm actual(u)\n" + region + "\n\t#pragma dvm get_actual(u)\ng();\n");
}

TEST(RewriteC, TakesTheEndOfARegionFromTheCompiler) {
    const std::string region = "#pragma dvm region\n{\n  FOR_ALL(i) a[i] = 0; }\n  }";
    Remedy fetch = fetchAfter(1, "a");
    fetch.anchor.end = {4, 3};
    EXPECT_EQ(inC(region + "\n", {fetch}), region + "\n#pragma dvm get_actual(a)\n");
    for (const Anchor::End wrong : {Anchor::End{4, 2}, {4, 0}, {1, 0}, {4, 99}, {9, 1}}) {
        fetch.anchor.end = wrong;
        EXPECT_THROW(inC(region + "\n", {fetch}), Unfixable);
    }
}

TEST(RewriteC, AddsBracesAroundASingleStatementBody) {
    EXPECT_EQ(
        inC("  if (a) // rare\n#pragma dvm region\n  {\n  } else g();\n", roundTrip(2)),
        "  if (a) { // rare\n#pragma dvm actual(u)\n#pragma dvm region\n  {\n  }\n#pragma dvm get_actual(u)\n  }\n"
        "  else g();\n");
    EXPECT_EQ(inC("for (;;)\n#ifdef _DVMH\n#pragma dvm region\n#endif\n{}\n", {sendBefore(3, {"u"})}),
              "for (;;) {\n#ifdef _DVMH\n#pragma dvm actual(u)\n#pragma dvm region\n#endif\n{}\n}\n");
    EXPECT_EQ(inC("#pragma omp master\n#pragma dvm region\n{}\n", {fetchAfter(2, "u")}),
              "#pragma omp master\n{\n#pragma dvm region\n{}\n#pragma dvm get_actual(u)\n}\n");
}

TEST(RewriteC, MergesNewDirectives) {
    const std::vector<Subscript> row = {{Subscript::Kind::First}, {}};
    const std::vector<Subscript> column = {{}, {Subscript::Kind::First}};
    const Remedies faces = {sendBefore(1, {"u", row}), sendBefore(1, {"v", row}),    sendBefore(1, {"v", column}),
                            sendBefore(1, {"u"}),      sendBefore(1, {"u", column}), sendBefore(1, {"v", row})};
    EXPECT_EQ(inC("#pragma dvm get_actual(w)\n", faces),
              "#pragma dvm actual(v[0][], v[][0], u)\n#pragma dvm get_actual(w)\n");
    EXPECT_EQ(inC("#pragma dvm region\n", {at(1, SendWhole{"u", Use::Read}), at(1, SendWhole{"u", Use::Update}),
                                           at(1, SendWhole{"u", Use::Scratch})}),
              "#pragma dvm region inout(u)\n");
}

TEST(RewriteC, FetchesBeforeOtherNewDirectivesOfAStatement) {
    const Section element = {"a", {{Subscript::Kind::Expression, "n - 1"}}};
    EXPECT_EQ(inC("  x = a[n - 1];\n",
                  {at(1, CopyRemote{element}, Position::BeforeLine), at(1, UpdateHost{{"a"}}, Position::BeforeLine)}),
              "  #pragma dvm get_actual(a)\n  #pragma dvm remote_access(a[n - 1])\n  x = a[n - 1];\n");
}

TEST(RewriteC, WritesThePragmaOperatorWhereTheFileDoes) {
    Remedies fix = roundTrip(1);
    fix.push_back(at(1, Privatize{"t"}));
    EXPECT_EQ(inC("f(); _Pragma(\"dvm region\") { _Pragma(\"dvm parallel(1)\") for (;;); }\n", fix),
              "f(); _Pragma(\"dvm actual(u)\") _Pragma(\"dvm region\") { _Pragma(\"dvm parallel(1) private(t)\") "
              "for (;;); }\n_Pragma(\"dvm get_actual(u)\")\n");
}

TEST(RewriteC, AddsDirectivesAroundAMacroButDoesNotEditIt) {
    const std::string source = ";\n  REGION(in(u))\n  {}\n";
    EXPECT_EQ(inC(source, roundTrip(2)),
              ";\n  #pragma dvm actual(u)\n  REGION(in(u))\n  {}\n  #pragma dvm get_actual(u)\n");
    EXPECT_THAT([&] { inC(source, asInOut(2, "u")); }, ThrowsMessage<Unfixable>(HasSubstr("macro")));
    EXPECT_THAT([] { inC("#pragma dvm region CLAUSES\n", asInOut(1, "u")); },
                ThrowsMessage<Unfixable>(HasSubstr("CLAUSES")));
    EXPECT_THAT([] { inC("BEGIN_REGION\nx = 1;\nEND_REGION\n", roundTrip(1)); },
                ThrowsMessage<Unfixable>(HasSubstr("macro")));
}

TEST(RewriteC, RefusesALineWithoutTheDirective) {
    for (const int line : {0, 1, 2, 3, 9})
        EXPECT_THROW(inC("x = 1;\n// #pragma dvm parallel(1)\n#pragma dvm region\n", {at(line, Privatize{"t"})}),
                     Unfixable);
}

TEST(RewriteFreeForm, FollowsTheLetterCase) {
    const Remedies fix = {at(2, Reduce{"total", Operation::Sum})};
    EXPECT_EQ(inFreeForm("Total = sum(a)\n  !DVM$ PARALLEL (j,i) ! rows\n", fix),
              "Total = sum(a)\n  !DVM$ PARALLEL (j,i), REDUCTION(SUM(Total)) ! rows\n");
    EXPECT_EQ(inFreeForm("total = 0\n!dvm$ parallel (i) on a(i), Reduction (max(e))\n", fix),
              "total = 0\n!dvm$ parallel (i) on a(i), Reduction (max(e), sum(total))\n");
}

TEST(RewriteFreeForm, EditsAContinuedDirective) {
    EXPECT_EQ(inFreeForm("!DVM$ REGION IN(a, U), & ! inputs\n! a remark\n!DVM$&  OUT(u(2:n,:))\n", asInOut(3, "u")),
              "!DVM$ REGION IN(a), & ! inputs\n! a remark\n!DVM$&  INOUT(U)\n");
    EXPECT_EQ(inFreeForm("!DVM$ REGION IN(u), &\n!DVM$  INOUT(v), &\n!DVM$  OUT(u(1))\n", asInOut(1, "u")),
              "!DVM$ REGION INOUT(v, u)\n");
}

TEST(RewriteFreeForm, ContinuesALineThatGrowsTooLong) {
    const std::string directive = "    !DVM$ PARALLEL (k, j, i), REDUCTION(SUM(residual), MAX(largest_change))";
    EXPECT_EQ(inFreeForm(directive + "\nflux = 0\n", {at(1, Privatize{"flux"})}),
              directive + ", &\n    !DVM$&    PRIVATE(flux)\nflux = 0\n");
}

TEST(RewriteFreeForm, AddsDirectivesAroundARegion) {
    EXPECT_EQ(inFreeForm(" !dvm$ region\r\n !dvm$ parallel (i)\r\n !dvm$ end  Region ! done", roundTrip(1)),
              " !dvm$ actual(u)\r\n !dvm$ region\r\n !dvm$ parallel (i)\r\n !dvm$ end  Region ! done\r\n"
              " !dvm$ get_actual(u)");
    EXPECT_THROW(inFreeForm("!dvm$ region\ninclude 'rest.inc'\n", roundTrip(1)), Unfixable);
}

TEST(RewriteFixedForm, KeepsEachSentinelAndTab) {
    for (const std::string lead : {"CDVM$ ", "*DVM$    ", "!DVM$ ", "cdvm$\t", "CDVM$0"})
        EXPECT_EQ(inFixedForm(lead + "REGION\n" + lead + "ENDREGION\n", roundTrip(1)),
                  lead + "ACTUAL(U)\n" + lead + "REGION\n" + lead + "ENDREGION\n" + lead + "GET_ACTUAL(U)\n");
}

TEST(RewriteFixedForm, StaysWithinColumn72AndLeavesSequenceNumbers) {
    const std::string directive = "CDVM$ PARALLEL (K, J, I), REDUCTION(SUM(RESID), MAX(BIGGEST), MIN(A))";
    EXPECT_EQ(inFixedForm(padded(directive) + "JAC00010\n", {at(1, Privatize{"t"})}),
              padded(directive + ",") + "JAC00010\nCDVM$&    PRIVATE(T)\n");
    EXPECT_EQ(inFixedForm(padded("CDVM$ REGION IN(A,U)") + "JAC00020\n", asInOut(1, "u")),
              padded("CDVM$ REGION IN(A), INOUT(U)") + "JAC00020\n");
}

TEST(RewriteFixedForm, ContinuesWithTheMarkInUse) {
    const std::string list = "*DVM$>  PRIVATE(ALPHA, BETA, GAMMA, DELTA, EPSILON, ZETA, ETA, THETA";
    EXPECT_EQ(inFixedForm("*DVM$ PARALLEL (I),\n" + list + ")\n", {at(1, Privatize{"iota"})}),
              "*DVM$ PARALLEL (I),\n" + list + ",\n*DVM$>  IOTA)\n");
}

TEST(RewriteFixedForm, IgnoresBlanksWithinWords) {
    EXPECT_EQ(inFixedForm("CDVM$ REG IONIN(V), O\nCDVM$*UT(U U)\n", asInOut(2, "uu")),
              "CDVM$ REG IONIN(V), INOUT(UU)\n");
}

TEST(RewriteFortran, TakesTheFormAndTheEndOfARegionFromTheCompiler) {
    const std::string directive = "!DVM$ PARALLEL (K, J, I), REDUCTION(SUM(RESID), MAX(BIGGEST), MIN(A))";
    Remedy privatize = at(1, Privatize{"temporary"});
    privatize.anchor.fixedColumns = 0;
    EXPECT_EQ(inFixedForm(directive + "\n", {privatize}), directive + ", &\n!DVM$&    PRIVATE(TEMPORARY)\n");
    privatize.anchor.fixedColumns = 132;
    EXPECT_EQ(inFreeForm(directive + "\n", {privatize}), directive + ", PRIVATE(TEMPORARY)\n");
    privatize.anchor.fixedColumns = 8;
    EXPECT_THROW(inFixedForm(directive + "\n", {privatize}), Unfixable);

    const std::string region = "!dvm$ region\n#ifdef A\n!dvm$ end region\n#else\n!dvm$ end region\n";
    Remedy fetch = fetchAfter(1, "u");
    fetch.anchor.end = {5, 0};
    EXPECT_EQ(inFreeForm(region + "#endif\n", {fetch}), region + "!dvm$ get_actual(u)\n#endif\n");
}

TEST(RewriteFortran, InfersTheFormFromTheTextRatherThanTheSuffix) {
    const std::string directive = "!DVM$ PARALLEL (K, J, I), REDUCTION(SUM(RESID), MAX(BIGGEST), MIN(A))";
    const Remedies fix = {at(2, Privatize{"temporary"})};
    EXPECT_EQ(inFixedForm("program p\n" + directive, fix),
              "program p\n" + directive + ", &\n!DVM$&    PRIVATE(TEMPORARY)");
    EXPECT_EQ(inFreeForm("* old\n" + directive, fix), "* old\n" + directive + ",\n!DVM$&    PRIVATE(TEMPORARY)");
    const std::string wide = padded("CDVM$ PARALLEL (I), PRIVATE(A,") + "B";
    EXPECT_EQ(inFixedForm(wide + ")\n      END\n", {at(1, Privatize{"c"})}), wide + ", C)\n      END\n");
}

} // namespace
} // namespace dvm
