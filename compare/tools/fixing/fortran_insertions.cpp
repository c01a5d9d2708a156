#include "compare/tools/fixing/fortran_insertions.h"

#include "compare/tools/fixing/fortran_statements.h"

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

namespace dvm {

/// The character of a statement that an anchor begins or ends with.
struct StatementCharacter {
    std::vector<WrittenStatement> statements; ///< Empty if the line holds a directive, of any kind.
    std::size_t number = 0;
    std::size_t character = 0;
    FortranPoint point;

    [[nodiscard]] bool inStatement() const { return !statements.empty(); }
    [[nodiscard]] const WrittenStatement& statement() const { return statements[number]; }
};

namespace {

constexpr std::size_t firstCodeColumn = fortran::SourceForm::markColumn + 1;
constexpr std::size_t freeFormColumns = 132;

/// What precedes the code of the line, with blanks in place of a label or a continuation mark.
std::string blankLeadOf(const FortranLine& line) {
    const std::size_t code = line.text.find_first_not_of(line.continues ? " \t" : " \t0123456789", line.codeBegin);
    std::string lead(line.text.substr(0, code));
    std::ranges::replace_if(lead, [](char c) { return c != '\t'; }, ' ');
    return lead;
}

StatementCharacter locateInFortran(const FortranText& text, int line, int column, bool isEnd) {
    offsetOf(text.lines, line, std::max(column, 1));
    const auto index = static_cast<std::size_t>(line - 1);
    StatementCharacter found{.point = {index, column > 0 ? column - 1 : text.lines[index].text.size()}};
    if (text.lines[index].kind != FortranLine::Kind::Statement)
        return found;
    found.statements = statementsAround(text, index);
    const auto isBefore = [&](const WrittenStatement& statement) {
        return isEnd ? statement.points.front() <= found.point : statement.points.back() < found.point;
    };
    found.number = std::ranges::count_if(found.statements, isBefore) - (isEnd ? 1 : 0);
    if (found.number >= found.statements.size())
        throw Unfixable(fmt::format("no statement is found at line {}", line));
    const std::vector<FortranPoint>& points = found.statement().points;
    found.character = isEnd ? points.size() - 1 : std::ranges::lower_bound(points, found.point) - points.begin();
    found.point = points[found.character];
    return found;
}

} // namespace

class FortranInsertions::Inserter {
public:
    explicit Inserter(const FortranInsertions& file) : file_(file), text_(file.text_) {}

    std::vector<Splice> insert(const std::vector<Insertion>& insertions) {
        std::vector<Site> sites;
        for (const Insertion& insertion : insertions)
            sites.push_back(siteOf(insertion));
        for (const Site& site : sites)
            planLabel(site);
        for (const Site& site : std::views::reverse(sites))
            close(site);
        for (const auto& [point, label] : labels_)
            moveLabel(label);
        for (const Site& site : sites)
            open(site);
        for (const auto& [line, lines] : betweenLines_)
            fill(line, lines);
        for (auto cut = cuts_.begin(); cut != cuts_.end(); ++cut)
            fill(cut->first, cut->second,
                 std::next(cut) == cuts_.end() || std::next(cut)->first.line != cut->first.line);
        return std::move(splices_);
    }

private:
    using Lines = std::vector<std::string>;

    struct Site {
        const Insertion* insertion;
        StatementCharacter begin;
        StatementCharacter end;
        std::string outerLead; ///< What precedes the statement, or its logical IF, on a line of its own.
        std::string lead;      ///< The same for the anchor itself.

        [[nodiscard]] bool isBody() const { return begin.character > 0; }
    };

    /// A place where one statement is to end, and the next to begin a line, although the source has no such break.
    struct Cut {
        FortranPoint earlier; ///< The last character before it.
        std::string then;     ///< Makes a logical IF a block IF.
        Lines lines;
        std::string lead;
    };

    /// A label that goes to a CONTINUE.
    struct MovedLabel {
        const Site* site;
        bool goesAfter;
    };

