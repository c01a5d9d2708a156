#include "compare/tools/fixing/clauses.h"
#include "compare/tools/fixing/fortran_insertions.h"
#include "compare/tools/fixing/source_editor.h"

#include <boost/algorithm/string/case_conv.hpp>

#include <algorithm>
#include <map>
#include <regex>

namespace dvm {
namespace {

using Kind = FortranLine::Kind;
using Role = DirectiveText::Role;

constexpr std::size_t markColumn = fortran::SourceForm::markColumn;

/// Calls `visit` for each name or number, and each other character.
template <class Visit>
void forEachToken(std::string_view code, const Visit& visit) {
    while (!code.empty()) {
        const std::size_t length = std::ranges::find_if_not(code, isNameCharacter) - code.begin();
        const std::string token(code.substr(0, std::max<std::size_t>(length, 1)));
        code.remove_prefix(token.size());
        visit(token);
    }
}

/// The text before the line's first word.
std::string leadOf(const FortranLine& line) {
    return std::string(
        line.text.substr(0, std::min(line.text.find_first_not_of(blanks, line.codeBegin), line.codeEnd)));
}

class FortranEditor final : public SourceEditor {
public:
    FortranEditor(std::string_view source, fortran::SourceForm form, const Speller& speller)
        : speller_(speller), text_(source, form, speller.sentinel(dvmh::Language::Fortran)),
          width_(form.fixed() ? form.fixedColumns : usualWidth(source)) {
        for (std::size_t index = 0; index < text_.lines.size(); ++index) {
            const FortranLine& line = text_.lines[index];
            if (line.kind == Kind::Directive)
                directiveLines_.push_back(index);
            if (line.kind == Kind::Directive && line.continues && form.fixed() && !continuationMark_)
                continuationMark_ = line.text[markColumn];
        }
        // A name's spelling in a directive takes precedence over its spelling in a statement.
        for (const Kind kind : {Kind::Directive, Kind::Statement})
            for (const FortranLine& line : text_.lines)
                forEachToken(line.kind == kind ? line.code() : "", [&](const std::string& word) {
                    spellings_.try_emplace(boost::to_lower_copy(word), word);
                });
    }

    [[nodiscard]] std::vector<DirectiveText> directivesAt(int line) const override {
        if (line < 1 || line > std::ssize(text_.lines) || text_.lines[line - 1].kind != Kind::Directive)
            return {};
        return {read(text_.linesWith(line - 1))};
    }

    [[nodiscard]] std::vector<Splice> surround(const DirectiveText& anchor, Anchor::End regionEnd,
                                               const std::vector<std::string>& before,
                                               const std::vector<std::string>& after) const override {
        std::vector<Splice> splices;
        splices.reserve(before.size() + after.size());
        for (const std::string& code : before)
            splices.push_back({anchor.begin(), anchor.begin(), anchor.renderSibling(code) + anchor.layout.lineEnd});
        for (const std::string& code : after) {
            const std::size_t end = endOfRegion(anchor, regionEnd);
            splices.push_back({end, end, anchor.layout.lineEnd + anchor.renderSibling(code)});
        }
        return splices;
    }

    [[nodiscard]] Splice precede(int line, const std::string& code) const override {
        if (line < 1 || line > std::ssize(text_.lines))
            throw Unfixable("the file has no line " + std::to_string(line));
        const FortranLine& below = text_.lines[line - 1];
        const DirectiveText model = modelFor(line - 1, below.indentation());
        return {below.begin, below.begin, model.renderSibling(matchCase(code, true, model)) + model.layout.lineEnd};
    }

    [[nodiscard]] std::vector<Splice> insert(const std::vector<Insertion>& insertions) const override {
        return insertions_.insert(insertions);
    }

    [[nodiscard]] bool runsWithLine(const Anchor& statement, bool above) const override {
        return insertions_.runsWithLine(statement, above);
    }

    [[nodiscard]] std::vector<Splice> remove(const DirectiveText& directive, Anchor::End regionEnd) const override {
        const auto withLineEnd = [&](const DirectiveText& own) {
            const auto below = std::ranges::upper_bound(text_.lines, own.end(), {}, &FortranLine::begin);
            return Splice{own.begin(), own.end() + std::prev(below)->ending.size(), ""};
        };
        if (keywordOf(directive, speller_).role == Keyword::Role::Standalone)
            return {withLineEnd(directive)};
        if (regionEnd.line == 0)
            throw Unfixable("the end of the construct is not known");
        return {withLineEnd(directive), withLineEnd(endDirective(directive, regionEnd))};
    }

