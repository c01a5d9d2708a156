// The names of OpenACC's directives, and which clauses each of them needs.
#include "translator/directives/openacc/parser.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>

namespace dvm::directives {
namespace {

using dvmh::RegionKind;
using model::Refusal;

struct Rule {
    std::string_view word;
    std::string_view secondWord;
    Kind kind;
    unsigned construct = 0;
    Subject subject = Subject::None; ///< In Fortran, UpToEnd stands for the statement that C has.
    std::string_view needs;          ///< What the directive is pointless without.
};

/// A name of two words comes before its first word alone.
constexpr auto rules = std::to_array<Rule>({
    {"parallel", "loop", Kind::Region, AccParallel | AccLoop, Subject::Loop},
    {"parallel", "", Kind::Region, AccParallel, Subject::UpToEnd},
    {"serial", "loop", Kind::Region, AccSerial | AccLoop, Subject::Loop},
    {"serial", "", Kind::Region, AccSerial, Subject::UpToEnd},
    {"kernels", "loop", Kind::Region, AccKernels | AccLoop, Subject::Loop},
    {"kernels", "", Kind::Region, AccKernels, Subject::UpToEnd},
    {"loop", "", Kind::Loop, AccLoop, Subject::Loop},
    {"atomic", "", Kind::Atomic, AccAtomic, Subject::Statement},
    {"data", "", Kind::DataRegion, AccData, Subject::UpToEnd},
    {"host_data", "", Kind::HostData, AccHostData, Subject::UpToEnd, "use_device"},
    {"enter", "data", Kind::EnterData, AccEnterData, Subject::None, "copyin, create or attach"},
    {"exit", "data", Kind::ExitData, AccExitData, Subject::None, "copyout, delete or detach"},
    {"update", "", Kind::Update, AccUpdate, Subject::None, "self, host or device"},
    {"declare", "", Kind::DeclareData, AccDeclare, Subject::None, "a data clause"},
    {"wait", "", Kind::Wait, AccWait},
    {"init", "", Kind::StartDevice, AccInitOrShutdown},
    {"shutdown", "", Kind::StopDevice, AccInitOrShutdown},
    {"set", "", Kind::SelectDevice, AccSet},
    {"routine", "", Kind::Routine, AccRoutine},
    {"cache", "", Kind::NoEffect},
});

std::string nameOf(const Rule& rule) {
    return rule.secondWord.empty() ? std::string(rule.word) : fmt::format("{} {}", rule.word, rule.secondWord);
}

std::vector<std::string_view> firstWords() {
    std::vector<std::string_view> words;
    for (const Rule& rule : rules)
        if (!llvm::is_contained(words, rule.word))
            words.push_back(rule.word);
    return words;
}

/// The lengths of the keywords that make up all of the text; empty if none do.
std::vector<std::size_t> divideIntoKeywords(llvm::StringRef text) {
    std::vector<std::string_view> words = firstWords();
    words.emplace_back("end");
    for (const OpenAccParser::ClauseRule& clause : openAccClauses())
        words.push_back(clause.word);
    std::vector<std::size_t> lengths;
    while (!text.empty()) {
        std::size_t longest = 0;
        for (const std::string_view word : words)
            longest = text.starts_with_insensitive(word) ? std::max(longest, word.size()) : longest;
        if (longest == 0)
            return {};
        lengths.push_back(longest);
        text = text.drop_front(longest);
    }
    return lengths;
}

RegionKind regionKindOf(unsigned construct) {
    if ((construct & AccParallel) != 0)
        return RegionKind::Gangs;
    return (construct & AccSerial) != 0 ? RegionKind::Serial : RegionKind::Kernels;
}

} // namespace

std::vector<Token> splitOpenAccKeywords(const std::vector<Token>& tokens) {
    std::vector<Token> split;
    int depth = 0;
    for (Token token : tokens) {
        depth += static_cast<int>(token.text == "(") - static_cast<int>(token.text == ")");
        if (depth == 0 && token.isName)
            for (const std::size_t length : divideIntoKeywords(token.text))
                if (length < token.text.size()) {
                    split.push_back({token.text.substr(0, length), token.position, true});
                    token.text.erase(0, length);
                }
        split.push_back(std::move(token));
    }
    return split;
}

std::optional<Kind> openAccKindAtStartOf(std::string_view text) {
    const auto* found = std::ranges::find_if(rules, [&](const Rule& rule) { return text.starts_with(rule.word); });
    return found != rules.end() ? std::optional(found->kind) : std::nullopt;
}

std::string OpenAccParser::wordOf(const Token& token) const {
    return fortran_ ? llvm::StringRef(token.text).lower() : token.text;
}

bool OpenAccParser::acceptLabel(std::string_view word) {
    const std::size_t colon = in_.mark() + 1;
    if (wordOf(in_.peek()) != word || colon >= directive_.tokens.size() || directive_.tokens[colon].text != ":")
        return false;
    in_.name(word);
    return in_.accept(":");
}

void OpenAccParser::parse() {
    readName();
    if (directive_.closes) {
        if (!in_.atEnd())
            in_.expected("the end of the directive");
        return;
    }
    readOperands();
    while (in_.accept(",") || !in_.atEnd())
        readClause();
    finish();
}

void OpenAccParser::readName() {
    directive_.closes = fortran_ && wordOf(in_.peek()) == "end";
    if (directive_.closes)
        in_.name("end");
    const Token first = in_.name("a directive");
    const auto isNamed = [&](const Rule& rule) {
        return rule.word == wordOf(first) && (rule.secondWord.empty() || rule.secondWord == wordOf(in_.peek()));
    };
    const auto* rule = std::ranges::find_if(rules, isNamed);
    if (rule == rules.end() && llvm::is_contained(firstWords(), wordOf(first)))
        in_.expected("'data'");
    if (rule == rules.end())
        refuseUnknown(first, "directive", firstWords());
    if (!rule->secondWord.empty())
        in_.name(rule->secondWord);
    if (directive_.closes && rule->subject == Subject::None)
        throw Refusal{first.position, fmt::format("'{}' stands alone, and has no end", nameOf(*rule))};

    construct_ = rule->construct;
    directive_.kind = rule->kind;
    directive_.combined = rule->kind == Kind::Region && rule->subject == Subject::Loop;
    directive_.title = fmt::format("'{}{}'", directive_.closes ? "end " : "", nameOf(*rule));
    if (directive_.closes)
        directive_.subject = rule->subject == Subject::Loop ? Subject::None : Subject::UpToEnd;
    else
        directive_.subject = rule->subject == Subject::UpToEnd && !fortran_ ? Subject::Statement : rule->subject;
}

/// Reads the list that follows the name of some directives.
void OpenAccParser::readOperands() {
    if (directive_.kind == Kind::Wait) {
        queues({});
    } else if (directive_.kind == Kind::NoEffect) {
        in_.list([&] {
            acceptLabel("readonly");
            variable();
        });
    } else if (directive_.kind == Kind::Routine && in_.accept("(")) {
        do
            add(ListedName{in_.name("a procedure")});
        while (in_.accept(","));
        in_.expect(")");
    }
}

void OpenAccParser::readClause() {
    keyword_ = in_.name("a clause");
    const std::string word = wordOf(keyword_);
    const auto clauses = openAccClauses();
    const auto belongs = [&](const ClauseRule& rule) { return (rule.constructs & construct_) != 0; };
    const auto rule =
        std::ranges::find_if(clauses, [&](const ClauseRule& other) { return other.word == word && belongs(other); });
    if (rule == clauses.end()) {
        if (construct_ == 0 || std::ranges::find(clauses, word, &ClauseRule::word) != clauses.end())
            throw Refusal{keyword_.position, fmt::format("{} cannot have the clause '{}'", directive_.title, word)};
        std::vector<std::string_view> known;
        for (const ClauseRule& other : clauses)
            if (belongs(other) && !other.word.starts_with("present_or_") && !other.word.starts_with("pc"))
                known.push_back(other.word);
        refuseUnknown(keyword_, "clause", known);
    }
    if (rule->use != ClauseRule::Use::Repeated && rule->use != ClauseRule::Use::RepeatedForDevice &&
        llvm::is_contained(seen_, rule->word))
        throw Refusal{keyword_.position, fmt::format("{} can have only one '{}'", directive_.title, word)};
    seen_.push_back(rule->word);

    if (afterDeviceType_ && rule->use < ClauseRule::Use::OnceForDevice)
        throw Refusal{keyword_.position, fmt::format("'{}' cannot follow device_type; put it first", word)};
    if (!forOtherDevice_) {
        (this->*rule->read)(*rule);
        return;
    }
    const auto before = std::pair(directive_.clauses, schedule_);
    (this->*rule->read)(*rule);
    std::tie(directive_.clauses, schedule_) = before;
}

void OpenAccParser::finish() {
    const Rule& rule = *std::ranges::find(rules, directive_.kind, &Rule::kind);
    if (!rule.needs.empty() && !directive_.has<Section>())
        throw Refusal{directive_.tokens[0].position, fmt::format("{} needs {}", directive_.title, rule.needs)};
    if (directive_.kind == Kind::SelectDevice && llvm::count(seen_, "if") == std::ssize(seen_))
        throw Refusal{directive_.tokens[0].position, "'set' needs default_async, device_num or device_type"};
    if (directive_.kind == Kind::Region) {
        defaults_.kind = regionKindOf(construct_);
        add(defaults_);
    }
    if ((construct_ & (AccLoop | AccRoutine)) != 0)
        add(schedule_);
    if (directive_.kind == Kind::Atomic && !directive_.has<AtomicAccess>())
        add(AtomicAccess{});
    if (fortran_ && directive_.get<AtomicAccess>().kind == AtomicClause::Capture)
        directive_.subject = Subject::UpToEnd;
}

} // namespace dvm::directives