    [[nodiscard]] Site siteOf(const Insertion& insertion) const {
        const Anchor& anchor = insertion.anchor;
        Site site{&insertion, locateInFortran(text_, anchor.line, anchor.column, false),
                  locateInFortran(text_, anchor.end.line, anchor.end.column, true)};
        if (site.isBody() && (!anchor.isBareBody || site.begin.statement().code[site.begin.character - 1] != ')'))
            throw Unfixable(fmt::format("no statement begins at line {}, column {}", anchor.line, anchor.column));
        // A directive need not be indented like its statement.
        std::size_t line = site.begin.point.line;
        while (text_.lines[line].kind != FortranLine::Kind::Statement && line + 1 < text_.lines.size())
            ++line;
        if (text_.lines[line].kind == FortranLine::Kind::Statement)
            site.outerLead = blankLeadOf(text_.lines[text_.linesWith(line).front()]);
        site.lead = site.outerLead + (site.isBody() ? file_.step_ : "");
        if (!insertion.construct.empty() || site.isBody())
            leaveConditionals(site);
        return site;
    }

    void leaveConditionals(Site& site) const {
        const std::size_t firstLine =
            site.isBody() ? site.begin.statement().points.front().line : site.begin.point.line;
        std::size_t first = firstLine;
        std::size_t last = site.end.point.line;
        file_.groups_.widen(first, last);
        const bool beginsLine = site.begin.number == 0 && !site.isBody();
        const bool endsLine = site.end.number + 1 >= site.end.statements.size();
        if ((first != firstLine && !beginsLine) || (last != site.end.point.line && !endsLine))
            throw Unfixable("the statements begin and end in different branches of an #if");
        if (first != firstLine)
            site.begin = {.point = {first, 0}};
        if (last != site.end.point.line)
            site.end = {.point = {last, 0}};
    }

    /// A word of Fortran, in the case of the site's statement.
    [[nodiscard]] std::string word(const Site& site, const std::string& lower) const {
        const FortranPoint first = site.begin.statement().points.front();
        const bool upper = std::isupper(static_cast<unsigned char>(text_.lines[first.line].text[first.column])) != 0;
        return upper ? boost::to_upper_copy(lower) : lower;
    }

    [[nodiscard]] std::string directive(const Site& site, const std::string& code) const {
        return file_.render_(code, site.begin.point.line, site.lead);
    }

    Lines& gapBefore(const Site& site) {
        const StatementCharacter& at = site.begin;
        if (!at.inStatement() || (at.number == 0 && !site.isBody()))
            return betweenLines_[at.inStatement() ? text_.linesWith(at.point.line).front() : at.point.line];
        const WrittenStatement& own = at.statement();
        Cut& cut = cuts_[site.isBody() || own.label.empty() ? at.point : own.labelBegin];
        cut.earlier = site.isBody() ? own.points[at.character - 1] : at.statements[at.number - 1].points.back();
        cut.then = site.isBody() ? word(site, "then") : "";
        cut.lead = site.lead;
        return cut.lines;
    }

    Lines& gapAfter(const Site& site) {
        const StatementCharacter& at = site.end;
        if (at.number + 1 >= at.statements.size()) {
            const bool isOwn = text_.lines[at.point.line].kind != FortranLine::Kind::Comment;
            return betweenLines_[(isOwn ? text_.linesWith(at.point.line).back() : at.point.line) + 1];
        }
        const WrittenStatement& next = at.statements[at.number + 1];
        Cut& cut = cuts_[next.label.empty() ? next.points.front() : next.labelBegin];
        cut.earlier = at.point;
        cut.lead = blankLeadOf(text_.lines[text_.linesWith(at.point.line).front()]);
        return cut.lines;
    }

    /// A jump must arrive before the new directives, and a loop must end after them.
    void planLabel(const Site& site) {
        if (!site.begin.inStatement() || site.begin.statement().label.empty())
            return;
        const WrittenStatement& statement = site.begin.statement();
        const bool precedes = !site.isBody() && (!site.insertion->before.empty() || !site.insertion->construct.empty());
        const bool follows = site.isBody() || !site.insertion->after.empty() || !site.insertion->construct.empty();
        const LabelUse use = useOfLabel(text_, statement);
        if (use.endsLoop && use.mayBeJumpedTo)
            throw Unfixable(fmt::format("the statement at line {} both ends a DO loop and is jumped to; end the loop "
                                        "with END DO",
                                        site.insertion->anchor.line));
        if (use.endsLoop ? follows : precedes)
            labels_.try_emplace(statement.labelBegin, MovedLabel{&site, use.endsLoop});
    }

