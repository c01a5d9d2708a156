#pragma once

#include "compare/engine/instrumentation/call_sites.h"

namespace dvm {

/// Tells which procedure holds the line of a finding: from the units' tables if the line belongs to a directive or a
/// region, and otherwise from the debugging information.
class ProcedureFinder {
public:
    explicit ProcedureFinder(const Program& program) : program_(program) {}

    void useCallSites(const CallSites& sites) { sites_ = &sites; }
    /// Empty if it is unknown.
    const std::string& procedureAt(const std::string& file, int line);

private:
    const Program& program_;
    const CallSites* sites_ = nullptr;
    std::map<std::pair<std::string, int>, std::string> known_;
};

} // namespace dvm