    [[nodiscard]] int lineForStandalone(int line) const override {
        const std::size_t first = statementAt(line).front();
        if (matches(first, R"(\d*(else(if\(.*\)then\w*)?|case\(.*\)\w*))"))
            throw Unfixable("the code is the condition of a branch that follows another");
        return static_cast<int>(first) + 1;
    }

    [[nodiscard]] int lineOfSimpleStatement(int line) const override {
        const std::size_t first = statementAt(line).front();
        if (matches(first, R"((\d|if\(|where\(|forall\(|.*;).*)"))
            throw Unfixable("the update needs a line of its own, with no label");
        return static_cast<int>(first) + 1;
    }

    [[nodiscard]] std::vector<Splice> append(const DirectiveText& anchor, Anchor::End regionEnd,
                                             const std::vector<std::string>& codes) const override {
        const std::size_t at = endDirective(anchor, regionEnd).begin();
        std::vector<Splice> splices;
        splices.reserve(codes.size());
        for (const std::string& code : codes)
            splices.push_back({at, at, anchor.renderSibling(code) + anchor.layout.lineEnd});
        return splices;
    }

    /// The language's own words follow the anchor's keyword, and the program's are spelled as the file has them.
    [[nodiscard]] std::string matchCase(const std::string& code, bool keywordFirst,
                                        const DirectiveText& anchor) const override {
        const std::string keyword(trimmed(anchor.code()).substr(0, 2));
        const bool upper = keyword == boost::to_upper_copy(keyword);
        std::string result;
        int depth = 0;
        bool afterColon = false;
        forEachToken(code, [&](const std::string& token) {
            depth += nesting(token.front());
            afterColon |= depth == 0 && token == ":";
            const auto known = spellings_.find(boost::to_lower_copy(token));
            const bool isKeyword = keywordFirst && depth == 0 && !afterColon;
            if (known != spellings_.end() && !isKeyword)
                result += known->second;
            else
                result += upper ? boost::to_upper_copy(token) : boost::to_lower_copy(token);
        });
        return result;
    }

private:
    /// A directive in the style of the nearest one, or else in that of the line's statement.
    [[nodiscard]] DirectiveText modelFor(std::size_t line, std::string_view indentation) const {
        if (directiveLines_.empty())
            return firstDirective(line, indentation);
        auto nearest = std::ranges::lower_bound(directiveLines_, line);
        if (nearest == directiveLines_.end() ||
            (nearest != directiveLines_.begin() && line - nearest[-1] < *nearest - line))
            --nearest;
        return read(text_.linesWith(*nearest));
    }

    [[nodiscard]] DirectiveText firstDirective(std::size_t line, std::string_view indentation) const {
        const std::string_view text = text_.lines[line].text;
        const auto* const letter = std::ranges::find_if(text, [](unsigned char c) { return std::isalpha(c) != 0; });
        const bool upper = letter != text.end() && std::isupper(static_cast<unsigned char>(*letter)) != 0;
        const std::string sentinel(speller_.sentinel(dvmh::Language::Fortran));
        const std::string start = std::string(text_.form.fixed() ? "" : indentation) + "!" +
                                  (upper ? boost::to_upper_copy(sentinel) : sentinel);
        const std::string_view ending = text_.lines.front().ending;
        DirectiveText model(0);
        model.read(upper ? "AA" : "aa", Role::Code);
        model.layout = {.opening = start + " ",
                        .lineEnd = ending.empty() ? "\n" : std::string(ending),
                        .breakMark = text_.form.fixed() ? "" : " &",
                        .continuation = start + "&    ",
                        .columns = width_,
                        .fixedForm = text_.form.fixed()};
        return model;
    }

    /// Where the file indents its directives, the new one is indented like its statement.
    [[nodiscard]] std::string renderBeside(const std::string& code, std::size_t line,
                                           std::string_view indentation) const {
        DirectiveText model = modelFor(line, indentation);
        if (!text_.form.fixed() && model.layout.opening.find_first_not_of(blanks) > 0)
            for (std::string* start : {&model.layout.opening, &model.layout.continuation})
                start->replace(0, start->find_first_not_of(blanks), indentation);
        return model.renderSibling(matchCase(code, true, model));
    }

    [[nodiscard]] std::vector<std::size_t> statementAt(int line) const {
        if (line < 1 || line > std::ssize(text_.lines) || text_.lines[line - 1].kind != Kind::Statement)
            throw Unfixable("no statement is found at line " + std::to_string(line));
        return text_.linesWith(line - 1);
    }

