#pragma once

#include "cli/gate/outputs.h"
#include "compare/policy/policy.h"

namespace dvm {

enum class LaunchMode : char { Run, Compare };

struct PolicyFlags {
    std::string file; ///< Empty if none was named.
    Policy layer;
};

/// The command line of `dvm run` or `dvm cmph`.
struct LaunchOptions {
    LaunchMode mode = LaunchMode::Run;
    bool strictFp = false;
    bool progress = true;
    OutputNames outputs;
    PolicyFlags policy;
    std::vector<int> grid; ///< Empty if none was given.
    int processes = 1;
    std::string program;
    Words arguments;
    std::string command; ///< All of it, for the report.
};

struct ReportOptions {
    OutputNames outputs;
    PolicyFlags policy;
    Words inputs;
};

/// Options and the grid come first; all after the program is the program's. Throws if the call is wrong.
LaunchOptions parseLaunchOptions(const Words& arguments, LaunchMode mode);
ReportOptions parseReportOptions(const Words& arguments);

} // namespace dvm
