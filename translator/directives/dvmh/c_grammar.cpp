// The grammar of C-DVMH: what follows `#pragma dvm`.
#include "translator/directives/dvmh/dialects.h"
#include "translator/directives/dvmh/parser.h"
#include "translator/directives/dvmh/placement.h"
#include "translator/model/invariant.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm::directives {
namespace {

using namespace std::string_view_literals;
using dvmh::Operation;
using model::Refusal;

constexpr auto regionClauses = std::to_array<Keyword<RegionClause>>({
    {"in", RegionClause::In},
    {"out", RegionClause::Out},
    {"inout", RegionClause::InOut},
    {"local", RegionClause::Local},
    {"inlocal", RegionClause::InLocal},
    {"resident", RegionClause::Resident},
    {"targets", RegionClause::Targets},
    {"async", RegionClause::Async},
});

enum class LoopClause : char { Private, Reduction, Tie, Across, CudaBlock, ShadowRenew, RemoteAccess, Stage };
constexpr auto loopClauses = std::to_array<Keyword<LoopClause>>({
    {"private", LoopClause::Private},
    {"reduction", LoopClause::Reduction},
    {"tie", LoopClause::Tie},
    {"across", LoopClause::Across},
    {"cuda_block", LoopClause::CudaBlock},
    {"shadow_renew", LoopClause::ShadowRenew},
    {"remote_access", LoopClause::RemoteAccess},
    {"stage", LoopClause::Stage},
});

constexpr auto operations = std::to_array<Keyword<ReductionOperation>>({
    {"sum", {Operation::Sum}},
    {"product", {Operation::Product}},
    {"max", {Operation::Max}},
    {"min", {Operation::Min}},
    {"and", {Operation::And}},
    {"or", {Operation::Or}},
    {"xor", {Operation::Xor}},
    {"maxloc", {Operation::Max, true}},
    {"minloc", {Operation::Min, true}},
});

enum class ArrayClause : char { Distribute, Align, Shadow, Dynamic };
constexpr auto arrayClauses = std::to_array<Keyword<ArrayClause>>({
    {"distribute", ArrayClause::Distribute},
    {"align", ArrayClause::Align},
    {"shadow", ArrayClause::Shadow},
    {"dynamic", ArrayClause::Dynamic},
});

constexpr auto formats = std::to_array<Keyword<dvmh::Format>>({
    {"block", dvmh::Format::Block},
    {"multblock", dvmh::Format::Multiples},
    {"genblock", dvmh::Format::Sizes},
    {"wgtblock", dvmh::Format::Weights},
});

constexpr std::array otherKeywords = {"on"sv, "with"sv, "corner"sv, "new_value"sv};
constexpr std::array unsupportedWords = {"indirect"sv,   "derived"sv,    "shadow_add"sv,    "localize"sv,
                                         "unlocalize"sv, "array_copy"sv, "instantiations"sv};

bool isAmong(std::string_view word, Words words) {
    return std::ranges::find(words, word) != words.end();
}

class Parser final : public DvmhParser {
public:
    using DvmhParser::DvmhParser;

    void parse();

    // Each of these reads all that follows a directive's keyword.
    void nothing() {}

    void region() {
        while (hasClause()) {
            const Token word = in_.peek();
            regionClause(keyword("clause", regionClauses), word);
        }
    }

    void parallel() {
        in_.expect("(");
        if (!in_.sees("["))
            add(LoopDepth{in_.expression()});
        for (; in_.accept("["); in_.expect("]"))
            add(LoopIndex{namePhrase("a loop index")});
        if (directive_.has<LoopIndex>() && in_.accept("on"))
            add(OnOwner{target()});
        in_.expect(")");
        while (hasClause())
            loopClause();
    }

    void actuality() {
        if (in_.atEnd())
            add(AllData());
        else
            plainSections();
    }

    void array() { declaration(Entity::Array, {}); }

    void templateDeclaration() {
        std::vector<Subscript> extents;
        for (; in_.accept("["); in_.expect("]"))
            extents.push_back({.last = in_.expression()});
        declaration(Entity::Template, std::move(extents));
    }

