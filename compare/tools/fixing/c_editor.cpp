#include "compare/tools/fixing/c_insertions.h"
#include "compare/tools/fixing/clauses.h"
#include "compare/tools/fixing/source_editor.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace dvm {
namespace {

using c::WrittenLine;
using c::WrittenToken;
using Role = DirectiveText::Role;

/// Whether the line is a name, perhaps with arguments, and nothing else.
bool mayBeMacroCall(const WrittenLine& line) {
    const auto endsStatement = [](const WrittenToken& token) { return isAnyOf(token.text, {";", "{", "}"}); };
    return !line.tokens.empty() && line.tokens[0].isWord && std::ranges::none_of(line.tokens, endsStatement) &&
           (line.tokens.size() == 1 || (line.token(1) == "(" && line.tokens.back().text == ")"));
}

bool isOpenMpConstruct(const WrittenLine& line) {
    return line.isPragma("omp") &&
           isAnyOf(line.token(3), {"single", "master", "masked", "critical", "parallel", "task", "section", "ordered"});
}

/// Picks one branch of each `#if`, so that braces match. Only a report that lacks the end of its region needs this.
class FirstBranches {
public:
    void pass(const WrittenLine& line) {
        const std::string_view word = line.token(1);
        if (word.starts_with("if"))
            states_.push_back(line.token(2) == "0" && line.tokens.size() == 3 ? State::Waiting : State::Taken);
        else if (word == "endif" && !states_.empty())
            states_.pop_back();
        else if (word.starts_with("el") && states_.empty())
            states_.push_back(State::Done);
        else if (word.starts_with("el"))
            states_.back() = states_.back() == State::Waiting ? State::Taken : State::Done;
    }

    [[nodiscard]] bool taken() const { return std::ranges::count(states_, State::Taken) == std::ssize(states_); }

private:
    enum class State : char { Waiting, Taken, Done };
    std::vector<State> states_;
};

class CEditor final : public SourceEditor {
public:
    CEditor(std::string_view source, const Speller& speller)
        : speller_(speller), text_(source, speller.sentinel(dvmh::Language::C)) {}

    [[nodiscard]] std::vector<DirectiveText> directivesAt(int number) const override {
        if (number < 1 || number > std::ssize(text_.lines))
            return {};
        const WrittenLine& line = *text_.logicalLineAt(text_.lines[number - 1].begin);
        if (line.isPragma(text_.sentinel))
            return {readPragma(line)};
        std::vector<DirectiveText> directives = readOperators(line);
        if (directives.empty() && mayBeMacroCall(line)) {
            directives.push_back(start(line.begin, usualOpening(line.begin)));
            directives.back().read(text_.slice(line.begin, line.end), Role::Frame);
        }
        return directives;
    }

    [[nodiscard]] std::vector<Splice> surround(const DirectiveText& anchor, Anchor::End regionEnd,
                                               const std::vector<std::string>& before,
                                               const std::vector<std::string>& after) const override {
        const std::string& lineEnd = anchor.layout.lineEnd;
        const bool ownLine = text_.logicalLineAt(anchor.begin())->begin == anchor.begin();
        std::string head;
        for (const std::string& code : before)
            head +=
                ownLine ? anchor.renderSibling(code) + lineEnd : std::string(trimmed(anchor.renderSibling(code))) + " ";
        std::vector<Splice> splices = {{anchor.begin(), anchor.begin(), head}};
        if (const auto role = keywordOf(anchor, speller_).role;
            role == Keyword::Role::Standalone || role == Keyword::Role::ParallelLoop)
            return splices;

        const std::size_t end = regionEnd.line > 0 ? afterBrace(regionEnd) : endOfBlockAfter(anchor.end());
        std::string tail;
        for (const std::string& code : after)
            tail += lineEnd + anchor.renderSibling(code);
        if (const auto brace = openingBrace(anchor)) {
            splices.insert(splices.begin(), *brace);
            tail += lineEnd + std::string(text_.indentationAt(brace->begin - 1)) + "}";
        }
        const WrittenLine& last = *text_.logicalLineAt(end - 1);
        if (last.tokens.back().end == end || tail.empty())
            splices.push_back({last.end, last.end, tail});
        else
            splices.push_back({end, text_.source.find_first_not_of(" \t", end),
                               tail + lineEnd + std::string(text_.indentationAt(end))});
        return splices;
    }

    [[nodiscard]] Splice precede(int line, const std::string& code) const override {
        const std::size_t at = startOf(line);
        const DirectiveText model = start(at, usualOpening(at));
        return {at, at, model.renderSibling(code) + model.layout.lineEnd};
    }

    [[nodiscard]] int lineForStandalone(int line) const override {
        auto first = firstOnItsLine(text_.statements.outermostWithoutBraces(startOf(line)));
        while (first != text_.logical.begin() && std::prev(first)->isPragma("omp"))
            --first;
        return numberOf(first->begin);
    }

