#pragma once

#include "compare/engine/values/differences.h"
#include "compare/report/speller.h"
#include "core-runtime/execution/region_run.h"

namespace dvm {

/// Every finding of the engine starts from one of these. `message` holds `{}` for the variable's name.
Finding makeFinding(Cause cause, const Operand* operand, Execution execution, std::string_view message);
Finding makeFinding(Cause cause, ElementSet& elements, Execution execution, std::string_view message);
Finding makeFinding(Cause cause, Differences& differences, Execution execution, std::string_view message);

/// The same with a message in the dialect's words.
template <class Subject>
Finding makeFinding(Cause cause, Subject&& subject, Execution execution, Wording message) {
    return makeFinding(cause, std::forward<Subject>(subject), execution,
                       speller(execution.place->dialect).patternOf(message));
}

/// Gives the finding the remedy, if a directive at its anchor can name the variable. Otherwise it is only advice.
void propose(Finding& finding, Remedy remedy, bool nameable);

} // namespace dvm