    void inherit() {
        in_.list([&] { add(ListedName{in_.name("a parameter")}); });
    }

    void redistribute() { remap(&Parser::distribution); }
    void realign() { remap(&Parser::alignment); }

    void remoteAccess() {
        in_.list([&] { add(RemoteCopy{target()}); });
    }

    void interval() {
        if (!in_.atEnd())
            add(IntervalLabel{in_.expression()});
    }

    void endInterval() {
        directive_.closes = true;
        skipExpressions();
    }

    void skipExpressions() {
        while (hasClause())
            in_.expression();
    }

private:
    std::size_t keywordIndex(std::string_view what, Words known) override {
        const Token& word = in_.name(fmt::format("a {}", what));
        if (const auto found = std::ranges::find(known, word.text); found != known.end())
            return found - known.begin();
        if (isAmong(word.text, unsupportedWords))
            refuseUnsupported(word.position, word.text);
        refuseUnknown(word, what, known);
    }

    void members() {
        while (in_.accept(".") || in_.accept("->"))
            in_.name("a member");
    }

    /// `grid->level.u`
    Phrase memberPath() {
        const std::size_t begin = namePhrase("a variable").begin;
        members();
        return {begin, in_.mark()};
    }

    /// Whether subscripts come next, and a member after them.
    [[nodiscard]] bool seesMemberOfElement() const {
        const std::string_view after = in_.textAfterBrackets("[", "]");
        return in_.sees("[") && (after == "." || after == "->");
    }

    /// The variable may be a member of an element: `level[k].u[0:n]`.
    Section section() override {
        const std::size_t begin = memberPath().begin;
        while (seesMemberOfElement()) {
            for (; in_.accept("["); in_.expect("]"))
                in_.expression();
            members();
        }
        Section section{.variable = {begin, in_.mark()}};
        for (; in_.accept("["); in_.expect("]")) {
            Subscript& subscript = section.subscripts.emplace_back();
            if (!in_.sees("]") && !in_.sees(":"))
                subscript.first = in_.expression();
            if (!in_.accept(":"))
                subscript.single = subscript.first.has_value();
            else if (!in_.sees("]"))
                subscript.last = in_.expression();
        }
        return section;
    }

    Phrase copiedVariable() override {
        const Phrase name = namePhrase("a variable");
        if (in_.sees(".") || in_.sees("->") || in_.sees("["))
            throw Refusal{in_.peek().position,
                          "this clause takes whole variables; let the loop use one in place of the member or element"};
        return name;
    }

    void loopClause() {
        const Token word = in_.peek();
        switch (keyword("clause", loopClauses)) {
        case LoopClause::Private: in_.list([&] { add(Private{copiedVariable()}); }); break;
        case LoopClause::Reduction:
            in_.list([&] {
                const Token operation = in_.peek();
                reduction(keyword("reduction", operations), operation);
            });
            break;
        case LoopClause::Tie: in_.list([&] { tie(); }); break;
        case LoopClause::Across: in_.list([&] { across(); }); break;
        case LoopClause::CudaBlock: blockShape(word.text); break;
        case LoopClause::ShadowRenew:
            needsOwner(word);
            in_.list([&] { shadowRenew(); });
            break;
        case LoopClause::RemoteAccess:
            needsOwner(word);
            remoteAccess();
            break;
        case LoopClause::Stage:
            needsOwner(word);
            in_.list([&] { add(PipelineStages{in_.expression()}); });
            break;
        }
    }

    void tie() {
        IndexMap map{memberPath()};
        for (; in_.accept("["); in_.expect("]")) {
            std::optional<Token>& index = map.indices.emplace_back();
            if (!acceptsWhole()) {
                in_.accept("-");
                index = in_.name("a loop index");
            }
        }
        add(std::move(map));
    }

