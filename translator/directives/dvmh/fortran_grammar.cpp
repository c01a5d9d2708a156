// The grammar of Fortran-DVMH: what follows `!DVM$`. Case and blanks do not count.
#include "translator/directives/dvmh/dialects.h"
#include "translator/directives/dvmh/fortran_parser.h"
#include "translator/directives/dvmh/placement.h"
#include "translator/model/invariant.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>

#include <algorithm>

namespace dvm::directives {
namespace {

using namespace std::string_view_literals;
using dvmh::Operation;
using Parser = FortranParser;

struct Rule {
    Kind kind;
    void (Parser::*readRest)();
    Subject subject = Subject::None;
};

constexpr Rule declaring{Kind::Declare, &Parser::declaration};
constexpr Rule ignored{Kind::NoEffect, &Parser::skipRest};

/// A keyword that begins with END closes the directive of the same kind.
constexpr auto rules = std::to_array<Keyword<Rule>>({
    {"REGION", {Kind::Region, &Parser::region, Subject::UpToEnd}},
    {"ENDREGION", {Kind::Region, &Parser::nothing, Subject::UpToEnd}},
    {"PARALLEL", {Kind::ParallelLoop, &Parser::parallel, Subject::Loop}},
    {"ACTUAL", {Kind::HostWrite, &Parser::actuality}},
    {"GET_ACTUAL", {Kind::HostRead, &Parser::actuality}},
    {"HOSTSECTION", {Kind::HostSection, &Parser::nothing, Subject::UpToEnd}},
    {"ENDHOSTSECTION", {Kind::HostSection, &Parser::nothing, Subject::UpToEnd}},
    {"ROUTINE", {Kind::Routine, &Parser::routine}},
    {"DISTRIBUTE", declaring},
    {"ALIGN", declaring},
    {"SHADOW", declaring},
    {"TEMPLATE", declaring},
    {"DYNAMIC", declaring},
    {"DIMENSION", declaring},
    {"COMMON", declaring},
    {"PROCESSORS", declaring},
    {"TASK", declaring},
    {"INHERIT", {Kind::DistributedParameters, &Parser::declaration}},
    {"REDISTRIBUTE", {Kind::Remap, &Parser::declaration}},
    {"REALIGN", {Kind::Remap, &Parser::declaration}},
    {"REMOTE_ACCESS", {Kind::RemoteCopy, &Parser::remoteAccess, Subject::Statement}},
    {"SHADOW_GROUP", {Kind::DefineShadowGroup, &Parser::shadowGroup}},
    {"SHADOW_START", {Kind::ExchangeShadowGroup, &Parser::shadowStart}},
    {"BARRIER", {Kind::Barrier, &Parser::nothing}},
    {"ON", {Kind::OnOwner, &Parser::on, Subject::UpToEnd}},
    {"ENDON", {Kind::OnOwner, &Parser::nothing, Subject::UpToEnd}},
    {"MAP", {Kind::MapTask, &Parser::map}},
    {"TEMPLATE_CREATE", {Kind::CreateTemplate, &Parser::templates}},
    {"TEMPLATE_DELETE", {Kind::DeleteTemplate, &Parser::templates}},
    {"ASYNCHRONOUS", {Kind::AsynchronousCopies, &Parser::skipRest, Subject::UpToEnd}},
    {"ENDASYNCHRONOUS", {Kind::AsynchronousCopies, &Parser::skipRest, Subject::UpToEnd}},
    {"INTERVAL", {Kind::Interval, &Parser::interval}},
    {"ENDINTERVAL", {Kind::Interval, &Parser::interval}},
    {"EXITINTERVAL", ignored},
    {"SHADOW_WAIT", ignored},
    {"NEW_VALUE", ignored},
    {"REDUCTION_GROUP", ignored},
    {"REDUCTION_START", ignored},
    {"REDUCTION_WAIT", ignored},
    {"REMOTE_GROUP", ignored},
    {"PREFETCH", ignored},
    {"RESET", ignored},
    {"CONSISTENT", ignored},
    {"CONSISTENT_GROUP", ignored},
    {"CONSISTENT_START", ignored},
    {"CONSISTENT_WAIT", ignored},
    {"ASYNCID", ignored},
    {"ASYNCWAIT", ignored},
    {"F90", ignored},
    {"TASK_REGION", ignored},
    {"ENDTASK_REGION", ignored},
    {"DEBUG", ignored},
    {"ENDDEBUG", ignored},
    {"TRACE", ignored},
    {"CHECK", ignored},
});
constexpr auto directiveWords = wordsOf(rules);

constexpr auto regionClauses = std::to_array<Keyword<RegionClause>>({
    {"IN", RegionClause::In},
    {"OUT", RegionClause::Out},
    {"INOUT", RegionClause::InOut},
    {"LOCAL", RegionClause::Local},
    {"INLOCAL", RegionClause::InLocal},
    {"RESIDENT", RegionClause::Resident},
    {"TARGETS", RegionClause::Targets},
    {"ASYNC", RegionClause::Async},
});
constexpr auto routineClauses = std::to_array<Keyword<RegionClause>>({{"TARGETS", RegionClause::Targets}});

enum class LoopClause : char { Private, Reduction, Across, Tie, CudaBlock, OfMappedLoop };
constexpr auto loopClauses = std::to_array<Keyword<LoopClause>>({
    {"PRIVATE", LoopClause::Private},
    {"NEW", LoopClause::Private},
    {"REDUCTION", LoopClause::Reduction},
    {"ACROSS", LoopClause::Across},
    {"TIE", LoopClause::Tie},
    {"CUDA_BLOCK", LoopClause::CudaBlock},
    // These are read elsewhere, and listed so that a misspelling gets the right suggestion.
    {"SHADOW_RENEW", LoopClause::OfMappedLoop},
    {"SHADOW_COMPUTE", LoopClause::OfMappedLoop},
    {"REMOTE_ACCESS", LoopClause::OfMappedLoop},
    {"CONSISTENT", LoopClause::OfMappedLoop},
    {"STAGE", LoopClause::OfMappedLoop},
});

constexpr auto operations = std::to_array<Keyword<ReductionOperation>>({
    {"SUM", {Operation::Sum}},
    {"PRODUCT", {Operation::Product}},
    {"MAX", {Operation::Max}},
    {"MIN", {Operation::Min}},
    {"AND", {Operation::And}},
    {"OR", {Operation::Or}},
    // An update under EQV is an exclusive or with the negated term, so partial results combine as those of NEQV do.
    {"EQV", {Operation::Xor}},
    {"NEQV", {Operation::Xor}},
    {"MAXLOC", {Operation::Max, true}},
    {"MINLOC", {Operation::Min, true}},
});

/// Whether iterations write the elements that they reach.
constexpr auto dependenceDirections = std::to_array<Keyword<bool>>({{"IN", false}, {"OUT", true}});

constexpr std::array unsupportedWords = {"HEAP"sv,       "INDIRECT"sv,  "DERIVED"sv, "IO_MODE"sv, "LOCALIZE"sv,
                                         "SHADOW_ADD"sv, "CP_CREATE"sv, "CP_SAVE"sv, "CP_LOAD"sv, "CP_WAIT"sv};

/// Joins the words that only blanks separate, and then splits the directive's keyword from the name that follows it.
std::vector<Token> regroup(const std::vector<Token>& tokens) {
    const auto isWord = [](const Token& token) { return token.isName || std::isdigit(token.text[0]) != 0; };
    std::vector<Token> joined;
    for (const Token& token : tokens)
        if (!joined.empty() && isWord(joined.back()) && isWord(token))
            joined.back().text += token.text;
        else
            joined.push_back(token);
    if (joined.empty())
        return joined;

    refuseIfUnsupportedInFortran(joined[0]);
    const std::size_t length = longestPrefix(joined[0].text, directiveWords).size();
    if (length == 0)
        return tokens;
    if (length < joined[0].text.size()) {
        std::size_t second = 0;
        for (std::size_t seen = 0; (seen += tokens[second].text.size()) <= length;)
            ++second;
        joined.insert(joined.begin() + 1, {joined[0].text.substr(length), tokens[second].position, true});
        joined[0].text.resize(length);
    }
    return joined;
}

class DvmhInFortran final : public Dialect {
public:
    [[nodiscard]] dvmh::Dialect id() const override { return dvmh::Dialect::Dvmh; }
    [[nodiscard]] dvmh::Language language() const override { return dvmh::Language::Fortran; }
    [[nodiscard]] std::string_view sentinel() const override { return "dvm$"; }

