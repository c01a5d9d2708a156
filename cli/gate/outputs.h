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

    [[nodiscard]] bool any() const { return suggestion || !(json + sarif + junit + html).empty(); }
};

/// Each file is replaced in one step, so a reader, or a second run, never meets a part of one.
class Outputs {
public:
    /// Gives each file a report that says that the run has not ended: so it shows before long work that one cannot be
    /// written, and no earlier verdict is left for a gate to find. Throws also if one is a source or among `inputs`.
    Outputs(OutputNames names, const Words& inputs);

    /// Returns the exit status: the report's, or 2 in the place of 0 if something could not be written.
    [[nodiscard]] int write(const Report& report) const;

private:
    OutputNames names_;
};

/// The findings and the summary, in colour if the stream is a terminal.
void printReport(const Report& report, std::FILE* stream);

} // namespace dvm
