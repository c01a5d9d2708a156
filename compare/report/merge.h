#pragma once

#include "compare/report/report.h"

namespace dvm {

/// The processes' reports as one. Regions are summed, and equal findings with equal index sets share an entry.
Report merge(std::vector<Report> reports);

} // namespace dvm
