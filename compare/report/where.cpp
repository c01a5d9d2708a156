#include "compare/report/where.h"

#include <cctype>
#include <charconv>
#include <filesystem>
#include <fnmatch.h>

namespace dvm {
namespace {

bool matchesFile(const std::string& pattern, const std::string& file) {
    const std::string path = std::filesystem::path(file).lexically_normal();
    for (std::size_t start = 0;; ++start) {
        if (matchesName(pattern, path.substr(start), true))
            return true;
        start = path.find('/', start);
        if (start == std::string::npos)
            return false;
    }
}

} // namespace

Where::Where(std::string spelling) : spelling_(std::move(spelling)) {
    const std::size_t colon = spelling_.find(':');
    file_ = std::filesystem::path(spelling_.substr(0, colon)).lexically_normal();
    if (colon == std::string::npos)
        return;
    text_ = squeezed(std::string_view(spelling_).substr(colon + 1));
    if (!text_.empty() && text_.find_first_not_of("0123456789") == std::string::npos) {
        line_ = 0;
        std::from_chars(text_.data(), text_.data() + text_.size(), line_);
        text_.clear();
    }
}

bool Where::selects(const std::string& file, int line, std::string_view source) const {
    return (line_ < 0 || line == line_) && matchesFile(file_, file) &&
           (text_.empty() || squeezed(source).find(text_) != std::string::npos);
}

int Where::narrowness() const {
    if (namesLineNumber() || !text_.empty())
        return 2;
    return empty() ? 0 : 1;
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
