#include "compare/tools/fixing/c_insertions.h"

#include <fmt/format.h>

#include <map>
#include <ranges>
#include <set>

namespace dvm {
namespace {

class CInserter {
public:
    CInserter(const CText& text, bool mayFollowLabel) : text_(text), mayFollowLabel_(mayFollowLabel) {}

    std::vector<Splice> insert(const std::vector<Insertion>& insertions) {
        std::vector<Site> sites;
        for (const Insertion& insertion : insertions)
            sites.push_back(siteOf(insertion));
        for (const Site& site : std::views::reverse(sites))
            close(site);
        for (const Site& site : sites)
            open(site);
        for (const std::size_t end : labelEnds_)
            splices_.push_back({end, end, ";"});
        for (const auto& [offset, gap] : gaps_)
            splices_.push_back(fill(offset, gap));
        return std::move(splices_);
    }

private:
    /// Where an insertion goes, and what it needs there.
    struct Site {
        const Insertion* insertion;
        std::size_t begin; ///< The first token, after any labels.
        std::size_t end;   ///< Just after the last token.
        std::string indentation;
        /// If a body gets braces: the indentation of its loop or branch, and where `{` can follow that on its line.
        std::optional<std::string> headerIndentation;
        std::optional<std::size_t> headerEnd;
        bool bracesInConstruct = false;
    };

    /// The new lines at the start of a line, or before a token that then begins one.
    struct Gap {
        std::size_t begin = 0; ///< The blanks from here on are replaced.
        std::vector<std::string> lines;
        std::optional<std::string> lead; ///< What precedes the token; nothing if the gap is between lines.
        bool joinsLastLine = false;      ///< As in `} else`.
    };

    [[nodiscard]] std::size_t tokenFrom(std::size_t offset) const {
        for (auto line = text_.logicalLineAt(offset); line != text_.logical.end(); ++line)
            if (const auto token = std::ranges::lower_bound(line->tokens, offset, {}, &c::WrittenToken::begin);
                token != line->tokens.end())
                return token->begin;
        return text_.source.size();
    }

    [[nodiscard]] bool beginsLine(std::size_t token) const {
        const c::WrittenLine& line = *text_.logicalLineAt(token);
        return line.tokens.empty() || line.tokens.front().begin >= token;
    }

    [[nodiscard]] Site siteOf(const Insertion& insertion) const {
        const Anchor& anchor = insertion.anchor;
        const std::size_t first = offsetOf(text_.lines, anchor.line, anchor.column);
        const std::size_t end = offsetOf(text_.lines, anchor.end.line, anchor.end.column) + 1;
        const c::WrittenLine& last = *text_.logicalLineAt(end - 1);
        const bool endsToken = std::ranges::binary_search(last.tokens, end, {}, &c::WrittenToken::end);
        if (tokenFrom(first) != first || end <= first || !(endsToken || last.isForPreprocessor()))
            throw Unfixable(fmt::format("line {} does not spell out the statement; a macro may make it", anchor.line));

        Site site{&insertion, tokenFrom(text_.statements.afterLabels(first)),
                  last.isForPreprocessor() ? last.end : end};
        site.indentation = indentationOf(site.begin);
        site.bracesInConstruct =
            !insertion.construct.empty() && (insertion.hasStandalones() || insertion.sharesBegin ||
                                             !text_.statements.isOneBlockOrLoop(site.begin, site.end));
        const bool needsBraces = anchor.isBareBody && insertion.hasStandalones();
        if (needsBraces || !insertion.construct.empty())
            leaveConditionals(site);
        if (needsBraces)
            findHeader(site, first);
        return site;
    }

    /// That of the statement, once it begins a line. A directive above it may be indented otherwise.
    [[nodiscard]] std::string indentationOf(std::size_t begin) const {
        const c::WrittenToken* token = text_.statements.from(begin);
        if (token == nullptr)
            return "";
        std::string own(text_.indentationAt(token->begin));
        if (beginsLine(token->begin))
            return own;
        // The line may begin with a statement of the same level.
        const c::WrittenLine& line = *text_.logicalLineAt(token->begin);
        const auto opensLevel = [&](const c::WrittenToken& other) {
            return other.begin < begin &&
                   isAnyOf(other.text, {"{", "if", "else", "for", "while", "do", "case", "default"});
        };
        return std::ranges::any_of(line.tokens, opensLevel) || own.empty() ? own + text_.step : own;
    }

    void leaveConditionals(Site& site) const {
        const std::size_t firstLine = text_.logicalLineAt(site.begin) - text_.logical.begin();
        const std::size_t lastLine = text_.logicalLineAt(site.end - 1) - text_.logical.begin();
        std::size_t first = firstLine;
        std::size_t last = lastLine;
        text_.groups.widen(first, last);
        if ((first != firstLine && !beginsLine(site.begin)) || (last != lastLine && !beginsLine(tokenFrom(site.end))))
            throw Unfixable("the statements begin and end in different branches of an #if");
        if (first != firstLine)
            site.begin = tokenFrom(text_.logical[first].begin);
        if (last != lastLine)
            site.end = text_.logical[last].end;
    }

