#include "compare/report/source/lines.h"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace dvm {

std::vector<Line> linesOf(std::string_view source) {
    std::vector<Line> lines;
    for (std::size_t begin = 0; begin < source.size();) {
        const std::size_t end = std::min(source.find_first_of("\r\n", begin), source.size());
        const std::string_view ending = source.substr(end, source.substr(end).starts_with("\r\n") ? 2 : 1);
        lines.push_back({begin, source.substr(begin, end - begin), ending});
        begin = end + ending.size();
    }
    return lines;
}

const Line& lineAround(const std::vector<Line>& lines, std::size_t offset) {
    return *std::prev(std::ranges::upper_bound(lines, offset, {}, &Line::begin));
}

std::optional<std::string> readSource(const std::string& path) {
    std::error_code missing;
    if (!std::filesystem::is_regular_file(path, missing))
        return std::nullopt;
    const std::ifstream file(path);
    std::ostringstream text;
    text << file.rdbuf();
    return file ? std::optional(text.str()) : std::nullopt;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

bool isNameCharacter(char c) {
    const auto byte = static_cast<unsigned char>(c);
    return std::isalnum(byte) != 0 || c == '_' || c == '$' || byte >= 0x80;
}

std::string_view withoutSubscripts(std::string_view operand) {
    for (int depth = 0; !operand.empty() && (depth < 0 || nesting(operand.back()) < 0); operand.remove_suffix(1))
        depth += nesting(operand.back());
    return operand;
}

} // namespace dvm
