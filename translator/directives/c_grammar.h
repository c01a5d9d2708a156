// The spelling of directives in C-DVMH.
#pragma once

#include "translator/directives/directive.h"

namespace dvm::directives {

/// Parses what follows `#pragma dvm`, with macros expanded. Throws model::Refusal.
Directive parseCDirective(std::vector<Token> tokens, model::Position end);

/// Which of these unexpanded tokens are words of the grammar. A macro such as `max` must leave those alone.
std::vector<bool> findCKeywords(const std::vector<Token>& tokens);

} // namespace dvm::directives
