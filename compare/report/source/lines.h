#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dvm {

constexpr std::string_view blanks = " \t\f\v";
constexpr std::size_t nowhere = std::string_view::npos;

/// A line of a source, as views into its bytes.
struct Line {
    std::size_t begin;
    std::string_view text;
    std::string_view ending; ///< LF, CRLF or CR; empty at the end of a file that lacks one.

    [[nodiscard]] std::size_t end() const { return begin + text.size(); }
    [[nodiscard]] std::string_view indentation() const { return text.substr(0, text.find_first_not_of(blanks)); }
};

std::vector<Line> linesOf(std::string_view source);

/// The last line that begins at or before the offset.
const Line& lineAround(const std::vector<Line>& lines, std::size_t offset);

/// Nothing if the path is no plain file, or cannot be read.
std::optional<std::string> readSource(const std::string& path);

std::string_view trimmed(std::string_view text);

/// Bytes beyond ASCII count, whatever their encoding.
bool isNameCharacter(char c);

/// How the character changes the depth of round and square brackets.
constexpr int nesting(char c) {
    return static_cast<int>(c == '(' || c == '[') - static_cast<int>(c == ')' || c == ']');
}

/// `s.p` of `s.p[0:n]`. The operand has no blanks.
std::string_view withoutSubscripts(std::string_view operand);

} // namespace dvm
