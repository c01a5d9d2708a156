// How `dvm fix` puts directives beside any statement, and replaces the operands of a directive.
#include "compare/report/json.h"
#include "compare/tools/fixing/rewrite.h"

#include <gmock/gmock.h>

namespace dvm {
namespace {

using namespace remedy;
using dvmh::Dialect;
using dvmh::Direction;
using testing::HasSubstr;
using testing::ThrowsMessage;

/// A source, and the remedies that are gathered for it. A statement is found by its text, or by its first and last
/// words with `...` between them. `?` before them says that it is a bare body.
class Edited {
public:
    Edited(std::string path, std::string source, Dialect dialect = Dialect::Dvmh)
        : path_(std::move(path)), source_(std::move(source)), dialect_(dialect) {}

    Edited& add(Action action, Position position, std::string_view statement) {
        const bool isBare = statement.starts_with('?');
        statement.remove_prefix(isBare ? 1 : 0);
        const std::size_t dots = statement.find("...");
        const std::string_view last = dots == nowhere ? statement : statement.substr(dots + 3);
        const std::size_t begin = source_.find(statement.substr(0, dots));
        const Anchor::End first = placeOf(begin);
        remedies_.push_back({std::move(action),
                             {.file = path_,
                              .line = first.line,
                              .fixedColumns = path_.ends_with(".f") ? 72 : 0,
                              .end = placeOf(source_.find(last, begin) + last.size() - 1),
                              .column = first.column,
                              .isBareBody = isBare},
                             position});
        return *this;
    }
    Edited& fetch(std::string_view statement, Section section = {"u"}) {
        return add(UpdateHost{std::move(section)}, Position::BeforeStatement, statement);
    }
    Edited& send(std::string_view statement, Section section = {"u"}) {
        return add(UpdateDevice{std::move(section)}, Position::AfterStatement, statement);
    }
    Edited& map(std::string_view statements, Direction direction = Direction::MapToFrom, Section section = {"u"}) {
        return add(MapAround{{direction, std::move(section)}}, Position::AroundStatements, statements);
    }
    Edited& relist(std::string_view directive, Relist relist) {
        return add(std::move(relist), Position::InDirective, directive);
    }

    [[nodiscard]] std::string text() const { return rewrite(source_, path_, dialect_, language(), remedies_); }
    [[nodiscard]] Finding finding() const {
        return {.language = language(), .file = path_, .remedies = remedies_, .dialect = dialect_};
    }

private:
    [[nodiscard]] dvmh::Language language() const {
        return path_.ends_with(".c") ? dvmh::Language::C : dvmh::Language::Fortran;
    }

    [[nodiscard]] Anchor::End placeOf(std::size_t offset) const {
        const std::string before = source_.substr(0, offset);
        return {static_cast<int>(std::ranges::count(before, '\n')) + 1, static_cast<int>(offset - before.rfind('\n'))};
    }

