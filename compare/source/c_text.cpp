#include "compare/source/c_text.h"

#include "compare/source/lines.h"

#include <algorithm>

namespace dvm {
namespace {

/// Compilers allow blanks after the backslash.
void maskSplices(std::string& text) {
    for (const Line& line : linesOf(text)) {
        const std::size_t last = line.text.find_last_not_of(" \t");
        if (last != nowhere && line.text[last] == '\\')
            std::fill_n(text.begin() + line.begin + last, line.text.size() - last + line.ending.size(), spliceMask);
    }
}

/// Of the literal whose quote is at `open`. An apostrophe in an `#error` has no partner, and ends with the line.
std::size_t endOfLiteral(std::string_view text, std::size_t open) {
    std::size_t at = open + 1;
    while (at < text.size() && text[at] != text[open] && text[at] != '\n' && text[at] != '\r')
        at += text[at] == '\\' ? 2 : 1;
    return std::min(at, text.size());
}

} // namespace

std::string maskC(std::string_view source) {
    std::string text(source);
    std::ranges::replace_if(text, [](char c) { return c == commentMask || c == spliceMask; }, ' ');
    maskSplices(text);
    if (text.starts_with("\xEF\xBB\xBF"))
        std::fill_n(text.begin(), 3, commentMask);
    for (std::size_t at = 0; (at = text.find_first_of("/\"'", at)) != nowhere;) {
        std::size_t end = at + 1;
        if (text[at] != '/') {
            end = endOfLiteral(text, at);
            std::replace_if(text.begin() + at + 1, text.begin() + end, [](char c) { return c != spliceMask; }, ' ');
            ++end;
        } else if (text[end] == '*' || text[end] == '/') {
            end = text[end] == '*' ? std::min(text.find("*/", at + 2), text.size() - 2) + 2
                                   : std::min(text.find_first_of("\r\n", at), text.size());
            std::fill(text.begin() + at, text.begin() + end, commentMask);
        }
        at = end;
    }
    return text;
}

} // namespace dvm