    [[nodiscard]] int lineOfSimpleStatement(int line) const override {
        return numberOf(firstOnItsLine(text_.statements.simpleStatement(startOf(line)))->begin);
    }

    [[nodiscard]] std::vector<Splice> append(const DirectiveText& anchor, Anchor::End regionEnd,
                                             const std::vector<std::string>& codes) const override {
        const std::size_t end = regionEnd.line > 0 ? afterBrace(regionEnd) : endOfBlockAfter(anchor.end());
        const std::string& lineEnd = anchor.layout.lineEnd;
        const std::string indentation(text_.indentationAt(end - 1));
        std::string text;
        for (const std::string& code : codes)
            text += anchor.renderSibling(code) + lineEnd;
        const WrittenLine& last = *text_.logicalLineAt(end - 1);
        const auto next = std::next(text_.logicalLineAt(anchor.begin()));
        if (next != text_.logical.end() && next->token(0) == "{" && last.tokens.front().end == end)
            return {{last.begin, last.begin, text}};
        return {{anchor.end(), anchor.end(), lineEnd + indentation + "{"},
                {end, end, lineEnd + text + indentation + "}"}};
    }

    [[nodiscard]] std::vector<Splice> insert(const std::vector<Insertion>& insertions) const override {
        return insertInC(text_, insertions, speller_.syntax(dvmh::Language::C).mayFollowLabel);
    }

    [[nodiscard]] bool runsWithLine(const Anchor& statement, bool above) const override {
        const std::size_t first = offsetOf(text_.lines, statement.line, statement.column);
        const std::size_t last = offsetOf(text_.lines, statement.end.line, statement.end.column);
        const std::vector<WrittenToken>& tokens = text_.logicalLineAt(above ? first : last)->tokens;
        if (statement.isBareBody || tokens.empty())
            return false;
        return above ? tokens.front().begin == first && text_.statements.afterLabels(first) == first
                     : tokens.back().end == last + 1;
    }

    [[nodiscard]] std::vector<Splice> remove(const DirectiveText& directive, Anchor::End /*regionEnd*/) const override {
        const WrittenLine& line = *text_.logicalLineAt(directive.begin());
        if (directive.begin() != line.begin || line.tokens.back().end > directive.end())
            return {{directive.begin(), directive.end(), ""}};
        return {{line.begin, line.end + lineAround(text_.lines, line.end).ending.size(), ""}};
    }

    [[nodiscard]] std::string matchCase(const std::string& code, bool /*keywordFirst*/,
                                        const DirectiveText& /*anchor*/) const override {
        return code;
    }

private:
    [[nodiscard]] std::size_t startOf(int line) const {
        if (line < 1 || line > std::ssize(text_.lines))
            throw Unfixable("the file has no line " + std::to_string(line));
        return text_.lines[line - 1].begin;
    }

    [[nodiscard]] int numberOf(std::size_t offset) const {
        return static_cast<int>(&lineAround(text_.lines, offset) - text_.lines.data()) + 1;
    }

    [[nodiscard]] std::vector<WrittenLine>::const_iterator firstOnItsLine(const WrittenToken& token) const {
        const auto line = text_.logicalLineAt(token.begin);
        if (line->tokens.front().begin != token.begin)
            throw Unfixable(fmt::format("the statement at line {} needs a line of its own", numberOf(token.begin)));
        return line;
    }

    [[nodiscard]] std::string usualOpening(std::size_t offset) const {
        return fmt::format("{}#pragma {} ", text_.indentationAt(offset), text_.sentinel);
    }

    /// A directive that has read no bytes yet.
    [[nodiscard]] DirectiveText start(std::size_t offset, const std::string& opening) const {
        DirectiveText directive(offset);
        directive.layout = text_.layoutAt(offset, text_.indentationAt(offset));
        directive.layout.opening = opening;
        return directive;
    }

    /// Within a logical line, every line break outside a comment belongs to a splice.
    [[nodiscard]] Role roleOf(std::size_t offset, const WrittenLine& line) const {
        if (std::ranges::any_of(line.comments, [&](const WrittenToken& comment) {
                return comment.begin <= offset && offset < comment.end;
            }))
            return Role::Comment;
        const Line& physical = lineAround(text_.lines, offset);
        if (offset >= physical.end())
            return Role::LineEnd;
        const std::size_t last = physical.text.find_last_not_of(" \t");
        const bool spliced = last != nowhere && physical.text[last] == '\\';
        return spliced && offset >= physical.begin + last ? Role::Frame : Role::Code;
    }

    void readCode(DirectiveText& directive, std::size_t end, const WrittenLine& line) const {
        for (std::size_t at = directive.end(); at < end; ++at)
            directive.read(text_.source.substr(at, 1), roleOf(at, line));
    }