    std::string path_;
    std::string source_;
    Dialect dialect_;
    Remedies remedies_;
};

Subscript range(std::string first, std::string last, std::string length) {
    return {Subscript::Kind::Range, std::move(first), std::move(last), std::move(length)};
}

std::string numbered(std::string line, const char* number) {
    line.resize(72, ' ');
    return line + number + "\n";
}

auto refusedAs(const char* reason) {
    return ThrowsMessage<Unfixable>(HasSubstr(reason));
}

TEST(StatementsInC, GetDirectivesOnLinesOfTheirOwn) {
    EXPECT_EQ(Edited("a.c", "  a = 1; // why\r\n  b = 2;").fetch("a = 1;").send("a = 1;").send("b = 2;").text(),
              "  #pragma dvm get_actual(u)\r\n  a = 1; // why\r\n  #pragma dvm actual(u)\r\n  b = 2;\r\n"
              "  #pragma dvm actual(u)\r\n");
    EXPECT_EQ(Edited("a.c", "#pragma dvm region\n  {}\n  a = 1; /* x */ b = 2; c = 3;\n")
                  .fetch("b = 2;", {"v"})
                  .send("a = 1;")
                  .send("b = 2;")
                  .text(),
              "#pragma dvm region\n  {}\n  a = 1; /* x */\n#pragma dvm actual(u)\n#pragma dvm get_actual(v)\n  b = 2;\n"
              "#pragma dvm actual(u)\n  c = 3;\n");
}

TEST(StatementsInC, GetBracesAsBodies) {
    EXPECT_EQ(Edited("a.c", "{\n  if (c) a = 1; // why\n  b = 2;\n}\n").fetch("?a = 1;").text(),
              "{\n  if (c) {\n    #pragma dvm get_actual(u)\n    a = 1; // why\n  }\n  b = 2;\n}\n");
    EXPECT_EQ(
        Edited("a.c", "if (c &&\n    d) // why\n  a = 1;\nelse\n  b = 2;\n").send("?a = 1;").fetch("?b = 2;").text(),
        "if (c &&\n    d) { // why\n  a = 1;\n  #pragma dvm actual(u)\n} else {\n  #pragma dvm get_actual(u)\n"
        "  b = 2;\n}\n");
    EXPECT_EQ(Edited("a.c", "for (;;)\n  if (c)\n    a = 1;\n").send("?a = 1;").send("?if...1;", {"v"}).text(),
              "for (;;) {\n  if (c) {\n    a = 1;\n    #pragma dvm actual(u)\n  }\n  #pragma dvm actual(v)\n}\n");
    EXPECT_EQ(Edited("a.c", "  if (b)\n  {\n  }\n  do\n    a = 1;\n  while (c);\n").fetch("?a = 1;").text(),
              "  if (b)\n  {\n  }\n  do\n  {\n    #pragma dvm get_actual(u)\n    a = 1;\n  }\n  while (c);\n");
}

TEST(StatementsInC, KeepTheirLabelsFirst) {
    const char* const source = "  case n ? 1 : 2: again: a = 1; break;\n";
    EXPECT_EQ(Edited("a.c", source).fetch("case...= 1;").text(),
              "  case n ? 1 : 2: again:\n      #pragma dvm get_actual(u)\n      a = 1; break;\n");
    EXPECT_EQ(Edited("a.c", "default:\n  a = 1;\n", Dialect::OpenAcc).fetch("a = 1;").text(),
              "default:;\n  #pragma acc update self(u)\n  a = 1;\n");
}

TEST(StatementsInC, KeepBracesWithinOneBranchOfAnIf) {
    EXPECT_EQ(Edited("a.c", "if (c)\n#if A\n  a = 1;\n#else\n  b = 2;\n#endif\n").fetch("?a = 1;").text(),
              "if (c)\n#if A\n{\n  #pragma dvm get_actual(u)\n  a = 1;\n}\n#else\n  b = 2;\n#endif\n");
    const char* const source = "#ifdef X\n#pragma acc kernels\n#endif\n  a = 1;\n#if Y\n  b = 2;\n#else\n#endif\n";
    EXPECT_EQ(
        Edited("a.c", source, Dialect::OpenAcc).map("#pragma...1;").text(),
        "#pragma acc data copy(u)\n  {\n#ifdef X\n#pragma acc kernels\n#endif\n  a = 1;\n  }\n#if Y\n  b = 2;\n#else\n"
        "#endif\n");
    EXPECT_THAT([&] { return Edited("a.c", source, Dialect::OpenAcc).map("a = ...2;").text(); },
                refusedAs("different branches"));
}

TEST(StatementsInC, AreEnclosedInOneDataConstruct) {
    const char* const source = "  for (;;) {\n    a = 1;\n  }\n  b = 2;\n";
    const Section part{"s->p", {range("1", "n", "n")}};
    EXPECT_EQ(Edited("a.c", source, Dialect::OpenAcc)
                  .map("for...}", Direction::MapTo)
                  .map("for...}", Direction::MapOnly, part)
                  .map("for...}", Direction::MapFrom)
                  .text(),
              "  #pragma acc data copy(u) create(s->p[1:n])\n  for (;;) {\n    a = 1;\n  }\n  b = 2;\n");
    EXPECT_EQ(Edited("a.c", source, Dialect::OpenAcc).send("b = 2;").map("for...2;").fetch("for...}").text(),
              "  #pragma acc data copy(u)\n  {\n  #pragma acc update self(u)\n  for (;;) {\n    a = 1;\n  }\n  b = 2;\n"
              "  #pragma acc update device(u)\n  }\n");
}

TEST(StatementsInC, ShareOneDirectiveOfEachKind) {
    const Section row{"u", {{Subscript::Kind::Expression, "i"}, range("1", "n - 2", "n - 2")}};
    Edited edited("a.c", "a = 1;\n", Dialect::OpenAcc);
    edited.fetch("a = 1;", row).fetch("a = 1;", {.variable = "v", .mayBeAbsent = true}).fetch("a = 1;", row);
    edited.add(AwaitQueues{}, Position::BeforeStatement, "a = 1;");
    EXPECT_EQ(edited.text(), "#pragma acc wait\n#pragma acc update self(u[i:1][1:n - 2], v) if_present\na = 1;\n");
    EXPECT_EQ(adviceOf(edited.finding()),
              "before line 1 add  #pragma acc wait  and  #pragma acc update self(u[i:1][1:n - 2], v) if_present");
    EXPECT_EQ(Edited("a.c", "a = 1;\n").fetch("a = 1;", row).fetch("a = 1;").text(),
              "#pragma dvm get_actual(u)\na = 1;\n");
}

TEST(StatementsInC, JoinANeighbourThatMeansTheSame) {
    const char* const source = "#pragma dvm get_actual(v)\na = 1;\n#pragma dvm actual(v)\n";
    EXPECT_EQ(Edited("a.c", source).fetch("a = 1;").send("a = 1;").text(),
              "#pragma dvm get_actual(v, u)\na = 1;\n#pragma dvm actual(v, u)\n");
    EXPECT_EQ(Edited("a.c", "#pragma dvm get_actual(v)\nl: a = 1;\n").fetch("l:...;").text(),
              "#pragma dvm get_actual(v)\nl:\n#pragma dvm get_actual(u)\n    a = 1;\n");
    EXPECT_EQ(
        Edited("a.c", "#pragma acc update host(v)\na = 1;\n#pragma acc update device(v) if(c)\n", Dialect::OpenAcc)
            .fetch("a = 1;")
            .send("a = 1;")
            .text(),
        "#pragma acc update host(v, u)\na = 1;\n#pragma acc update device(u)\n#pragma acc update device(v) if(c)\n");
}

TEST(StatementsInFortran, TakeTheirStyleFromTheStatementIfThereIsNoDirective) {
    EXPECT_EQ(Edited("a.f90", "  self = 1 ! why\n", Dialect::OpenAcc).fetch("self = 1").send("self = 1").text(),
              "  !$acc update self(u)\n  self = 1 ! why\n  !$acc update device(u)\n");
    EXPECT_EQ(Edited("a.f", "      U(1) = 1\r\n").send("U(1) = 1", {"u", {range("", "n", "n")}}).text(),
              "      U(1) = 1\r\n!DVM$ ACTUAL(U(:N))\r\n");
}

TEST(StatementsInFortran, AreSplitAtSemicolons) {
    EXPECT_EQ(Edited("a.f90", "  a = ';'; b = 2; 10 c = 3\n").send("a = ';'").fetch("b = 2").fetch("c = 3").text(),
              "  a = ';'\n  !dvm$ actual(u)\n  !dvm$ get_actual(u)\n  b = 2\n  10 continue\n  !dvm$ get_actual(u)\n"
              "     c = 3\n");
    EXPECT_EQ(Edited("a.f90", "  a = 1; & ! why\n    & b = 2\n").fetch("b = 2").text(),
              "  a = 1    ! why\n  !dvm$ get_actual(u)\n  b = 2\n");
}

TEST(StatementsInFortran, TurnALogicalIfIntoABlock) {
    EXPECT_EQ(
        Edited("a.f90", "do\n  if (c(1)) a = 1; b = 2\nend do\n").fetch("?a = 1").send("?a = 1").text(),
        "do\n  if (c(1)) then\n    !dvm$ get_actual(u)\n    a = 1\n    !dvm$ actual(u)\n  end if\n  b = 2\nend do\n");
    EXPECT_EQ(Edited("a.f90", "IF (C) &\n  CALL F(U, &\n    1)\nENDIF\n").send("?CALL...1)").text(),
              "IF (C) THEN\n    CALL F(U, &\n    1)\n    !DVM$ ACTUAL(U)\nENDIF\nENDIF\n");
}

TEST(StatementsInFortran, KeepTheColumnsOfFixedForm) {
    EXPECT_EQ(Edited("a.f", numbered("   20 IF (C) A = 1", "SEQ1")).fetch("?A = 1").text(),
              "   20 IF (C) THEN\n!DVM$ GET_ACTUAL(U)\n" + numbered("          A = 1", "SEQ1") + "      END IF\n");
    EXPECT_EQ(
        Edited("a.f", numbered("      IF (C)", "SEQ1") + numbered("     $      A = 1", "SEQ2")).fetch("?A = 1").text(),
        numbered("      IF (C) THEN", "SEQ1") + "!DVM$ GET_ACTUAL(U)\n" + numbered("          A = 1", "SEQ2") +
            "      END IF\n");
    const std::string test = "      IF (" + std::string(60, 'C') + ")\n";
    EXPECT_EQ(Edited("a.f", test + "     $    A = 1\n").fetch("?A = 1").text(),
              test + "     & THEN\n!DVM$ GET_ACTUAL(U)\n          A = 1\n      END IF\n");
}

TEST(StatementsInFortran, LeaveTheirLabelsWhereJumpsAndLoopsNeedThem) {
    EXPECT_EQ(Edited("a.f", "   10 A = 1\n      GOTO 10\n").fetch("A = 1").text(),
              "   10 CONTINUE\n!DVM$ GET_ACTUAL(U)\n      A = 1\n      GOTO 10\n");
    EXPECT_EQ(Edited("a.f", "      DO 10 I = 1, 10\n   10 A = 10\n").fetch("A = 10").text(),
              "      DO 10 I = 1, 10\n!DVM$ GET_ACTUAL(U)\n   10 A = 10\n");
    EXPECT_EQ(
        Edited("a.f", "      DO 10 I = 1, N\n   10 IF (C) A = 1\n").send("?A = 1").text(),
        "      DO 10 I = 1, N\n      IF (C) THEN\n          A = 1\n!DVM$ ACTUAL(U)\n      END IF\n   10 CONTINUE\n");
    EXPECT_THAT(
        [] { return Edited("a.f", "      DO 10 I = 1, N\n      GO TO 10\n   10 A = 1\n").fetch("A = 1").text(); },
        refusedAs("both ends a DO loop and is jumped to"));
}

TEST(StatementsInFortran, AreEnclosedInOneDataConstruct) {
    EXPECT_EQ(
        Edited("a.f90", "!$ACC PARALLEL LOOP\n  do i = 1, n\n  end do\n!$ACC END PARALLEL LOOP\n", Dialect::OpenAcc)
            .map("!$ACC...END PARALLEL LOOP", Direction::MapTo, {"t(i)%u"})
            .text(),
        "!$ACC DATA COPYIN(T(i)%U)\n!$ACC PARALLEL LOOP\n  do i = 1, n\n  end do\n!$ACC END PARALLEL LOOP\n"
        "!$ACC END DATA\n");
}

TEST(Relisting, ReplacesOneOperand) {
    const Section face{"u", {{Subscript::Kind::Expression, "0"}, {}}};
    Edited region("a.c", "#pragma dvm region inout(u[1][], u[n - 1][]) in(v)\n");
    region.relist("#pragma", {"u[n-1][]", Direction::InOut, {{Direction::Out, face}}});
    EXPECT_EQ(region.text(), "#pragma dvm region inout(u[1][]) in(v) out(u[0][])\n");
    EXPECT_EQ(adviceOf(region.finding()), "at line 1 write  out(u[0][])  in place of inout(u[n-1][])");
    EXPECT_EQ(Edited("a.f90", "!$acc update host(U)\n", Dialect::OpenAcc)
                  .relist("!$acc", {"u", Direction::ToHost, {{Direction::ToHost, {"u", {range("1", "n", "n")}}}}})
                  .text(),
              "!$acc update host(U(1:n))\n");
    EXPECT_EQ(Edited("a.c", "#pragma dvm actual\n")
                  .relist("#", {"", Direction::ToDevice, {{Direction::ToDevice, face}}})
                  .text(),
              "#pragma dvm actual(u[0][])\n");
    EXPECT_THAT([] { return Edited("a.c", "#pragma dvm actual(v)\n").relist("#", {"u", Direction::ToDevice}).text(); },
                refusedAs("does not list u in actual"));
}

TEST(Relisting, RemovesWhatIsLeftEmpty) {
    EXPECT_EQ(Edited("a.c", "a = 1;\n  #pragma dvm get_actual(u) // why\nb = 2;\n")
                  .relist("#pragma", {"u", Direction::ToHost})
                  .send("a = 1;")
                  .text(),
              "a = 1;\n#pragma dvm actual(u)\nb = 2;\n");
    EXPECT_EQ(Edited("a.c", "#pragma dvm region in(u)\n").relist("#", {"u", Direction::In}).text(),
              "#pragma dvm region\n");
    EXPECT_EQ(Edited("a.f90", "!$acc data copy(u) &\n!$acc if(c)\na = 1\n!$acc end data\nb = 2\n", Dialect::OpenAcc)
                  .relist("!$acc...end data", {"u", Direction::MapToFrom})
                  .text(),
              "a = 1\nb = 2\n");
}

TEST(RemediesAtStatements, SurviveTheReport) {
    Edited edited("a.c", "#pragma acc data copy(u)\nif (c) a = 1;\n", Dialect::OpenAcc);
    const Section part{"s->p", {range("i", "n", "n - i + 1")}, "", true};
    edited.fetch("?a = 1;", part).send("?a = 1;").map("if...;", Direction::MapTo, part);
    edited.relist("#pragma", {"u", Direction::MapToFrom, {{Direction::MapFrom, part}}});
    Report report{.findings = {edited.finding()}, .objects = {"/project/a.out"}};
    report.findings[0].trace = {{{"/project/a.c", 1}}, {"u"}, {{true, {{"/project/a.c", 2}, {"/project/b.c", 9}}}}};
    const Report read = fromJson(toJson(report));
    EXPECT_EQ(read.findings.at(0).remedies, report.findings[0].remedies);
    EXPECT_EQ(read.findings.at(0).trace, report.findings[0].trace);
    EXPECT_EQ(read.objects, report.objects);
}

} // namespace
} // namespace dvm
