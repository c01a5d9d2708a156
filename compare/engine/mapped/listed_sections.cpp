#include "compare/engine/mapped/listed_sections.h"

#include "compare/engine/statements/c_text.h"
#include "compare/report/anchor.h"
#include "compare/report/source/fortran_text.h"
#include "compare/report/speller.h"

#include <boost/algorithm/string/predicate.hpp>

#include <algorithm>
#include <ranges>
#include <regex>

namespace dvm {
namespace {

using dvmh::Language;

/// Nothing if the file is not as it was compiled.
std::optional<std::string> sourceOf(const dvmh::Place& place) {
    std::optional<std::string> source = readSource(place.path);
    return source && digestOf(*source) == place.digest ? source : std::nullopt;
}

FortranText fortranTextOf(std::string_view source, const dvmh::Place& place) {
    return {source, {place.fixedColumns}, speller(place.dialect).sentinel(Language::Fortran)};
}

std::string joinedInFortran(const FortranText& text, std::size_t first) {
    std::string code;
    for (const std::size_t index : text.linesWith(first))
        code += text.lines[index].code();
    return code;
}

bool closesBlockBetween(std::string_view source, int first, int last) {
    const std::vector<Line> lines = linesOf(source);
    const std::string code = blankOutNonCode(source);
    int depth = 0;
    for (std::size_t at = lines.at(first - 1).begin; at < lines.at(last - 1).begin && depth >= 0; ++at)
        depth += static_cast<int>(code[at] == '{') - static_cast<int>(code[at] == '}');
    return depth < 0;
}

bool endsUnitBetween(const FortranText& text, int first, int last) {
    const std::regex end(R"(\s*end\s*((subroutine|function|program|procedure|module|block|associate).*)?)",
                         std::regex::icase);
    return std::any_of(text.lines.begin() + first, text.lines.begin() + last, [&](const FortranLine& line) {
        return line.kind == FortranLine::Kind::Statement && std::regex_match(std::string(line.code()), end);
    });
}

std::string joinedInC(std::string_view source, std::size_t first) {
    const std::vector<Line> lines = linesOf(source);
    std::string text;
    for (std::size_t index = first; index < lines.size(); ++index) {
        text += trimmed(lines[index].text);
        if (!text.ends_with('\\'))
            break;
        text.back() = ' ';
    }
    return text;
}

/// The end of the brackets that follow a name.
std::size_t endOfSubscripts(std::string_view text, std::size_t at, char opening) {
    for (int depth = 0; at < text.size() && (depth > 0 || text[at] == opening); ++at)
        depth += nesting(text[at]);
    return at;
}

} // namespace

std::string wholeTextOf(const dvmh::Place& directive, Language language) {
    const std::optional<std::string> source = sourceOf(directive);
    if (!source)
        return directive.text != nullptr ? directive.text : "";
    return language == Language::C ? joinedInC(*source, directive.line - 1)
                                   : joinedInFortran(fortranTextOf(*source, directive), directive.line - 1);
}

bool scopeReaches(const dvmh::Place& earlier, const dvmh::Place& later, Language language) {
    if (std::string_view(earlier.path) != later.path || earlier.line > later.line)
        return false;
    const std::optional<std::string> source = sourceOf(earlier);
    if (!source)
        return false;
    return language == Language::C ? !closesBlockBetween(*source, earlier.line, later.line)
                                   : !endsUnitBetween(fortranTextOf(*source, earlier), earlier.line, later.line);
}

bool definesMacro(const dvmh::Place& place, std::string_view name) {
    const std::string source = sourceOf(place).value_or("");
    const std::regex definition(R"(\s*#\s*define\s+(\w+)\s)");
    return std::ranges::any_of(linesOf(source) | std::views::take(place.line), [&](const Line& line) {
        std::match_results<std::string_view::const_iterator> match;
        return std::regex_search(line.text.begin(), line.text.end(), match, definition,
                                 std::regex_constants::match_continuous) &&
               match.str(1) == name;
    });
}

std::string listedSection(std::string_view directive, std::string_view variable, Language language) {
    std::string text(directive);
    std::erase_if(text, [](unsigned char c) { return std::isspace(c) != 0; });
    const char opening = language == Language::C ? '[' : '(';
    std::vector<std::string> found;
    int depth = 0;
    for (std::size_t at = 1; at < text.size(); ++at) {
        depth += nesting(text[at - 1]);
        const std::string_view rest = std::string_view(text).substr(at);
        const bool beginsItem = depth == 1 && std::string_view("(,:").find(text[at - 1]) != std::string_view::npos;
        const bool matches = language == Language::C ? rest.starts_with(variable) : boost::istarts_with(rest, variable);
        if (!beginsItem || !matches)
            continue;
        const std::size_t end = endOfSubscripts(rest, variable.size(), opening);
        if (end > variable.size() && end < rest.size() && (rest[end] == ',' || rest[end] == ')'))
            found.emplace_back(rest.substr(0, end));
    }
    return found.size() == 1 ? found.front() : "";
}

} // namespace dvm
