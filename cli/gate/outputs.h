#pragma once

#include "cli/system/words.h"
#include "compare/report/report.h"

namespace dvm {

/// What `dvm cmph` and `dvm report` are asked to write. A name is empty if that file is not wanted.
struct OutputNames {
    std::string json;
    std::string sarif;
    std::string junit;
    std::string html;
    bool suggestion = false; ///< Tolerances, on standard output.
    bool full = false;       ///< The terminal gets every finding in full.

    [[nodiscard]] bool any() const { return suggestion || !(json + sarif + junit + html).empty(); }
};

/// The report files of a run. Each is replaced in one step, so a reader or a second run never sees half of one.
class Outputs {
public:
    /// Writes a report of an unfinished run into each file. So a file that cannot be written shows before the long
    /// work, and no earlier verdict is left for a gate to find. Throws also if a file is a source or among `inputs`.
    Outputs(OutputNames names, const Words& inputs);

    /// Returns the exit status: the report's, or 2 in the place of 0 if something could not be written.
    [[nodiscard]] int write(const Report& report) const;

private:
    OutputNames names_;
};

/// Prints the findings and the summary, in colour if the stream is a terminal.
void printReport(const Report& report, std::FILE* stream, bool full = false);

} // namespace dvm