    void across() {
        CarriedDependence dependence{memberPath()};
        if (directive_.spell(dependence.array) == "out" && in_.accept(":"))
            dependence = {.array = memberPath(), .out = true};
        for (; in_.accept("["); in_.expect("]")) {
            const Phrase low = in_.expression();
            in_.expect(":");
            dependence.lengths.push_back({low, in_.expression()});
        }
        add(std::move(dependence));
    }

    void shadowRenew() {
        const ShadowExchange exchange{in_.name("an array"), widths(), in_.accept("(")};
        if (exchange.corners) {
            in_.expect("corner");
            in_.expect(")");
        }
        add(exchange);
    }

    /// Whether the brackets that have just opened are empty, or hold a star.
    bool acceptsWhole() { return in_.accept("*") || in_.sees("]"); }

    Target target() {
        Target target{in_.name("an array or template")};
        for (; in_.accept("["); in_.expect("]"))
            target.subscripts.push_back(
                acceptsWhole() ? Target::Subscript() : Target::Subscript{dvmh::Subscript::Constant, in_.expression()});
        return target;
    }

    Widths widths() {
        Widths all;
        for (; in_.accept("["); in_.expect("]")) {
            const Phrase low = in_.expression();
            all.push_back({low, in_.accept(":") ? in_.expression() : low});
        }
        return all;
    }

    /// The declaration that follows gives the name, so the directive's keyword stands in for it.
    void declaration(Entity entity, std::vector<Subscript> extents) {
        add(Declares{entity});
        add(ListedName{directive_.tokens[0], std::move(extents)});
        while (hasClause()) {
            const Token word = in_.peek();
            const ArrayClause clause = keyword("clause", arrayClauses);
            if (entity == Entity::Template && (clause == ArrayClause::Align || clause == ArrayClause::Shadow))
                throw Refusal{word.position, fmt::format("a template cannot have '{}'", word.text)};
            if ((clause == ArrayClause::Distribute || clause == ArrayClause::Align) && directive_.has<Mapping>())
                throw Refusal{word.position, "an array can have only one of 'distribute' and 'align'"};
            switch (clause) {
            case ArrayClause::Distribute: distribution(); break;
            case ArrayClause::Align: in_.list([&] { alignment(); }); break;
            case ArrayClause::Shadow: add(ShadowWidths{widths()}); break;
            case ArrayClause::Dynamic: break; // Any array may be remapped.
            }
        }
    }

    void remap(void (Parser::*readMapping)()) {
        in_.expect("(");
        add(ListedName{in_.name("an array or template")});
        if (!in_.sees("["))
            in_.expected("'['");
        (this->*readMapping)();
        in_.expect(")");
        if (in_.accept("new_value"))
            add(DiscardValues());
    }

    void distribution() {
        Mapping mapping{in_.sees("[") ? dvmh::Mapping::Distributed : dvmh::Mapping::Deferred};
        for (; in_.accept("["); in_.expect("]"))
            mapping.formats.push_back(acceptsWhole() ? Mapping::Format() : format(keyword("format", formats)));
        add(std::move(mapping));
    }

