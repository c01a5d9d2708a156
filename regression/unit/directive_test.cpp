#include "translator/directives/c_grammar.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cctype>
#include <regex>

namespace dvm::directives {
namespace {

using dvmh::Direction;
using dvmh::Operation;
using testing::ElementsAre;
using testing::HasSubstr;

/// A position's handle is the offset in the text.
std::vector<Token> lex(const std::string& text) {
    static const std::regex token(R"(\w+|->|\S)");
    std::vector<Token> tokens;
    for (std::sregex_iterator match(text.begin(), text.end(), token); match != std::sregex_iterator(); ++match)
        tokens.push_back({match->str(),
                          {.handle = static_cast<std::uint32_t>(match->position())},
                          std::isalpha(match->str()[0]) != 0});
    return tokens;
}

Directive parse(const std::string& text) {
    return parseCDirective(lex(text), {.handle = static_cast<std::uint32_t>(text.size())});
}

/// Without blanks, and with each dimension as `[first:last]` or `[index]`.
std::vector<std::string> sectionsOf(const std::string& text) {
    const Directive directive = parse(text);
    const auto spell = [&](const std::optional<Phrase>& phrase) { return phrase ? directive.spell(*phrase) : ""; };
    std::vector<std::string> sections;
    for (const Section& section : directive.sections) {
        std::string& spelt = sections.emplace_back(directive.spell(section.variable));
        for (const Subscript& subscript : section.subscripts)
            spelt += "[" + spell(subscript.first) + (subscript.single ? "" : ":" + spell(subscript.last)) + "]";
        std::erase(spelt, ' ');
    }
    return sections;
}

/// The text has a `^` before the token that the refusal must point at.
void expectRefusal(std::string text, const std::string& words) {
    SCOPED_TRACE(text);
    const std::size_t caret = text.find('^');
    try {
        parse(text.erase(caret, 1));
        ADD_FAILURE() << "it is accepted";
    } catch (const model::Refusal& refusal) {
        EXPECT_EQ(refusal.position.handle, caret);
        EXPECT_THAT(refusal.message, HasSubstr(words));
    }
}

TEST(CGrammar, ClausesAccumulateWithOrWithoutCommas) {
    std::vector<Direction> directions;
    for (const Section& section : parse("region in(a, b)out(c), inout(d) async local(e) inlocal(f) in(g)").sections)
        directions.push_back(section.direction);
    EXPECT_THAT(directions, ElementsAre(Direction::In, Direction::In, Direction::Out, Direction::InOut,
                                        Direction::Local, Direction::InLocal, Direction::In));
}

TEST(CGrammar, EitherBoundOfASectionMayBeLeftOut) {
    EXPECT_THAT(sectionsOf("actual(a[][:][1:][:n-1][0:n][k], grid->level.u[2])"),
                ElementsAre("a[:][:][1:][:n-1][0:n][k]", "grid->level.u[2]"));
}

TEST(CGrammar, ABoundKeepsItsOwnColonsAndCommas) {
    EXPECT_THAT(sectionsOf("get_actual(a[odd ? 1 : 2], b[odd ? 1 : 2 : min(n, m[0])])"),
                ElementsAre("a[odd?1:2]", "b[odd?1:2:min(n,m[0])]"));
    EXPECT_TRUE(parse("actual(a[odd ? 1 : 2])").sections[0].subscripts[0].single);
}

TEST(CGrammar, OnlyABareDataDirectiveMeansAllData) {
    EXPECT_TRUE(parse("get_actual").allData);
    EXPECT_FALSE(parse("get_actual()").allData);
    EXPECT_FALSE(parse("actual(a)").allData);
}

TEST(CGrammar, NamingBothTargetsLimitsNothing) {
    EXPECT_EQ(parse("region targets(HOST)").targets, dvmh::Targets::HostOnly);
    EXPECT_EQ(parse("region targets(CUDA)").targets, dvmh::Targets::CudaOnly);
    EXPECT_EQ(parse("region targets(CUDA) targets(HOST)").targets, dvmh::Targets::Any);
}

TEST(CGrammar, LoopsAreCountedOrNamed) {
    const Directive counted = parse("parallel(RANK - 1)");
    EXPECT_EQ(counted.spell(*counted.depth), "RANK - 1");
    const Directive named = parse("parallel([i][j]) private(s, t) cuda_block(32, n / 2) private(u)");
    EXPECT_FALSE(named.depth);
    EXPECT_EQ(named.indices.at(1).text, "j");
    EXPECT_EQ(named.privates.at(2).text, "u");
    EXPECT_EQ(named.spell(named.blockShape.at(1)), "n / 2");
}

TEST(CGrammar, EveryReductionHasItsOperation) {
    const Directive directive = parse("parallel(1) reduction(sum(a), product(b), max(c), min(d), and(e), or(f), xor(g))"
                                      " reduction(maxloc(h, at), minloc(i, where, 2))");
    std::vector<Operation> operations;
    for (const Reduction& reduction : directive.reductions)
        operations.push_back(reduction.operation);
    ASSERT_THAT(operations, ElementsAre(Operation::Sum, Operation::Product, Operation::Max, Operation::Min,
                                        Operation::And, Operation::Or, Operation::Xor, Operation::Max, Operation::Min));
    EXPECT_FALSE(directive.reductions[7].locationCount);
    EXPECT_EQ(directive.spell(*directive.reductions[8].location), "where");
    EXPECT_EQ(directive.spell(*directive.reductions[8].locationCount), "2");
}

TEST(CGrammar, TieTakesBothSpellingsOfNoIndex) {
    const auto indices = parse("parallel([i]) tie(a[][*][-i])").ties.at(0).indices;
    EXPECT_FALSE(indices.at(0) || indices.at(1));
    EXPECT_EQ(indices.at(2)->text, "i");
}

TEST(CGrammar, ASlipIsPointedAt) {
    expectRefusal("^regoin in(a)", "did you mean 'region'?");
    expectRefusal("parallel(1) ^reducton(sum(s))", "did you mean 'reduction'?");
    expectRefusal("parallel(1) reduction(^average(s))", "expected one of: sum,");
    expectRefusal("region in(a^", "expected ')', but the directive ends here");
    expectRefusal("region in(a[0:n^)", "expected ']'");
    expectRefusal("region in(^3)", "expected a variable");
    expectRefusal("region in(a),^", "expected a clause");
    expectRefusal("parallel(^)", "expected an expression");
    expectRefusal("parallel(1) reduction(maxloc(v^))", "expected ','");
    expectRefusal("parallel(1) cuda_block(1, 2, 3, ^4)", "at most three");
    expectRefusal("actual(a) ^b", "the end of the directive");
}

TEST(CGrammar, WhatIsNotImplementedIsNamed) {
    expectRefusal("array distribute[^indirect(owners)]", "'indirect' is not supported");
    expectRefusal("^localize(a => b[])", "'localize' is not supported");
    expectRefusal("^array_copy", "'array_copy' is not supported");
}

TEST(CGrammar, MacrosSpareKeywordsButNotTheSameWordsInExpressions) {
    const std::vector<Token> tokens = lex("parallel(max(1, 2)) reduction(max(max)) private(in)");
    const std::vector<bool> spared = findCKeywords(tokens);
    std::vector<std::uint32_t> offsets;
    for (std::size_t i = 0; i < tokens.size(); ++i)
        if (spared[i])
            offsets.push_back(tokens[i].position.handle);
    EXPECT_THAT(offsets, ElementsAre(0, 20, 30, 40));
}

} // namespace
} // namespace dvm::directives
