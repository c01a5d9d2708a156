#include "compare/source/fortran_text.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace dvm {
namespace {

using Kind = FortranLine::Kind;

constexpr std::size_t sentinelLength = 5;
constexpr std::size_t usualColumns = 72;
constexpr std::size_t extendedColumns = 132;

constexpr std::string_view fixedSuffixes[] = {".f", ".for", ".ftn", ".fdv", ".fpp"};
constexpr std::string_view freeSuffixes[] = {".f90", ".f95", ".f03", ".f08"};

bool endsWithAny(const std::string& path, std::span<const std::string_view> suffixes) {
    return std::ranges::any_of(suffixes, [&](std::string_view suffix) { return boost::iends_with(path, suffix); });
}

bool startsWithAny(std::string_view text, std::string_view characters) {
    return !text.empty() && characters.find(text.front()) != nowhere;
}

bool hasSentinel(std::string_view text) {
    return !text.empty() && boost::istarts_with(text.substr(1), "dvm$");
}

/// Where the comment begins, or the text ends.
std::size_t endOfCode(std::string_view text, std::size_t begin) {
    char quote = 0;
    for (std::size_t at = begin; at < text.size(); ++at) {
        if (quote == 0 && text[at] == '!')
            return at;
        if (quote == 0 && (text[at] == '\'' || text[at] == '"'))
            quote = text[at];
        else if (quote == text[at])
            quote = 0;
    }
    return text.size();
}

FortranLine readFixed(const Line& line, std::size_t columns) {
    FortranLine result{line};
    const std::string_view text = line.text.substr(0, columns);
    const std::size_t first = text.find_first_not_of(blanks);
    const bool directive = startsWithAny(text, "cC*!") && hasSentinel(text);
    if (!directive && (first == nowhere || startsWithAny(text, "cCdD*#") || (text[first] == '!' && first != 5)))
        return result;
    result.kind = directive ? Kind::Directive : Kind::Statement;
    if (const std::size_t tab = text.find('\t'); tab < sentinelLength) {
        result.continues = startsWithAny(text.substr(tab + 1), "123456789");
        result.codeBegin = tab + (result.continues ? 2 : 1);
    } else {
        result.continues = text.size() > sentinelLength && !startsWithAny(text.substr(sentinelLength), " \t0");
        result.codeBegin = std::min(sentinelLength + 1, text.size());
    }
    result.codeEnd = endOfCode(text, result.codeBegin);
    return result;
}

/// `open` tells for each kind whether its last line ended with `&`.
FortranLine readFree(const Line& line, std::map<Kind, bool>& open) {
    FortranLine result{line};
    const std::string_view text = line.text;
    const std::size_t first = text.find_first_not_of(blanks);
    if (first == nowhere || text[first] == '#' || (text[first] == '!' && !hasSentinel(text.substr(first))))
        return result;
    result.kind = text[first] == '!' ? Kind::Directive : Kind::Statement;
    result.continues = open[result.kind];
    result.codeBegin = first + (result.kind == Kind::Directive ? sentinelLength : 0);
    if (const std::size_t mark = text.find_first_not_of(blanks, result.codeBegin);
        result.continues && mark != nowhere && text[mark] == '&')
        result.codeBegin = mark + 1;
    result.codeEnd = endOfCode(text, result.codeBegin);
    open[result.kind] = trimmed(result.code()).ends_with('&');
    if (open[result.kind])
        result.codeEnd = text.rfind('&', result.codeEnd - 1);
    return result;
}

/// What fixed form does not allow.
bool showsFreeForm(const Line& line) {
    const std::string_view text = line.text.substr(0, usualColumns);
    const std::size_t first = text.find_first_not_of(' ');
    if (first == nowhere || startsWithAny(text, "cCdD*#\t"))
        return false;
    if (text[first] == '!' && !hasSentinel(text.substr(first)))
        return false;
    const std::size_t begin = std::min(std::max(first, sentinelLength) + 1, text.size());
    const bool inLabelField = first < sentinelLength && std::isalpha(static_cast<unsigned char>(text[first])) != 0;
    return inLabelField || trimmed(text.substr(begin, endOfCode(text, begin) - begin)).ends_with('&');
}

/// What free form does not allow.
bool showsFixedForm(const Line& line) {
    const FortranLine fixed = readFixed(line, usualColumns);
    return (fixed.kind == Kind::Directive && (fixed.continues || !line.text.starts_with('!'))) ||
           (fixed.kind == Kind::Statement && fixed.continues && startsWithAny(line.text.substr(5), "$*+>.")) ||
           startsWithAny(line.text, "*") || boost::iequals(trimmed(line.text), "c");
}

bool isFixed(const std::vector<Line>& lines, const std::string& path) {
    if (std::ranges::any_of(lines, showsFreeForm))
        return false;
    return !endsWithAny(path, freeSuffixes) || std::ranges::any_of(lines, showsFixedForm);
}

/// How many statements and directives leave a parenthesis open.
long countUnclosed(const std::vector<Line>& lines, std::size_t columns) {
    long unclosed = 0;
    long depth = 0;
    for (const Line& line : lines) {
        const FortranLine fixed = readFixed(line, columns);
        if (fixed.kind != Kind::Comment && !fixed.continues)
            unclosed += std::exchange(depth, 0) != 0 ? 1 : 0;
        depth += std::ranges::count(fixed.code(), '(') - std::ranges::count(fixed.code(), ')');
    }
    return unclosed;
}

} // namespace

FortranText::FortranText(std::string_view source, const std::string& path) {
    const std::vector<Line> plain = linesOf(source);
    if (isFixed(plain, path))
        fixedColumns =
            countUnclosed(plain, extendedColumns) < countUnclosed(plain, usualColumns) ? extendedColumns : usualColumns;
    std::map<Kind, bool> open;
    lines.reserve(plain.size());
    for (const Line& line : plain)
        lines.push_back(fixedColumns > 0 ? readFixed(line, fixedColumns) : readFree(line, open));
}

std::vector<std::size_t> FortranText::linesWith(std::size_t index) const {
    const Kind kind = lines[index].kind;
    while (index > 0 && (lines[index].continues || lines[index].kind != kind))
        --index;
    std::vector<std::size_t> indices = {index};
    for (++index; index < lines.size() && (lines[index].kind == Kind::Comment || lines[index].continues); ++index)
        if (lines[index].kind == kind)
            indices.push_back(index);
    return indices;
}

bool hasFortranSuffix(const std::string& path) {
    return endsWithAny(path, fixedSuffixes) || endsWithAny(path, freeSuffixes);
}

} // namespace dvm
