#include "translator/fortran/source/directive_lines.h"

#include "translator/directives/dvmh/dialects.h"
#include "translator/directives/openacc/dialects.h"
#include "translator/fortran/source/library_calls.h"
#include "translator/fortran/source/tokens.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace dvm::fortran {
namespace {

using directives::Token;
using llvm::StringRef;
using model::Refusal;

constexpr std::size_t sentinelWidth = SourceForm::markColumn;

class Scanner {
public:
    Scanner(const Listing& listing, const directives::Dialect& dialect, model::Diagnostics& diagnostics)
        : listing_(listing), form_(listing.form()), dialect_(dialect), diagnostics_(diagnostics) {}

    std::vector<SourceDirective> run() {
        for (line_ = 0; line_ < listing_.lines().size(); ++line_)
            diagnostics_.attempt([&] { scanLine(); });
        diagnostics_.attempt([&] { finish(); });
        return std::move(found_);
    }

private:
    [[nodiscard]] StringRef text() const { return listing_.lines()[line_].text; }
    [[nodiscard]] model::Position at(std::size_t column) const { return listing_.position(line_, column); }

    void scanLine() {
        const std::optional<std::size_t> start = form_.afterSentinel(text(), sentinel_);
        if (!start) {
            if (form_.holdsCode(text()))
                diagnostics_.attempt([&] { finish(); });
            refuseLookalike();
            return;
        }
        if (form_.fixed() && *start != sentinelWidth) {
            reportMisplaced(*start - sentinelWidth, "in fixed form, a directive's sentinel must fill columns 1 to 5");
            return;
        }
        const char next = *start < text().size() ? text()[*start] : ' ';
        const bool blank = next == ' ' || next == '\t';
        const SourceForm::Code code = form_.directiveCode(text(), *start);
        if (!code.markedAsContinuation && !expectsMore_) {
            diagnostics_.attempt([&] { finish(); });
            if (!form_.fixed() && next == '&')
                throw Refusal{at(*start),
                              "this line continues a directive, but the one before it does not end with '&'"};
            if (!form_.fixed() && !blank) {
                reportMisplaced(*start, "a blank must follow the sentinel of a directive");
                return;
            }
            open_.emplace().line = line_;
            open_->position = at(*start - sentinelWidth);
        } else if (!open_) {
            throw Refusal{at(*start), "column 6 marks this line as a continuation, but no directive comes before it"};
        }
        if (form_.fixed())
            warnOfIgnoredText(code);
        expectsMore_ = code.expectsMore;
        addTokens(code);
    }

    /// OpenACC defines a line with a misplaced sentinel as a comment, and programs switch directives off that way.
    void reportMisplaced(std::size_t column, const std::string& rule) const {
        if (dialect_.id() == dvmh::Dialect::Dvmh)
            throw Refusal{at(column), rule};
        diagnostics_.warning(at(column), "this is a comment: " + rule);
    }

    void refuseLookalike() const {
        if (form_.holdsCode(text())) {
            const std::size_t comment = endOfCode(text(), form_.fixed() ? sentinelWidth + 1 : 0);
            if (text().substr(comment + 1).starts_with_insensitive(sentinel_))
                reportMisplaced(comment, "a directive must have its line to itself");
            if (form_.fixed() && text().starts_with_insensitive("     !" + sentinel_))
                reportMisplaced(sentinelWidth, "in fixed form, a directive's sentinel must fill columns 1 to 5");
        }
        const std::string word = StringRef(sentinel_).trim('$').str();
        for (const std::string& misspelling : {word + " ", "$" + word + " ", word + "$ ", "$" + word + "$ "})
            if (const auto rest = form_.afterSentinel(text(), misspelling);
                rest && dialect_.kindAtStartOf(text().substr(*rest).ltrim()))
                diagnostics_.warning(at(*form_.commentMark(text())),
                                     "this line is a comment; the sentinel of a directive is !" +
                                         StringRef(sentinel_).upper());
    }

    /// Letters and digits beyond the last column are the sequence numbers of punched cards.
    void warnOfIgnoredText(const SourceForm::Code& code) const {
        const StringRef beyond = text().take_front(endOfCode(text(), code.begin)).substr(form_.fixedColumns).trim();
        if (!llvm::all_of(beyond, [](char c) { return llvm::isAlnum(c) || c == ' '; }) && beyond != "&")
            diagnostics_.warning(
                at(form_.fixedColumns),
                fmt::format("a line in fixed form ends at column {}; the rest is ignored", form_.fixedColumns));
    }

