#include "translator/directives/fortran_grammar.h"

#include "translator/directives/token_reader.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <array>

namespace dvm::directives {
namespace {

using namespace std::string_view_literals;
using dvmh::Direction;
using dvmh::Operation;
using Kind = Directive::Kind;
using Words = std::span<const std::string_view>;

// These two are in the order of the enumerations that they spell.
constexpr std::array directiveWords = {"REGION"sv,      "PARALLEL"sv, "ACTUAL"sv,    "GET_ACTUAL"sv,
                                       "HOSTSECTION"sv, "ROUTINE"sv,  "ENDREGION"sv, "ENDHOSTSECTION"sv};
constexpr std::array regionClauses = {"IN"sv, "OUT"sv, "INOUT"sv, "LOCAL"sv, "INLOCAL"sv, "TARGETS"sv, "ASYNC"sv};
constexpr std::array parallelClauses = {"PRIVATE"sv, "NEW"sv, "REDUCTION"sv, "ACROSS"sv, "TIE"sv, "CUDA_BLOCK"sv};
constexpr std::array targetWords = {"HOST"sv, "CUDA"sv};
constexpr std::array operationWords = {"SUM"sv, "PRODUCT"sv, "MAX"sv,  "MIN"sv,    "AND"sv,
                                       "OR"sv,  "EQV"sv,     "NEQV"sv, "MAXLOC"sv, "MINLOC"sv};
/// Each update under EQV is an exclusive or with the negated term, so partial results combine as those of NEQV do.
constexpr std::array operations = {Operation::Sum, Operation::Product, Operation::Max, Operation::Min, Operation::And,
                                   Operation::Or,  Operation::Xor,     Operation::Xor, Operation::Max, Operation::Min};

constexpr std::array distributionWords = {"ALIGN"sv,
                                          "ASYNCHRONOUS"sv,
                                          "ASYNCID"sv,
                                          "ASYNCWAIT"sv,
                                          "BARRIER"sv,
                                          "CONSISTENT"sv,
                                          "DIMENSION"sv,
                                          "DISTRIBUTE"sv,
                                          "DYNAMIC"sv,
                                          "ENDASYNCHRONOUS"sv,
                                          "ENDON"sv,
                                          "ENDTASK_REGION"sv,
                                          "F90"sv,
                                          "HEAP"sv,
                                          "INDIRECT_ACCESS"sv,
                                          "INDIRECT_GROUP"sv,
                                          "INHERIT"sv,
                                          "IO_MODE"sv,
                                          "LOCALIZE"sv,
                                          "MAP"sv,
                                          "NEW_VALUE"sv,
                                          "ON"sv,
                                          "PREFETCH"sv,
                                          "PROCESSORS"sv,
                                          "REALIGN"sv,
                                          "REDISTRIBUTE"sv,
                                          "REDUCTION_GROUP"sv,
                                          "REDUCTION_START"sv,
                                          "REDUCTION_WAIT"sv,
                                          "REMOTE_ACCESS"sv,
                                          "REMOTE_GROUP"sv,
                                          "RESET"sv,
                                          "SHADOW"sv,
                                          "SHADOW_ADD"sv,
                                          "SHADOW_COMPUTE"sv,
                                          "SHADOW_GROUP"sv,
                                          "SHADOW_RENEW"sv,
                                          "SHADOW_START"sv,
                                          "SHADOW_WAIT"sv,
                                          "STAGE"sv,
                                          "TASK"sv,
                                          "TASK_REGION"sv,
                                          "TEMPLATE"sv};
constexpr std::array otherUnsupportedWords = {"INTERVAL"sv, "ENDINTERVAL"sv, "EXITINTERVAL"sv, "DEBUG"sv,
                                              "ENDDEBUG"sv, "TRACE"sv,       "CHECK"sv,        "CP_CREATE"sv,
                                              "CP_SAVE"sv,  "CP_LOAD"sv,     "CP_WAIT"sv};

/// Empty if there is none.
std::string_view longestPrefix(llvm::StringRef text, Words words) {
    std::string_view longest;
    for (const std::string_view word : words)
        if (word.size() > longest.size() && text.starts_with_insensitive(word))
            longest = word;
    return longest;
}

void refuseIfUnsupported(const Token& word) {
    if (const std::string_view known = longestPrefix(word.text, distributionWords); !known.empty())
        throw model::Refusal{
            word.position, fmt::format("'{}' is not supported: this version of dvm has no distributed arrays", known)};
    if (const std::string_view known = longestPrefix(word.text, otherUnsupportedWords); !known.empty())
        throw model::Refusal{word.position, fmt::format("'{}' is not supported by this version of dvm", known)};
}

/// Blanks mean nothing, so words that only blanks part are one; and only the directive's own word may have another
/// right behind it.
std::vector<Token> regroup(const std::vector<Token>& tokens) {
    const auto isWord = [](const Token& token) { return token.isName || std::isdigit(token.text[0]) != 0; };
    std::vector<Token> glued;
    for (const Token& token : tokens)
        if (!glued.empty() && isWord(glued.back()) && isWord(token))
            glued.back().text += token.text;
        else
            glued.push_back(token);
    if (glued.empty())
        return glued;

    const std::size_t length = longestPrefix(glued[0].text, directiveWords).size();
    if (length == 0) {
        refuseIfUnsupported(glued[0]);
        return tokens;
    }
    if (length < glued[0].text.size()) {
        std::size_t second = 0;
        for (std::size_t seen = 0; (seen += tokens[second].text.size()) <= length;)
            ++second;
        glued.insert(glued.begin() + 1, {glued[0].text.substr(length), tokens[second].position, true});
        glued[0].text.resize(length);
    }
    return glued;
}

class Parser {
public:
    Parser(FortranDirective& directive, model::Position end) : directive_(directive), in_(directive.tokens, end) {}

