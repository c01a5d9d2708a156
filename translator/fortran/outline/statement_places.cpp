#include "translator/fortran/outline/statement_places.h"

#include "translator/fortran/source/tokens.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Path.h>

namespace dvm::fortran {

using llvm::StringRef;

StatementPlaces::StatementPlaces(const ParsedSource& source, outline::Unit& unit, const std::string& sourceName)
    : source_(source), listing_(source.listing()), files_(unit.files, listing_.form().fixedColumns) {
    files_.numberOf(llvm::sys::path::remove_leading_dotslash(sourceName));
}

void StatementPlaces::enter(const ProgramUnit& unit) {
    unitFile_ = source_.position(unit.endStatement.begin).file;
}

std::optional<int> StatementPlaces::columnOf(model::Position position, bool isEnd) {
    const Listing::Line& line = listing_.lines()[listing_.lineOf(position)];
    const std::size_t column = position.handle - line.offset;
    const StringRef written = files_.line(files_.numberOf(line.file), line.number);
    const StringRef read = line.text;
    if (written.rtrim() == read.rtrim())
        return static_cast<int>(column) + 1;
    const auto codeOf = [&](StringRef text) {
        return text.take_front(listing_.form().statementCode(text).end).rtrim();
    };
    // A macro call may go on in the next line, and a comment may have been made code.
    if (!listing_.form().holdsCode(written) ||
        written.count('(') - written.count(')') != read.count('(') - read.count(')'))
        return std::nullopt;
    if (isEnd)
        return column + 1 >= codeOf(read).size() ? std::optional<int>(codeOf(written).size()) : std::nullopt;
    return read.take_front(column).trim().empty() ? std::optional<int>(written.find_first_not_of(" \t") + 1)
                                                  : std::nullopt;
}

outline::Statement StatementPlaces::between(model::Position first, model::Position last) {
    const std::optional<int> begin = columnOf(first, false);
    const std::optional<int> end = columnOf(last, true);
    // Other procedures may include the same file.
    const bool isOwn = first.file == unitFile_;
    return {.file = files_.numberOf(first.file),
            .begin = {first.line, begin.value_or(1)},
            .end = {last.line, end ? *end : placeOfLine(listing_.lineOf(last)).end.column},
            .canBePreceded = isOwn && begin,
            .canBeFollowed = isOwn && end && last.file == unitFile_};
}

outline::Statement StatementPlaces::place(const Statement& statement) {
    const StringRef text = source_.cooked({statement.source.begin, std::max(statement.end, statement.source.end)});
    const model::Position first = source_.position(statement.source.begin + (text.size() - text.ltrim().size()));
    outline::Statement placed = between(first, source_.position(statement.source.begin + text.rtrim().size() - 1));

    const SourceForm form = listing_.form();
    std::size_t line = listing_.lineOf(first);
    const Listing::Line& own = listing_.lines()[line];
    if (!StringRef(own.text).take_front(first.handle - own.offset).trim().empty())
        return placed;
    for (; line > 0 && listing_.lines()[line - 1].file == first.file; --line) {
        const auto isHint = [&](const char* sentinel) {
            return form.afterSentinel(listing_.lines()[line - 1].text, sentinel).has_value();
        };
        if (llvm::none_of(std::array{"gcc$", "dir$", "dec$"}, isHint) ||
            StringRef(listing_.lines()[line - 1].text).contains_insensitive("attributes"))
            break;
        placed.begin = placeOfLine(line - 1).begin;
    }
    return placed;
}

outline::Statement StatementPlaces::place(const directives::Directive& directive) {
    model::Position last = directive.position;
    for (const directives::Token& token : directive.tokens) {
        if (!token.original && token.position.handle > last.handle) {
            last = token.position;
            last.handle += token.text.size() - 1;
        }
    }
    outline::Statement placed = between(directive.position, last);
    // The preprocessor may have changed a directive's line, but the directive has it to itself.
    placed.canBePreceded = placed.canBeFollowed = directive.position.file == unitFile_ && last.file == unitFile_;
    return placed;
}

outline::Statement StatementPlaces::placeOfLine(std::size_t line) {
    const Listing::Line& read = listing_.lines()[line];
    const int file = files_.numberOf(read.file);
    const StringRef written = StringRef(files_.line(file, read.number)).rtrim();
    return {.file = file,
            .begin = {read.number, static_cast<int>(written.size() - written.ltrim().size()) + 1},
            .end = {read.number, static_cast<int>(written.size())},
            .canBePreceded = read.file == unitFile_,
            .canBeFollowed = read.file == unitFile_};
}

bool StatementPlaces::isWritten(StringRef digits) {
    const StringRef cooked = source_.program().cooked;
    if (std::less()(digits.begin(), cooked.begin()) || std::greater()(digits.end(), cooked.end()))
        return true;
    const Listing::Line& read = listing_.lines()[source_.lineOf(digits.begin() - cooked.begin())];
    const StringRef written = files_.line(files_.numberOf(read.file), read.number);
    const auto countIn = [&](StringRef line) {
        return llvm::count_if(tokensOf(line), [&](Span token) { return line.slice(token.begin, token.end) == digits; });
    };
    return written == read.text || (countIn(written) > 0 && countIn(written) >= countIn(read.text));
}

void extendTo(const outline::Statement& last, outline::Statement& statement) {
    statement.end = last.end;
    statement.canBeFollowed = last.canBeFollowed && last.file == statement.file;
}

} // namespace dvm::fortran
