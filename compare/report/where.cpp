#include "compare/report/where.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <filesystem>
#include <fnmatch.h>
#include <span>

namespace dvm {
namespace {

bool matchesFile(const std::string& pattern, std::string_view file) {
    const std::string path = std::filesystem::path(file).lexically_normal();
    for (std::size_t start = 0;; ++start) {
        if (matchesName(pattern, path.substr(start), true))
            return true;
        start = path.find('/', start);
        if (start == std::string::npos)
            return false;
    }
}

std::vector<std::string> partsOfQualifiedName(std::string_view name) {
    std::vector<std::string> parts;
    for (std::size_t begin = 0, end = 0; end != std::string_view::npos; begin = end + 2) {
        end = name.find("::", begin);
        parts.emplace_back(name.substr(begin, end - begin));
    }
    return parts;
}

/// A procedure's lines include those of its internal procedures.
bool matchesProcedure(std::span<const std::string> patterns, const SelectableLine& line) {
    if (line.procedure.empty())
        return false;
    const std::vector<std::string> names = partsOfQualifiedName(line.procedure);
    const auto matches = [&](const std::string& name, const std::string& pattern) {
        return matchesName(pattern, name, !line.isFortran);
    };
    return !std::ranges::search(names, patterns, matches).empty() ||
           (patterns.size() > 1 && matchesFile(std::filesystem::path(patterns[0]).lexically_normal(), line.file) &&
            !std::ranges::search(names, patterns.subspan(1), matches).empty());
}

/// Zero unless all of the text is a number.
long lineNumberIn(std::string_view text) {
    long number = 0;
    return std::from_chars(text.begin(), text.end(), number).ptr == text.end() ? number : 0;
}

} // namespace

Where::Where(std::string spelling) : spelling_(std::move(spelling)) {
    if (empty())
        return;
    const std::string_view all = spelling_;
    const std::size_t colon = all.find(':');
    if (all.ends_with("()") && colon == all.find("::")) {
        kind_ = Kind::Procedure;
        names_ = partsOfQualifiedName(all.substr(0, all.size() - 2));
        if (std::ranges::any_of(names_, &std::string::empty))
            problem_ = "a name is missing; a procedure is written as relax() or solver::relax()";
        return;
    }
    file_ = std::filesystem::path(all.substr(0, colon)).lexically_normal();
    text_ = colon == std::string::npos ? "" : squeezed(all.substr(colon + 1));
    kind_ = text_.empty() ? Kind::File : Kind::Text;
    if (text_.find_first_not_of("0123456789-") == std::string::npos &&
        text_.find_first_not_of('-') != std::string::npos)
        readLines(text_);
}

void Where::readLines(std::string_view numbers) {
    const std::size_t dash = numbers.find('-');
    kind_ = dash == std::string_view::npos ? Kind::Line : Kind::Range;
    firstLine_ = lineNumberIn(numbers.substr(0, dash));
    lastLine_ = kind_ == Kind::Line ? firstLine_ : lineNumberIn(numbers.substr(dash + 1));
    // Directives have text such as `-1`, as in `u[n - 1]`.
    if (dash == 0)
        kind_ = Kind::Text;
    else if (kind_ == Kind::Range && (firstLine_ < 1 || lastLine_ < 1))
        problem_ = "a range is written as FIRST-LAST, and lines count from 1";
    else if (lastLine_ < firstLine_)
        problem_ = fmt::format("the range ends before it begins; did you mean {}-{}?", lastLine_, firstLine_);
}

bool Where::selects(const SelectableLine& line) const {
    switch (kind_) {
    case Kind::Everything: return true;
    case Kind::File: return matchesFile(file_, line.file);
    case Kind::Procedure: return matchesProcedure(names_, line);
    case Kind::Range:
    case Kind::Line: return firstLine_ <= line.number && line.number <= lastLine_ && matchesFile(file_, line.file);
    case Kind::Text: return matchesFile(file_, line.file) && squeezed(line.text).find(text_) != std::string::npos;
    }
    return false;
}

int Where::narrowness() const {
    return static_cast<int>(std::min(kind_, Kind::Line));
}

std::string squeezed(std::string_view source) {
    std::string text;
    for (const unsigned char c : source)
        if (c > ' ')
            text += static_cast<char>(c < 0x80 ? std::tolower(c) : c);
    return text;
}

bool matchesName(const std::string& pattern, const std::string& name, bool exactCase) {
    return pattern.empty() || pattern == name ||
           fnmatch(pattern.c_str(), name.c_str(), exactCase ? 0 : FNM_CASEFOLD) == 0;
}

} // namespace dvm