    void addTokens(const SourceForm::Code& code) {
        const StringRef part = code.expectsMore ? text().take_front(code.end) : text().take_front(code.end).rtrim();
        std::size_t from = code.begin;
        while ((from = part.find_first_not_of(" \t", from)) != StringRef::npos) {
            std::size_t length = std::max(
                {part.substr(from).take_while(isNamePart).size(), operatorLength(part.substr(from)), std::size_t{1}});
            if (const std::size_t close = part.find(part[from], from + 1);
                (part[from] == '"' || part[from] == '\'') && close != StringRef::npos)
                length = close + 1 - from;
            tokens_.push_back({part.substr(from, length).str(), at(from), llvm::isAlpha(part[from])});
            from += length;
        }
        end_ = at(part.size());
    }

    void finish() {
        std::optional<SourceDirective> directive = std::exchange(open_, std::nullopt);
        const std::vector<Token> tokens = std::exchange(tokens_, {});
        if (std::exchange(expectsMore_, false))
            throw Refusal{end_, "this directive ends with '&', but no line with the sentinel continues it"};
        if (!directive || tokens.empty())
            return;
        SourceDirective parsed{dialect_.parse(tokens, end_), directive->line};
        parsed.position = directive->position;
        found_.push_back(std::move(parsed));
    }

    const Listing& listing_;
    SourceForm form_;
    const directives::Dialect& dialect_;
    std::string sentinel_{dialect_.sentinel()};
    model::Diagnostics& diagnostics_;
    std::size_t line_ = 0;
    std::vector<SourceDirective> found_;

    std::optional<SourceDirective> open_;
    std::vector<Token> tokens_;
    model::Position end_;
    bool expectsMore_ = false;
};

std::optional<model::Position> firstSentinel(const Listing& listing, const directives::Dialect& dialect) {
    for (std::size_t line = 0; line < listing.lines().size(); ++line)
        if (const auto end = listing.form().afterSentinel(listing.lines()[line].text, dialect.sentinel()))
            return listing.position(line, *end - sentinelWidth);
    return std::nullopt;
}

} // namespace

std::string SourceDirective::textOf(directives::Phrase phrase) const {
    return withLibraryCalls(spellCompactly(phrase));
}

std::vector<directives::Phrase> SourceDirective::markerOperands() const {
    std::vector<directives::Phrase> operands = phrases();
    for (const directives::LoopIndex& index : all<directives::LoopIndex>())
        operands.push_back(index.variable);
    for (const directives::Private& clause : all<directives::Private>())
        operands.push_back(clause.variable);
    for (const directives::RemoteCopy& copy : all<directives::RemoteCopy>())
        for (const directives::Target::Subscript& subscript : copy.elements.subscripts)
            if (subscript.written && kind == directives::Kind::ParallelLoop)
                operands.push_back(*subscript.written);
    return operands;
}

std::size_t SourceDirective::operandNumber(directives::Phrase phrase) const {
    const std::vector<directives::Phrase> operands = markerOperands();
    return std::ranges::find(operands, phrase.begin, &directives::Phrase::begin) - operands.begin();
}

const directives::Dialect& chooseDialect(const Listing& listing, model::Diagnostics& diagnostics,
                                         const TranslationRequest& request) {
    if (!request.openAcc)
        return directives::dvmhInFortran();
    const std::optional<model::Position> dvmh = firstSentinel(listing, directives::dvmhInFortran());
    const std::optional<model::Position> openAcc = firstSentinel(listing, directives::openAccInFortran());
    if (dvmh && openAcc && !request.ignoreDirectives)
        diagnostics.error(*dvmh, fmt::format("one source cannot have both DVMH and OpenACC directives; the first of "
                                             "OpenACC is at line {}",
                                             openAcc->line));
    return dvmh ? directives::dvmhInFortran() : directives::openAccInFortran();
}

std::vector<SourceDirective> readDirectives(const Listing& listing, const directives::Dialect& dialect,
                                            model::Diagnostics& diagnostics, const TranslationRequest& request) {
    std::vector<SourceDirective> all = Scanner(listing, dialect, diagnostics).run();
    std::erase_if(all, [&](const SourceDirective& directive) {
        return (request.ignoreRegions && directive.traits().onlyForDevices) ||
               (!request.timing.intervals && directive.kind == directives::Kind::Interval);
    });
    return all;
}

} // namespace dvm::fortran
