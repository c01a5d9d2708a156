#include "translator/fortran/source/tokens.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace dvm::fortran {
namespace {

/// The length of a number. In fixed form no blank need separate a label from its statement, and the exponent of `1.d0`
/// looks like a name.
std::size_t numberLength(llvm::StringRef text, bool isLabel) {
    llvm::StringRef rest = text.drop_while(llvm::isDigit);
    if (!isLabel && operatorLength(rest) == 0)
        rest.consume_front(".");
    return text.size() - (isLabel ? rest : rest.drop_while(isNamePart)).size();
}

} // namespace

std::size_t operatorLength(std::string_view text) {
    constexpr std::array dotted = {".eq.", ".ne.",  ".lt.",  ".le.",  ".gt.",  ".ge.",
                                   ".or.", ".and.", ".not.", ".eqv.", ".neqv."};
    for (const llvm::StringRef word : dotted)
        if (llvm::StringRef(text).starts_with_insensitive(word))
            return word.size();
    return 0;
}

bool isNamePart(char c) {
    return llvm::isAlnum(c) || c == '_' || c == '$';
}

std::vector<Span> tokensOf(std::string_view text, std::size_t offset) {
    std::vector<Span> tokens;
    for (std::size_t at = 0; at < text.size();) {
        const llvm::StringRef rest = text.substr(at);
        std::size_t length = std::max({rest.take_while(isNamePart).size(), operatorLength(rest), std::size_t{1}});
        if (rest[0] == '\'' || rest[0] == '"')
            length = std::min(rest.find(rest[0], 1), rest.size() - 1) + 1;
        else if (llvm::isDigit(rest[0]))
            length = numberLength(rest, tokens.empty() || text[at - 1] == '\n');
        if (rest[0] != ' ')
            tokens.push_back({offset + at, offset + at + length});
        at += length;
    }
    return tokens;
}

} // namespace dvm::fortran
