#include "translator/fortran/outline/cooked_text.h"

#include "compare/report/source/lines.h"

#include <llvm/ADT/StringExtras.h>

namespace dvm::fortran {

using llvm::StringRef;

std::size_t findOutsideBrackets(StringRef text, StringRef wanted) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (depth == 0 && text.substr(at).starts_with(wanted))
            return at;
        if (text[at] == '\'' || text[at] == '"')
            at = std::min(text.find(text[at], at + 1), text.size() - 1);
        else
            depth += nesting(text[at]);
    }
    return StringRef::npos;
}

std::vector<StringRef> splitAtCommas(StringRef text) {
    std::vector<StringRef> parts;
    while (!text.trim().empty()) {
        parts.push_back(text.take_front(findOutsideBrackets(text, ",")));
        text = text.substr(parts.back().size() + 1);
    }
    return parts;
}

StringRef takeParenthesized(StringRef& text) {
    text = text.split('(').second;
    const StringRef inside = text.take_front(findOutsideBrackets(text, ")"));
    text = text.substr(inside.size() + 1).ltrim();
    return inside;
}

bool takeKeyword(StringRef& text, StringRef keyword) {
    StringRef rest = text;
    for (const char letter : keyword) {
        rest = rest.ltrim();
        if (!rest.consume_front({&letter, 1}))
            return false;
    }
    text = rest.ltrim();
    return true;
}

StringRef takeName(StringRef& text) {
    text = text.ltrim();
    if (text.empty() || llvm::isDigit(text.front()))
        return {};
    const StringRef name = text.take_while([](char c) { return llvm::isAlnum(c) || c == '_' || c == '$'; });
    text = text.substr(name.size()).ltrim();
    return name;
}

StringRef afterDoubleColon(StringRef text) {
    const std::size_t colons = findOutsideBrackets(text, "::");
    return colons != StringRef::npos ? text.substr(colons + 2) : text;
}

} // namespace dvm::fortran
