// Edits within a directive. Its code is read as names with lists in parentheses, and not by the full grammar, as the
// text may hold macros.
#pragma once

#include "compare/report/speller.h"
#include "compare/tools/fixing/directive_text.h"

namespace dvm {

Keyword keywordOf(const DirectiveText& directive, const Speller& speller);

/// The directive's `if` clause as it is written; empty if it has none. Throws Unfixable.
std::string conditionOf(DirectiveText directive, const Speller& speller, dvmh::Language language);

/// Whether the directive has one list, and is the same as the one that the edit adds but for the operands.
bool canTakeOperandOf(DirectiveText directive, const Edit& edit, const Speller& speller, dvmh::Language language);

/// Carries out the edits of clauses, whose names and operands are spelled as they are to be written. Returns false if
/// the directive is left with nothing to do. Throws Unfixable.
bool editClauses(DirectiveText& directive, const Edits& edits, const Speller& speller, dvmh::Language language);

} // namespace dvm
