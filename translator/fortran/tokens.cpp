#include "translator/fortran/tokens.h"

#include <llvm/ADT/StringExtras.h>

#include <array>

namespace dvm::fortran {

bool isNamePart(char c) {
    return llvm::isAlnum(c) || c == '_' || c == '$';
}

std::vector<Span> tokensOf(std::string_view text, std::size_t offset) {
    constexpr std::array dotted = {".eq.", ".ne.",  ".lt.",  ".le.",  ".gt.",  ".ge.",
                                   ".or.", ".and.", ".not.", ".eqv.", ".neqv."};
    std::vector<Span> tokens;
    for (std::size_t at = 0; at < text.size();) {
        const llvm::StringRef rest = text.substr(at);
        std::size_t length = std::max<std::size_t>(rest.take_while(isNamePart).size(), 1);
        if (rest[0] == '\'' || rest[0] == '"')
            length = std::min(rest.find(rest[0], 1), rest.size() - 1) + 1;
        for (const llvm::StringRef word : dotted)
            length = rest.starts_with_insensitive(word) ? word.size() : length;
        if (rest[0] != ' ')
            tokens.push_back({offset + at, offset + at + length});
        at += length;
    }
    return tokens;
}

} // namespace dvm::fortran