    void parse() {
        const std::size_t word = keyword("directive", directiveWords);
        directive_.closes = directiveWords.at(word).starts_with("END");
        if (directive_.closes) {
            directive_.kind = directiveWords.at(word) == "ENDREGION" ? Kind::Region : Kind::HostSection;
        } else {
            directive_.kind = static_cast<Kind>(word);
            readClauses();
        }
        if (!in_.atEnd())
            in_.expected("the end of the directive");
    }

private:
    /// Returns its place among `known`.
    std::size_t keyword(std::string_view what, Words known) {
        const Token& word = in_.name(fmt::format("a {}", what));
        const auto found = std::ranges::find(known, llvm::StringRef(word.text).upper());
        if (found != known.end())
            return found - known.begin();
        refuseIfUnsupported(word);
        refuseUnknown(word, what, known);
    }

    void readClauses() {
        if (directive_.kind == Kind::Actual || directive_.kind == Kind::GetActual) {
            actuality();
            return;
        }
        if (directive_.kind == Kind::Parallel)
            in_.list([&] { directive_.indices.push_back(in_.name("a loop index")); });
        while (directive_.kind != Kind::HostSection && (in_.accept(",") || !in_.atEnd()))
            if (directive_.kind == Kind::Parallel)
                parallelClause();
            else
                regionClause();
    }

    void regionClause() {
        constexpr std::array routineClauses = {"TARGETS"sv};
        const Words known = directive_.kind == Kind::Routine ? Words(routineClauses) : Words(regionClauses);
        const std::size_t clause = keyword("clause", known);
        if (known[clause] == "TARGETS") {
            std::array<bool, targetWords.size()> named{};
            in_.list([&] { named.at(keyword("target", targetWords)) = true; });
            if (named[0] != named[1])
                directive_.targets = named[0] ? dvmh::Targets::HostOnly : dvmh::Targets::CudaOnly;
        } else if (known[clause] != "ASYNC") { // A synchronous run is always a valid one.
            in_.list([&] { section(static_cast<Direction>(clause)); });
        }
    }

    void actuality() {
        if (!in_.atEnd())
            in_.list([&] {
                if (!directive_.sections.empty() || !in_.sees(")"))
                    section(Direction::Plain);
            });
        directive_.allData = directive_.sections.empty();
    }

    Phrase variable() {
        const std::size_t begin = in_.mark();
        in_.name("a variable");
        return {begin, in_.mark()};
    }

    /// Whether a component follows the brackets that open here.
    [[nodiscard]] bool seesInnerSubscripts() const {
        const std::vector<Token>& tokens = directive_.tokens;
        std::size_t next = in_.mark();
        for (int depth = 0; next < tokens.size() && (depth > 0 || tokens[next].text == "("); ++next)
            depth += static_cast<int>(tokens[next].text == "(") - static_cast<int>(tokens[next].text == ")");
        return in_.sees("(") && next < tokens.size() && tokens[next].text == "%";
    }

