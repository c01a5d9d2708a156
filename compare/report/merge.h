#pragma once

#include "compare/report/report.h"

namespace dvm {

/// Adds what another process or run has seen of the same fault, except its elements.
void addRepeats(Finding& known, const Finding& finding);

/// Merges the reports of one run's processes, and applies their gate. Regions are summed, and equal findings with equal
/// index sets share an entry.
Report merge(std::vector<Report> reports);

/// The same for whole runs, each with a name for messages. Every finding keeps its severity, and one incomplete run
/// makes the whole incomplete.
Report mergeRuns(std::vector<std::pair<std::string, Report>> runs);

/// Gives a finding the remedies and the trace of a repeat, and returns whether any of that was new.
bool addFixOf(Finding& known, const Finding& repeat);

} // namespace dvm