    void alignment() {
        Mapping mapping{dvmh::Mapping::Aligned};
        for (; in_.accept("["); in_.expect("]"))
            mapping.dummies.push_back(acceptsWhole() ? Token{"*"} : in_.name("a dummy"));
        in_.expect("with");
        mapping.target = target();
        add(std::move(mapping));
    }
};

struct Rule {
    Kind kind;
    Subject subject;
    void (Parser::*readRest)();
};

constexpr auto rules = std::to_array<Keyword<Rule>>({
    {"region", {Kind::Region, Subject::Block, &Parser::region}},
    {"parallel", {Kind::ParallelLoop, Subject::Loop, &Parser::parallel}},
    {"actual", {Kind::HostWrite, Subject::None, &Parser::actuality}},
    {"get_actual", {Kind::HostRead, Subject::None, &Parser::actuality}},
    {"host_section", {Kind::HostSection, Subject::Block, &Parser::nothing}},
    {"routine", {Kind::Routine, Subject::None, &Parser::nothing}},
    {"array", {Kind::Declare, Subject::None, &Parser::array}},
    {"inherit", {Kind::DistributedParameters, Subject::None, &Parser::inherit}},
    {"redistribute", {Kind::Remap, Subject::None, &Parser::redistribute}},
    {"remote_access", {Kind::RemoteCopy, Subject::Statement, &Parser::remoteAccess}},
    {"template", {Kind::Declare, Subject::None, &Parser::templateDeclaration}},
    {"realign", {Kind::Remap, Subject::None, &Parser::realign}},
    {"interval", {Kind::Interval, Subject::None, &Parser::interval}},
    {"endinterval", {Kind::Interval, Subject::None, &Parser::endInterval}},
    // A jump ends the intervals that it leaves without being told.
    {"exitinterval", {Kind::NoEffect, Subject::None, &Parser::skipExpressions}},
});

void Parser::parse() {
    const Rule rule = keyword("directive", rules);
    directive_.kind = rule.kind;
    directive_.subject = rule.subject;
    directive_.title = fmt::format("'{}'", directive_.tokens[0].text);
    (this->*rule.readRest)();
    finish();
}

/// `clause` is the last name outside all brackets, and `depth` counts the brackets around the word.
bool isKeyword(std::string_view word, std::string_view clause, int depth) {
    if (depth == 0)
        return isAmong(word, wordsOf(rules)) || isAmong(word, wordsOf(regionClauses)) ||
               isAmong(word, wordsOf(loopClauses)) || isAmong(word, wordsOf(arrayClauses));
    return (depth == 1 && clause == "reduction" && isAmong(word, wordsOf(operations))) ||
           (depth == 1 && clause == "targets" && (word == "HOST" || word == "CUDA")) ||
           (clause.ends_with("distribute") && isAmong(word, wordsOf(formats))) || isAmong(word, otherKeywords);
}

class DvmhInC final : public Dialect {
public:
    [[nodiscard]] dvmh::Dialect id() const override { return dvmh::Dialect::Dvmh; }
    [[nodiscard]] dvmh::Language language() const override { return dvmh::Language::C; }
    [[nodiscard]] std::string_view sentinel() const override { return "dvm"; }

    [[nodiscard]] Directive parse(std::vector<Token> tokens, model::Position end) const override {
        Directive directive{.dialect = this, .tokens = std::move(tokens)};
        Parser(directive, end).parse();
        return directive;
    }

    [[nodiscard]] std::optional<Kind> kindAtStartOf(std::string_view text) const override {
        const std::string_view word = text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz_"));
        const auto* found = std::ranges::find(rules, word, &Keyword<Rule>::word);
        return found != rules.end() ? std::optional(found->meaning.kind) : std::nullopt;
    }

    [[nodiscard]] std::vector<bool> findKeywords(const std::vector<Token>& tokens) const override {
        std::vector<bool> keywords;
        int depth = 0;
        std::string_view clause;
        for (const Token& token : tokens) {
            const std::string_view word = token.text;
            if (depth == 0 && token.isName)
                clause = word;
            keywords.push_back(isKeyword(word, clause, depth));
            depth += static_cast<int>(word == "(" || word == "[") - static_cast<int>(word == ")" || word == "]");
        }
        return keywords;
    }

    [[nodiscard]] std::string_view whyMisplaced(Kind kind, Context context) const override {
        return whyMisplacedInDvmh(kind, context);
    }

    [[nodiscard]] std::string_view spell(Term term) const override {
        switch (term) {
        case Term::CarriedDependence: return "across";
        case Term::IndexMap: return "tie";
        case Term::ShadowWidths: return "'shadow'";
        case Term::Interval: return "'interval'";
        case Term::EndOfInterval: return "'endinterval'";
        case Term::Processors:
        case Term::Task: break;
        }
        model::brokenInvariant("C-DVMH has no word for the term {}", static_cast<int>(term));
    }
};

} // namespace

const Dialect& dvmhInC() {
    static const DvmhInC dialect;
    return dialect;
}

} // namespace dvm::directives
