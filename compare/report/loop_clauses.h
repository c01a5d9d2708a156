// The fixes that change a `parallel` directive, for the compiler and the access checker alike.
#pragma once

#include "compare/report/report.h"

namespace dvm {

/// `sum`, or for a reduction with a location `maxloc`.
std::string spellOperation(dvmh::Operation operation, bool located, dvmh::Language language);

/// `private(t)` or `PRIVATE(t)`.
std::string spellClause(std::string name, const std::string& operand, dvmh::Language language);

struct ReductionClause {
    dvmh::Operation operation;
    std::string variable;
    std::string location; ///< Empty if there is none.
    std::string locationCount;
    bool replaces = false; ///< The directive has another reduction of the variable.
};

/// These set the finding's fix and advice, in its language.
void mendByPrivate(Finding& finding, const Anchor& loop);
void mendByReduction(Finding& finding, const Anchor& loop, const ReductionClause& clause);

} // namespace dvm