    [[nodiscard]] Directive parse(std::vector<Token> tokens, model::Position end) const override {
        Directive directive{.dialect = this, .tokens = regroup(tokens)};
        Parser(directive, end).parse();
        return directive;
    }

    [[nodiscard]] std::optional<Kind> kindAtStartOf(std::string_view text) const override {
        const std::string_view word = longestPrefix(text, directiveWords);
        text.remove_prefix(word.size());
        if (word.empty() || (!text.empty() && std::isalnum(static_cast<unsigned char>(text[0])) != 0))
            return std::nullopt;
        return std::ranges::find(rules, word, &Keyword<Rule>::word)->meaning.kind;
    }

    [[nodiscard]] std::string_view whyMisplaced(Kind kind, Context context) const override {
        return whyMisplacedInDvmh(kind, context);
    }

    [[nodiscard]] std::string_view spell(Term term) const override {
        switch (term) {
        case Term::CarriedDependence: return "ACROSS";
        case Term::IndexMap: return "TIE";
        case Term::ShadowWidths: return "SHADOW";
        case Term::Processors: return "PROCESSORS";
        case Term::Task: return "TASK";
        case Term::Interval: return "INTERVAL";
        case Term::EndOfInterval: return "END INTERVAL";
        }
        model::brokenInvariant("Fortran-DVMH has no word for the term {}", static_cast<int>(term));
    }
};

} // namespace

const Dialect& dvmhInFortran() {
    static const DvmhInFortran dialect;
    return dialect;
}

std::string_view longestPrefix(std::string_view text, Words words) {
    std::string_view longest;
    for (const std::string_view word : words)
        if (word.size() > longest.size() && llvm::StringRef(text).starts_with_insensitive(word))
            longest = word;
    return longest;
}

void refuseIfUnsupportedInFortran(const Token& word) {
    if (const std::string_view known = longestPrefix(word.text, unsupportedWords); !known.empty())
        refuseUnsupported(word.position, known);
}

void FortranParser::parse() {
    const auto& [word, rule] = rules.at(keywordIndex("directive", directiveWords));
    keyword_ = word;
    directive_.kind = rule.kind;
    directive_.subject = rule.subject;
    directive_.closes = word.starts_with("END");
    directive_.title = directive_.closes ? fmt::format("END {}", word.substr(3)) : std::string(word);
    (this->*rule.readRest)();
    finish();
}

std::size_t FortranParser::keywordIndex(std::string_view what, Words known) {
    const Token& word = in_.name(fmt::format("a {}", what));
    if (const auto found = std::ranges::find(known, llvm::StringRef(word.text).upper()); found != known.end())
        return found - known.begin();
    refuseIfUnsupportedInFortran(word);
    refuseUnknown(word, what, known);
}

bool FortranParser::acceptWord(std::string_view word) {
    const Token next = in_.peek();
    if (!llvm::StringRef(next.text).starts_with_insensitive(word))
        return false;
    if (next.text.size() > word.size()) {
        const auto place = directive_.tokens.begin() + static_cast<std::ptrdiff_t>(in_.mark());
        place->text.resize(word.size());
        directive_.tokens.insert(place + 1, {next.text.substr(word.size()), next.position, true});
    }
    in_.name(word);
    return true;
}

bool FortranParser::seesLabel() const {
    return in_.mark() + 1 < directive_.tokens.size() && directive_.tokens[in_.mark() + 1].text == ":";
}

void FortranParser::skipGroup() {
    if (!seesLabel())
        return;
    in_.name("a group");
    in_.expect(":");
}

void FortranParser::region() {
    while (hasClause()) {
        const Token word = in_.peek();
        regionClause(keyword("clause", regionClauses), word);
    }
}

void FortranParser::routine() {
    while (hasClause())
        regionClause(keyword("clause", routineClauses), {});
}

void FortranParser::actuality() {
    if (!in_.atEnd())
        plainSections();
    if (!directive_.has<Section>())
        add(AllData());
}

void FortranParser::interval() {
    if (!in_.atEnd())
        add(IntervalLabel{in_.expression()});
}

/// `blocks(n)%u`, without the subscripts of the last part.
Phrase FortranParser::path() {
    const std::size_t begin = namePhrase("a variable").begin;
    while (true) {
        if (in_.sees("(") && in_.textAfterBrackets("(", ")") == "%")
            in_.list([&] {
                if (!in_.sees(":"))
                    in_.expression();
                if (in_.sees(":"))
                    throw model::Refusal{in_.peek().position,
                                         "only the last part of a section can have a range; name the elements whole"};
            });
        if (!in_.accept("%"))
            return {begin, in_.mark()};
        in_.name("a component");
    }
}

Subscript FortranParser::subscript() {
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

Section FortranParser::section() {
    Section section{.variable = path()};
    if (in_.sees("("))
        in_.list([&] { section.subscripts.push_back(subscript()); });
    return section;
}

void FortranParser::parallel() {
    in_.list([&] { add(LoopIndex{namePhrase("a loop index")}); });
    if (acceptWord("ON"))
        add(OnOwner{target()});
    while (hasClause())
        if (!acceptClauseOfMappedLoop())
            loopClause();
}

void FortranParser::loopClause() {
    switch (keyword("clause", loopClauses)) {
    case LoopClause::Private: in_.list([&] { add(Private{copiedVariable()}); }); break;
    case LoopClause::Reduction:
        in_.list([&] {
            skipGroup();
            const Token operation = in_.peek();
            reduction(keyword("reduction", operations), operation);
        });
        break;
    case LoopClause::Across:
        do
            across();
        while (in_.sees("("));
        break;
    case LoopClause::Tie: in_.list([&] { tie(); }); break;
    case LoopClause::CudaBlock: blockShape("CUDA_BLOCK"); break;
    case LoopClause::OfMappedLoop:
        model::brokenInvariant("'{}' was not read as a clause of a mapped loop",
                               directive_.tokens[in_.mark() - 1].text);
    }
}

/// `OUT:` holds for the rest of its list.
void FortranParser::across() {
    bool out = false;
    in_.list([&] {
        if (seesLabel()) {
            out = keyword("direction", dependenceDirections);
            in_.expect(":");
        }
        CarriedDependence dependence{.array = path(), .out = out};
        in_.list([&] {
            const Phrase low = in_.expression();
            in_.expect(":");
            dependence.lengths.push_back({low, in_.expression()});
        });
        add(std::move(dependence));
    });
}

void FortranParser::tie() {
    IndexMap map{path()};
    in_.list([&] {
        const bool any = in_.accept("*");
        in_.accept("-");
        map.indices.push_back(any ? std::nullopt : std::optional(in_.name("a loop index")));
    });
    add(std::move(map));
}

} // namespace dvm::directives