    /// `blocks(n)%u`, up to its last subscripts.
    Phrase path() {
        const std::size_t begin = variable().begin;
        while (true) {
            if (seesInnerSubscripts())
                in_.list([&] {
                    if (!in_.sees(":"))
                        in_.expression();
                    if (in_.sees(":"))
                        throw model::Refusal{in_.peek().position, "only the last part of a section can have a range; "
                                                                  "name the elements whole"};
                });
            if (!in_.accept("%"))
                return {begin, in_.mark()};
            in_.name("a component");
        }
    }

    Subscript subscript() {
        Subscript bounds;
        if (!in_.sees(":"))
            bounds.first = in_.expression();
        bounds.single = !in_.accept(":");
        if (!bounds.single && !in_.sees(",") && !in_.sees(")") && !in_.sees(":"))
            bounds.last = in_.expression();
        if (in_.sees(":"))
            throw model::Refusal{in_.peek().position, "a section in a directive cannot have a stride"};
        return bounds;
    }

    void section(Direction direction) {
        Section section{path(), {}, direction};
        if (in_.sees("("))
            in_.list([&] { section.subscripts.push_back(subscript()); });
        directive_.sections.push_back(std::move(section));
    }

    void parallelClause() {
        const std::string_view clause = parallelClauses.at(keyword("clause", parallelClauses));
        if (clause == "REDUCTION") {
            in_.list([&] { reduction(); });
        } else if (clause == "ACROSS") {
            do
                across();
            while (in_.sees("("));
        } else if (clause == "TIE") {
            in_.list([&] { tie(); });
        } else if (clause == "CUDA_BLOCK") {
            directive_.blockShape.clear();
            in_.list([&] { directive_.blockShape.push_back(in_.expression()); });
            if (directive_.blockShape.size() > 3)
                throw model::Refusal{directive_.positionOf(directive_.blockShape[3]),
                                     "CUDA_BLOCK takes at most three sizes"};
        } else {
            in_.list([&] { directive_.privates.push_back(in_.name("a variable")); });
        }
    }

    [[nodiscard]] bool seesLabel() const {
        return in_.mark() + 1 < directive_.tokens.size() && directive_.tokens[in_.mark() + 1].text == ":";
    }

    void reduction() {
        if (seesLabel())
            refuseIfUnsupported({"REDUCTION_GROUP", in_.peek().position});
        Reduction& clause = directive_.reductions.emplace_back(Reduction{in_.peek()});
        const std::size_t word = keyword("reduction", operationWords);
        clause.operation = operations.at(word);
        in_.expect("(");
        clause.variable = variable();
        if (operationWords.at(word).ends_with("LOC")) {
            in_.expect(",");
            clause.location = variable();
            clause.locationCount = in_.accept(",") ? std::optional(in_.expression()) : std::nullopt;
        }
        in_.expect(")");
    }

    void across() {
        constexpr std::array directions = {"IN"sv, "OUT"sv};
        bool out = false;
        in_.list([&] {
            if (seesLabel()) {
                out = keyword("direction", directions) == 1;
                in_.expect(":");
            }
            Across& clause = directive_.across.emplace_back(Across{path(), {}, out});
            in_.list([&] {
                const Phrase low = in_.expression();
                in_.expect(":");
                clause.dimensions.push_back({low, in_.expression()});
            });
        });
    }

    void tie() {
        Tie& clause = directive_.ties.emplace_back(Tie{path()});
        in_.list([&] {
            const bool any = in_.accept("*");
            in_.accept("-");
            clause.indices.push_back(any ? std::nullopt : std::optional(in_.name("a loop index")));
        });
    }

    FortranDirective& directive_;
    TokenReader in_;
};

} // namespace

FortranDirective parseFortranDirective(const std::vector<Token>& tokens, model::Position end) {
    FortranDirective directive;
    directive.tokens = regroup(tokens);
    Parser(directive, end).parse();
    return directive;
}

bool beginsAsFortranDirective(std::string_view text) {
    const auto startsWithWord = [&](Words words) {
        const std::size_t length = longestPrefix(text, words).size();
        return length > 0 && (length == text.size() || std::isalnum(static_cast<unsigned char>(text[length])) == 0);
    };
    return startsWithWord(directiveWords) || startsWithWord(distributionWords);
}

} // namespace dvm::directives