    void moveLabel(const MovedLabel& moved) {
        const Site& site = *moved.site;
        const WrittenStatement& statement = site.begin.statement();
        const auto [line, column] = statement.labelBegin;
        const std::size_t at = text_.lines[line].begin + column;
        splices_.push_back({at, at + statement.labelWidth, std::string(statement.labelWidth, ' ')});
        std::string start = site.outerLead + statement.label + " ";
        if (site.begin.number == 0 && statement.points.front().line == line)
            start = text_.lines[line].text.substr(0, statement.points.front().column);
        (moved.goesAfter ? gapAfter(site) : gapBefore(site)).push_back(start + word(site, "continue"));
    }

    void close(const Site& site) {
        Lines lines;
        for (const std::string& code : site.insertion->after)
            lines.push_back(directive(site, code));
        if (const std::string& code = site.insertion->construct; !code.empty())
            lines.push_back(directive(site, "end " + code.substr(0, code.find(' '))));
        if (site.isBody())
            lines.push_back(site.outerLead + word(site, file_.joinsEndIf_ ? "endif" : "end if"));
        if (!lines.empty())
            std::ranges::move(lines, std::back_inserter(gapAfter(site)));
    }

    void open(const Site& site) {
        Lines lines;
        if (!site.insertion->construct.empty())
            lines.push_back(directive(site, site.insertion->construct));
        for (const std::string& code : site.insertion->before)
            lines.push_back(directive(site, code));
        if (!lines.empty() || site.isBody())
            std::ranges::move(lines, std::back_inserter(gapBefore(site)));
    }

    [[nodiscard]] std::string lineEndAt(std::size_t line) const {
        const std::string_view own = text_.lines[std::min(line, text_.lines.size() - 1)].ending;
        const std::string_view ending = own.empty() ? text_.lines.front().ending : own;
        return ending.empty() ? "\n" : std::string(ending);
    }

    [[nodiscard]] std::string ended(const Lines& lines, std::size_t line) const {
        std::string text;
        for (const std::string& own : lines)
            text += own + lineEndAt(line);
        return text;
    }

    void fill(std::size_t line, const Lines& lines) {
        const FortranLine& last = text_.lines.back();
        const std::size_t at = line < text_.lines.size() ? text_.lines[line].begin : last.end() + last.ending.size();
        const bool breaksLine = line == text_.lines.size() && last.ending.empty();
        splices_.push_back({at, at, (breaksLine ? lineEndAt(line) : "") + ended(lines, line)});
    }

    [[nodiscard]] bool hasSequenceNumber(const FortranLine& line) const {
        return text_.form.fixed() && line.codeEnd == static_cast<std::size_t>(text_.form.fixedColumns) &&
               line.text.size() > line.codeEnd;
    }

    [[nodiscard]] bool thenFits(const Cut& cut) const {
        const std::size_t columns = text_.form.fixed() ? text_.form.fixedColumns : freeFormColumns;
        return cut.then.empty() || cut.earlier.column + cut.then.size() + 2 <= columns;
    }

    /// What ends the line before the cut, and then any line that continues it.
    [[nodiscard]] std::pair<std::string, Lines> endingOf(const Cut& cut) const {
        if (thenFits(cut))
            return {cut.then.empty() ? "" : " " + cut.then, {}};
        if (text_.form.fixed())
            return {"", {std::string(fortran::SourceForm::markColumn, ' ') + "& " + cut.then}};
        return {"&", {cut.lead + cut.then}};
    }

