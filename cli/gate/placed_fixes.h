#pragma once

#include "compare/report/report.h"

namespace dvm {

/// Moves the fixes of one run's report to the host code, if the program that ran is still there to show that code.
void placeFixesOf(Report& report);

} // namespace dvm
