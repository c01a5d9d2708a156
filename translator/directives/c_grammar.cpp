#include "translator/directives/c_grammar.h"

#include "translator/directives/token_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace dvm::directives {
namespace {

using namespace std::string_view_literals;
using dvmh::Direction;
using dvmh::Operation;
using Kind = Directive::Kind;

// Each list is in the order of the enumeration that it spells.
constexpr std::array directiveWords = {"region"sv,     "parallel"sv,     "actual"sv,
                                       "get_actual"sv, "host_section"sv, "routine"sv};
constexpr std::array regionClauses = {"in"sv, "out"sv, "inout"sv, "local"sv, "inlocal"sv, "targets"sv, "async"sv};
constexpr std::array operationWords = {"sum"sv, "product"sv, "max"sv,    "min"sv,   "and"sv,
                                       "or"sv,  "xor"sv,     "maxloc"sv, "minloc"sv};
constexpr std::array parallelClauses = {"private"sv, "reduction"sv, "tie"sv, "across"sv, "cuda_block"sv};
constexpr std::array targetWords = {"HOST"sv, "CUDA"sv};

constexpr std::array distributionWords = {
    "array"sv,    "template"sv,   "redistribute"sv, "realign"sv, "inherit"sv, "remote_access"sv, "shadow_add"sv,
    "localize"sv, "unlocalize"sv, "array_copy"sv,   "on"sv,      "stage"sv,   "shadow_renew"sv};
constexpr std::array otherUnsupportedWords = {"interval"sv, "endinterval"sv, "exitinterval"sv, "instantiations"sv};

bool isAmong(std::string_view word, std::span<const std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

void refuseIfUnsupported(const Token& word) {
    if (isAmong(word.text, distributionWords))
        throw model::Refusal{
            word.position,
            fmt::format("'{}' is not supported: this version of dvm has no distributed arrays", word.text)};
    if (isAmong(word.text, otherUnsupportedWords))
        throw model::Refusal{word.position, fmt::format("'{}' is not supported by this version of dvm", word.text)};
}

class Parser {
public:
    Parser(Directive& directive, model::Position end) : directive_(directive), in_(directive.tokens, end) {}

    void parse() {
        directive_.kind = static_cast<Kind>(keyword("directive", directiveWords));
        if (directive_.kind == Kind::Region)
            region();
        else if (directive_.kind == Kind::Parallel)
            parallel();
        else if (directive_.kind == Kind::Actual || directive_.kind == Kind::GetActual)
            actuality();
        if (!in_.atEnd())
            in_.expected("the end of the directive");
    }

private:
    /// Returns its place among `known`.
    std::size_t keyword(std::string_view what, std::span<const std::string_view> known) {
        const Token& word = in_.name(fmt::format("a {}", what));
        const auto found = std::ranges::find(known, word.text);
        if (found != known.end())
            return found - known.begin();
        refuseIfUnsupported(word);
        refuseUnknown(word, what, known);
    }

    /// Skips the optional comma between clauses.
    bool hasClause() { return in_.accept(",") || !in_.atEnd(); }

    void region() {
        std::array<bool, targetWords.size()> targets{};
        while (hasClause()) {
            const std::size_t clause = keyword("clause", regionClauses);
            if (regionClauses.at(clause) == "targets")
                in_.list([&] { targets.at(keyword("target", targetWords)) = true; });
            else if (regionClauses.at(clause) != "async") // A synchronous run is always a valid one.
                in_.list([&] { section(static_cast<Direction>(clause)); });
        }
        const auto [host, cuda] = targets;
        if (host != cuda)
            directive_.targets = host ? dvmh::Targets::HostOnly : dvmh::Targets::CudaOnly;
    }

    void actuality() {
        directive_.allData = in_.atEnd();
        if (!directive_.allData)
            in_.list([&] {
                if (!directive_.sections.empty() || !in_.sees(")"))
                    section(Direction::Plain);
            });
    }

    Phrase variable() {
        const std::size_t begin = in_.mark();
        in_.name("a variable");
        return {begin, in_.mark()};
    }

    Phrase memberPath() {
        const std::size_t begin = variable().begin;
        while (in_.accept(".") || in_.accept("->"))
            in_.name("a member");
        return {begin, in_.mark()};
    }

    void section(Direction direction) {
        Section section{memberPath(), {}, direction};
        while (in_.accept("[")) {
            Subscript& subscript = section.subscripts.emplace_back();
            if (!in_.sees("]") && !in_.sees(":"))
                subscript.first = in_.expression();
            if (!in_.accept(":"))
                subscript.single = subscript.first.has_value();
            else if (!in_.sees("]"))
                subscript.last = in_.expression();
            in_.expect("]");
        }
        directive_.sections.push_back(std::move(section));
    }

    void parallel() {
        loops();
        while (hasClause()) {
            const std::string_view clause = parallelClauses.at(keyword("clause", parallelClauses));
            if (clause == "private")
                in_.list([&] { directive_.privates.push_back(in_.name("a variable")); });
            else if (clause == "reduction")
                in_.list([&] { reduction(); });
            else if (clause == "tie")
                in_.list([&] { tie(); });
            else if (clause == "across")
                in_.list([&] { across(); });
            else
                blockShape();
        }
    }

    void loops() {
        in_.expect("(");
        if (!in_.sees("["))
            directive_.depth = in_.expression();
        while (in_.accept("[")) {
            directive_.indices.push_back(in_.name("a loop index"));
            in_.expect("]");
        }
        refuseIfUnsupported(in_.peek());
        in_.expect(")");
    }

    void reduction() {
        Reduction reduction{in_.peek()};
        const std::size_t word = keyword("reduction", operationWords);
        const bool located = reduction.keyword.text.ends_with("loc");
        reduction.operation = static_cast<Operation>(word);
        if (located)
            reduction.operation = reduction.keyword.text == "maxloc" ? Operation::Max : Operation::Min;
        in_.expect("(");
        reduction.variable = variable();
        if (located) {
            in_.expect(",");
            reduction.location = variable();
            if (in_.accept(","))
                reduction.locationCount = in_.expression();
        }
        in_.expect(")");
        directive_.reductions.push_back(std::move(reduction));
    }

    void tie() {
        Tie tie{memberPath()};
        while (in_.accept("[")) {
            std::optional<Token>& index = tie.indices.emplace_back();
            if (!in_.accept("*") && !in_.sees("]")) {
                in_.accept("-");
                index = in_.name("a loop index");
            }
            in_.expect("]");
        }
        directive_.ties.push_back(std::move(tie));
    }

    void across() {
        Across across{memberPath()};
        if (directive_.spell(across.array) == "out" && in_.accept(":"))
            across = {memberPath(), {}, true};
        while (in_.accept("[")) {
            const Phrase low = in_.expression();
            in_.expect(":");
            across.dimensions.push_back({low, in_.expression()});
            in_.expect("]");
        }
        directive_.across.push_back(std::move(across));
    }

    void blockShape() {
        std::vector<Phrase>& shape = directive_.blockShape;
        shape.clear();
        in_.list([&] { shape.push_back(in_.expression()); });
        if (shape.size() > 3)
            throw model::Refusal{directive_.positionOf(shape[3]), "cuda_block takes at most three sizes"};
    }

    Directive& directive_;
    TokenReader in_;
};

} // namespace

Directive parseCDirective(std::vector<Token> tokens, model::Position end) {
    Directive directive;
    directive.tokens = std::move(tokens);
    Parser(directive, end).parse();
    return directive;
}

std::vector<bool> findCKeywords(const std::vector<Token>& tokens) {
    std::vector<bool> keywords;
    int depth = 0;
    std::string_view clause;
    for (const Token& token : tokens) {
        const std::string_view word = token.text;
        if (depth == 0 && token.isName)
            clause = word;
        if (depth == 0)
            keywords.push_back(isAmong(word, directiveWords) || isAmong(word, regionClauses) ||
                               isAmong(word, parallelClauses));
        else
            keywords.push_back(depth == 1 && ((clause == "reduction" && isAmong(word, operationWords)) ||
                                              (clause == "targets" && isAmong(word, targetWords))));
        depth += static_cast<int>(word == "(") - static_cast<int>(word == ")");
    }
    return keywords;
}

} // namespace dvm::directives
