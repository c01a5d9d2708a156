#pragma once

#include "cli/system/words.h"
#include "compare/report/report.h"

namespace dvm {

/// The report in which compilers gather their findings. Any number of compilers may share it at once: each replaces
/// only the findings of its own sources. With an empty name there is no report.
class ReportFile {
public:
    /// Drops the sources' earlier findings, and all of a run's report. So a file that cannot be written shows before
    /// the long work, and no earlier verdict is left for a gate to find. Throws if the file is `program`, or holds
    /// anything but a report. `sources` are real paths, as in `Finding::compiledFrom`.
    ReportFile(std::string name, Words sources, const std::string& program);

    void write(const std::vector<Finding>& findings) const;

private:
    std::string name_;
    Words sources_;
};

} // namespace dvm
