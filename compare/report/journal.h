#pragma once

#include "compare/report/report.h"

namespace dvm {

/// Replaces this process's file in one step, so that neither a reader nor a crash meets half of it. Throws Fault.
void saveProcessReport(const std::string& folder, const Report& report);

/// What each process saved last. Throws Fault if a report is damaged.
std::vector<Report> loadProcessReports(const std::string& folder);

} // namespace dvm
