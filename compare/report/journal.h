#pragma once

#include "compare/report/report.h"

namespace dvm {

/// Replaces this process's file in one step, so that it is never seen or left half written. Throws Fault.
void saveProcessReport(const std::string& folder, const Report& report);
/// Appends a finding to a log beside that file, in a time that does not grow with the report. The finding replaces any
/// with the same cause, variable and place. The next save empties the log. Throws Fault.
void appendToProcessReport(const std::string& folder, const Finding& finding);

/// Like loadReport, but adds the findings of the file's log.
Report loadProcessReport(const std::string& file);

/// Throws Fault if the folder cannot be read.
std::vector<std::string> reportFilesIn(const std::string& folder);

/// What each process saved last. Throws Fault if a report is damaged.
std::vector<Report> loadProcessReports(const std::string& folder, std::size_t most = SIZE_MAX);

} // namespace dvm