    /// Whether the statement that begins on this line has that form, without its blanks.
    [[nodiscard]] bool matches(std::size_t first, const char* pattern) const {
        // The beginning tells the kind of a statement, and std::regex needs stack in proportion to the text.
        constexpr std::size_t longest = 1000;
        std::string code;
        for (const std::size_t index : text_.linesWith(first))
            code += text_.lines[index].code();
        std::erase_if(code, [](char c) { return blanks.find(c) != nowhere; });
        return std::regex_match(code.substr(0, longest), std::regex(pattern, std::regex::icase));
    }

    [[nodiscard]] DirectiveText read(const std::vector<std::size_t>& indices) const {
        const FortranLine& first = text_.lines[indices.front()];
        DirectiveText directive(first.begin);
        directive.layout = layoutOf(indices);
        for (std::size_t index = indices.front(); index <= indices.back(); ++index) {
            const FortranLine& line = text_.lines[index];
            if (line.kind == Kind::Directive)
                readLine(directive, line);
            else
                directive.read(line.text, Role::Comment);
            if (index < indices.back())
                directive.read(line.ending, Role::LineEnd);
        }
        return directive;
    }

    void readLine(DirectiveText& directive, const FortranLine& line) const {
        directive.read(line.text.substr(0, line.codeBegin), Role::Frame);
        directive.read(line.code(), Role::Code);
        const std::string_view rest = line.text.substr(line.codeEnd);
        const std::size_t comment = std::min(rest.find('!'), rest.size());
        if (text_.form.fixed() && line.codeEnd == width_) {
            directive.read(rest, Role::Sequence);
        } else {
            directive.read(rest.substr(0, comment), Role::Frame);
            directive.read(rest.substr(comment), Role::Comment);
        }
    }

    [[nodiscard]] Layout layoutOf(const std::vector<std::size_t>& indices) const {
        const FortranLine& first = text_.lines[indices.front()];
        const bool fixed = text_.form.fixed();
        Layout layout{.opening = leadOf(first),
                      .lineEnd = std::string(first.ending.empty() ? text_.lines.front().ending : first.ending),
                      .breakMark = fixed ? "" : " &",
                      .columns = width_,
                      .fixedForm = fixed};
        const std::size_t sentinelEnd = first.indentation().size() + markColumn;
        layout.continuation = std::string(first.text.substr(0, sentinelEnd)) + continuationMark_.value_or('&') + "    ";
        if (const std::string own = leadOf(text_.lines[indices.back()]); indices.size() > 1 && own.size() < width_ / 2)
            layout.continuation = own;
        return layout;
    }

    [[nodiscard]] std::size_t endOfRegion(const DirectiveText& region, Anchor::End recorded) const {
        if (keywordOf(region, speller_).role != Keyword::Role::RegionAndLoop)
            return endDirective(region, recorded).end();
        if (recorded.line < 1 || recorded.line > std::ssize(text_.lines))
            throw Unfixable("the end of the loop is not in the same file");
        std::size_t last = text_.linesWith(recorded.line - 1).back();
        for (std::size_t next = last + 1; next < text_.lines.size() && text_.lines[next].kind != Kind::Statement;
             ++next) {
            if (text_.lines[next].kind != Kind::Directive)
                continue;
            if (keywordOf(read(text_.linesWith(next)), speller_).role != Keyword::Role::RegionOrLoopEnd)
                break;
            last = next;
        }
        return text_.lines[last].end();
    }

    [[nodiscard]] DirectiveText endDirective(const DirectiveText& region, Anchor::End recorded) const {
        for (std::size_t index = std::max(recorded.line - 1, 0); index < text_.lines.size(); ++index) {
            if (text_.lines[index].begin < region.end() || text_.lines[index].kind != Kind::Directive)
                continue;
            DirectiveText next = read(text_.linesWith(index));
            if (const auto role = keywordOf(next, speller_).role;
                role == Keyword::Role::RegionEnd || role == Keyword::Role::RegionOrLoopEnd)
                return next;
        }
        throw Unfixable("the region's end is not in the same file");
    }

    const Speller& speller_;
    FortranText text_;
    std::size_t width_;
    std::map<std::string, std::string> spellings_;
    std::vector<std::size_t> directiveLines_;
    std::optional<char> continuationMark_; ///< Of the directives in fixed form.
    FortranInsertions insertions_{text_, std::bind_front(&FortranEditor::renderBeside, this)};
};

} // namespace

std::unique_ptr<SourceEditor> makeFortranEditor(std::string_view source, fortran::SourceForm form,
                                                const Speller& speller) {
    return std::make_unique<FortranEditor>(source, form, speller);
}

} // namespace dvm
