// The spelling of directives in Fortran-DVMH.
#pragma once

#include "translator/directives/directive.h"

namespace dvm::directives {

struct FortranDirective : Directive {
    bool closes = false; ///< It begins with `END`.
};

/// Parses what follows the sentinel. Tokens may be split by blanks, or glued together. Throws model::Refusal.
FortranDirective parseFortranDirective(const std::vector<Token>& tokens, model::Position end);

/// Whether the text begins with the word of a directive.
bool beginsAsFortranDirective(std::string_view text);

} // namespace dvm::directives