    void findHeader(Site& site, std::size_t first) const {
        site.headerIndentation = text_.indentationAt(text_.statements.headerOf(first).begin);
        const c::WrittenToken* previous = text_.statements.before(first);
        // A label inside the braces is as good as one outside, but no line for the preprocessor may come between.
        const std::size_t next = previous != nullptr ? tokenFrom(previous->end) : nowhere;
        if (next == std::min(first, site.begin) && (!text_.bracesBeginLines || first < site.begin))
            site.headerEnd = previous->end;
    }

    Gap& gapAt(std::size_t token) {
        if (beginsLine(token)) {
            const std::size_t line = text_.logicalLineAt(token)->begin;
            return gaps_.try_emplace(line, Gap{line}).first->second;
        }
        const std::size_t blank = text_.source.find_last_not_of(blanks, token - 1) + 1;
        return gaps_.try_emplace(token, Gap{blank, {}, std::string(text_.indentationAt(token))}).first->second;
    }

    Gap& gapAfter(const Site& site) {
        const std::size_t next = tokenFrom(site.end);
        const auto line = text_.logicalLineAt(site.end - 1);
        const c::WrittenToken* token = text_.statements.from(site.end);
        if (!text_.bracesBeginLines && token != nullptr && token->text == "else" &&
            text_.source.find_first_not_of(" \t\r\n", site.end) == token->begin)
            return gaps_.try_emplace(next, Gap{site.end, {}, "", true}).first->second;
        if (next < line->end)
            return gapAt(next);
        const std::size_t below = std::next(line) != text_.logical.end() ? std::next(line)->begin : text_.source.size();
        return gaps_.try_emplace(below, Gap{below}).first->second;
    }

    [[nodiscard]] std::string pragma(const Site& site, const std::string& code) const {
        DirectiveText model(0);
        model.layout = text_.layoutAt(site.begin, text_.pragmasBeginLines(site.begin) ? "" : site.indentation);
        return model.renderSibling(code);
    }

    void close(const Site& site) {
        std::vector<std::string> lines;
        for (const std::string& code : site.insertion->after)
            lines.push_back(pragma(site, code));
        if (site.bracesInConstruct)
            lines.push_back(site.indentation + "}");
        if (site.headerIndentation)
            lines.push_back(*site.headerIndentation + "}");
        if (!lines.empty())
            std::ranges::move(lines, std::back_inserter(gapAfter(site).lines));
    }

    void open(const Site& site) {
        const Insertion& insertion = *site.insertion;
        std::vector<std::string> lines;
        if (site.headerEnd)
            splices_.push_back({*site.headerEnd, *site.headerEnd, " {"});
        else if (site.headerIndentation)
            lines.push_back(*site.headerIndentation + "{");
        if (!insertion.construct.empty())
            lines.push_back(pragma(site, insertion.construct));
        if (site.bracesInConstruct)
            lines.push_back(site.indentation + "{");
        if (lines.empty() && insertion.before.empty() && !site.headerEnd)
            return;

        Gap& gap = gapAt(site.begin);
        const c::WrittenToken* previous = text_.statements.before(site.begin);
        if (!mayFollowLabel_ && gap.lines.empty() && lines.empty() && !insertion.before.empty() &&
            previous != nullptr && previous->text == ":")
            labelEnds_.insert(previous->end);
        for (const std::string& code : insertion.before)
            lines.push_back(pragma(site, code));
        std::ranges::move(lines, std::back_inserter(gap.lines));
        if (gap.lead)
            gap.lead = site.indentation;
    }

    [[nodiscard]] Splice fill(std::size_t offset, const Gap& gap) const {
        const std::string lineEnd = text_.lineEndAt(gap.begin);
        const bool breaksLine = gap.lead || (offset > 0 && text_.source[offset - 1] != lineEnd.back());
        std::string text = breaksLine ? lineEnd : "";
        for (const std::string& line : gap.lines)
            text += line + lineEnd;
        if (gap.joinsLastLine && gap.lines.back().ends_with('}'))
            text.replace(text.size() - lineEnd.size(), lineEnd.size(), " ");
        return {gap.begin, offset, text + gap.lead.value_or("")};
    }

    const CText& text_;
    bool mayFollowLabel_;
    std::map<std::size_t, Gap> gaps_; ///< By their ends.
    std::set<std::size_t> labelEnds_;
    std::vector<Splice> splices_;
};

} // namespace

std::vector<Splice> insertInC(const CText& text, const std::vector<Insertion>& insertions, bool mayFollowLabel) {
    return CInserter(text, mayFollowLabel).insert(insertions);
}

} // namespace dvm