    [[nodiscard]] DirectiveText readPragma(const WrittenLine& line) const {
        const std::string_view opening =
            text_.slice(line.begin, line.tokens.size() > 3 ? line.tokens[3].begin : line.end);
        const bool plain = opening.find_first_of("/\\") == nowhere;
        DirectiveText directive = start(line.begin, plain ? std::string(opening) : usualOpening(line.begin));
        directive.read(text_.slice(line.begin, line.tokens[2].end), Role::Frame);
        readCode(directive, line.end, line);
        if (const Line& last = lineAround(text_.lines, line.end);
            last.begin > line.begin && !last.indentation().empty())
            directive.layout.continuation = last.indentation();
        return directive;
    }

    /// Where the directive's code begins in the string of a `_Pragma`; nothing if the string is another pragma's.
    [[nodiscard]] std::optional<std::size_t> codeIn(const WrittenToken& string) const {
        const std::size_t word = text_.source.find_first_not_of(blanks, string.begin + 1);
        if (!string.text.starts_with('"') || word >= string.end ||
            !text_.slice(word, string.end).starts_with(text_.sentinel))
            return std::nullopt;
        const std::size_t code = text_.source.find_first_not_of(blanks, word + text_.sentinel.size());
        return code > word + text_.sentinel.size() && code < string.end ? std::optional(code) : std::nullopt;
    }

    [[nodiscard]] std::vector<DirectiveText> readOperators(const WrittenLine& line) const {
        std::vector<DirectiveText> directives;
        for (std::size_t number = 0; number < line.tokens.size(); ++number) {
            if (line.token(number) != "_Pragma" || line.token(number + 1) != "(" || line.token(number + 3) != ")")
                continue;
            const WrittenToken& string = line.tokens[number + 2];
            const std::optional<std::size_t> code = codeIn(string);
            if (!code)
                continue;
            const std::size_t at = line.tokens[number].begin;
            const std::size_t first = trimmed(text_.slice(line.begin, at)).empty() ? line.begin : at;
            DirectiveText& directive = directives.emplace_back(
                start(first, fmt::format("{}_Pragma(\"{} ", text_.indentationAt(at), text_.sentinel)));
            directive.layout.closing = "\")";
            directive.layout.columns = 0;
            directive.read(text_.slice(first, *code), Role::Frame);
            readCode(directive, string.end - 1, line);
            directive.read(text_.slice(string.end - 1, line.tokens[number + 3].end), Role::Frame);
        }
        return directives;
    }

    /// The offset just after the `}` or `;` that the compiler has recorded.
    [[nodiscard]] std::size_t afterBrace(Anchor::End brace) const {
        if (brace.line <= std::ssize(text_.lines)) {
            const std::size_t end = text_.lines[brace.line - 1].begin + brace.column;
            const auto isIt = [&](const WrittenToken& token) {
                return token.end == end && isAnyOf(token.text, {"}", ";"});
            };
            if (std::ranges::any_of(text_.logicalLineAt(end - 1)->tokens, isIt))
                return end;
        }
        throw Unfixable("the region's '}' is not found");
    }

    /// The offset just after the `}` of the block that comes next.
    [[nodiscard]] std::size_t endOfBlockAfter(std::size_t offset) const {
        FirstBranches branches;
        int depth = 0;
        for (const WrittenLine& line : std::ranges::subrange(text_.logicalLineAt(offset), text_.logical.end())) {
            if (line.isForPreprocessor())
                branches.pass(line);
            if (line.isForPreprocessor() || !branches.taken())
                continue;
            for (const WrittenToken& token : line.tokens) {
                if (token.begin < offset)
                    continue;
                if (depth == 0 && token.text != "{")
                    throw Unfixable("no '{' follows the directive; a macro may hide it");
                depth += static_cast<int>(token.text == "{");
                if (token.text == "}" && --depth == 0)
                    return token.end;
            }
        }
        throw Unfixable("the region's '}' is not found");
    }

    /// A region that is the whole body of an `if`, a loop or an OpenMP construct needs braces before other directives
    /// can stand beside it.
    [[nodiscard]] std::optional<Splice> openingBrace(const DirectiveText& region) const {
        bool conditional = false;
        for (auto line = std::next(text_.logicalLineAt(region.begin())); line != text_.logical.begin();) {
            --line;
            const auto next = std::ranges::lower_bound(line->tokens, region.begin(), {}, &WrittenToken::begin);
            if (next == line->tokens.begin())
                continue;
            if (isOpenMpConstruct(*line))
                return Splice{line->end, line->end,
                              region.layout.lineEnd + std::string(text_.indentationAt(line->begin)) + "{"};
            if (line->isForPreprocessor()) {
                conditional |= line->token(1).starts_with("el") || line->token(1) == "endif";
                continue;
            }
            const WrittenToken& previous = *std::prev(next);
            if (isAnyOf(previous.text, {";", "{", "}", ":"}))
                break;
            if (conditional)
                throw Unfixable("the region needs braces around it, and an #if stands in their way");
            return Splice{previous.end, previous.end, " {"};
        }
        return std::nullopt;
    }

    const Speller& speller_;
    CText text_;
};

} // namespace

std::unique_ptr<SourceEditor> makeCEditor(std::string_view source, const Speller& speller) {
    return std::make_unique<CEditor>(source, speller);
}

} // namespace dvm
