#pragma once

#include "compare/report/report.h"

namespace dvm {

/// Where `--json` puts a report. With an empty name there is none.
class ReportFile {
public:
    /// Empties the file: so it shows before long work that it cannot be written, and no earlier verdict is left for a
    /// gate to find. Throws if it is a source, or `program`.
    ReportFile(std::string name, const std::string& program);

    void write(const Report& report) const;

private:
    std::string name_;
};

} // namespace dvm