    void fill(FortranPoint later, const Cut& cut, bool isLastOfLine) {
        auto [ending, lines] = endingOf(cut);
        lines.insert(lines.end(), cut.lines.begin(), cut.lines.end());
        const FortranLine& first = text_.lines[cut.earlier.line];
        const FortranLine& second = text_.lines[later.line];
        const std::size_t from = first.begin + cut.earlier.column + 1;
        const std::size_t to = second.begin + later.column;
        if (&first == &second) {
            const std::string lead = leadInPlace(cut.lead, later);
            splices_.push_back({from, to, ending + lineEndAt(later.line) + ended(lines, later.line) + lead});
            if (isLastOfLine)
                keepSequenceNumber(second, later.column - std::min(lead.size(), later.column));
            return;
        }
        for (std::size_t line = cut.earlier.line + 1; line < later.line; ++line)
            if (text_.lines[line].kind == FortranLine::Kind::Statement)
                throw Unfixable(fmt::format("line {} continues a statement, but holds no code", line + 1));
        // What is left of the first line is blanks, `;` and `&`, and then a comment or a sequence number.
        const std::size_t rest = hasSequenceNumber(first) ? first.codeEnd : first.text.find('!', first.codeEnd);
        if (rest != nowhere)
            ending.resize(std::max(rest - cut.earlier.column - 1, ending.size() + (hasSequenceNumber(first) ? 0 : 1)),
                          ' ');
        splices_.push_back({from, rest != nowhere ? first.begin + rest : first.end(), ending});
        const std::string lead = leadInPlace(cut.lead, later);
        splices_.push_back({second.begin, to, ended(lines, later.line) + lead});
        if (isLastOfLine)
            keepSequenceNumber(second, later.column - std::min(lead.size(), later.column));
    }

    /// Code moves only to the left, so that it still fits. In fixed form a string that is continued must not move.
    [[nodiscard]] std::string leadInPlace(const std::string& wanted, FortranPoint code) const {
        const FortranLine& line = text_.lines[code.line];
        if (!text_.form.fixed())
            return wanted.size() <= code.column || line.text.size() + wanted.size() < freeFormColumns
                       ? wanted
                       : std::string(code.column, ' ');
        const bool isContinued = text_.linesWith(code.line).back() > code.line;
        const bool stays = wanted.size() > code.column || (isContinued && line.code().find_first_of("'\"") != nowhere);
        return stays ? std::string(std::max(code.column, firstCodeColumn), ' ') : wanted;
    }

    void keepSequenceNumber(const FortranLine& line, std::size_t shift) {
        if (hasSequenceNumber(line))
            splices_.push_back({line.begin + line.codeEnd, line.begin + line.codeEnd, std::string(shift, ' ')});
    }

    const FortranInsertions& file_;
    const FortranText& text_;
    std::map<std::size_t, Lines> betweenLines_; ///< By the line below.
    std::map<FortranPoint, Cut> cuts_;          ///< By the first character after them.
    std::map<FortranPoint, MovedLabel> labels_;
    std::vector<Splice> splices_;
};

FortranInsertions::FortranInsertions(const FortranText& text, Render render) : text_(text), render_(std::move(render)) {
    std::vector<std::string> leads;
    int joined = 0;
    for (const FortranLine& line : text.lines) {
        groups_.add(line.kind == FortranLine::Kind::Comment ? line.text : "");
        if (line.kind != FortranLine::Kind::Statement || line.continues)
            continue;
        leads.push_back(blankLeadOf(line));
        joined += static_cast<int>(boost::istarts_with(trimmed(line.code()), "endif")) -
                  static_cast<int>(boost::istarts_with(trimmed(line.code()), "end if"));
    }
    step_ = indentationStep(std::vector<std::string_view>(leads.begin(), leads.end()));
    joinsEndIf_ = joined > 0;
}

std::vector<Splice> FortranInsertions::insert(const std::vector<Insertion>& insertions) const {
    return Inserter(*this).insert(insertions);
}

bool FortranInsertions::runsWithLine(const Anchor& statement, bool above) const {
    const StatementCharacter begin = locateInFortran(text_, statement.line, statement.column, false);
    if (begin.character > 0 || (begin.inStatement() && !begin.statement().label.empty()))
        return false;
    if (above)
        return begin.number == 0;
    const StatementCharacter end = locateInFortran(text_, statement.end.line, statement.end.column, true);
    return end.number + 1 >= end.statements.size();
}

} // namespace dvm
