#pragma once

#include "compare/report/report.h"

namespace dvm {

/// The reports of one run's processes as one, judged by their gate. Regions are summed, and equal findings with equal
/// index sets share an entry.
Report merge(std::vector<Report> reports);

/// The same for whole runs, each with a name for messages. Every finding keeps its judgement, and no run makes up for
/// one that is incomplete.
Report mergeRuns(std::vector<std::pair<std::string, Report>> runs);

} // namespace dvm
