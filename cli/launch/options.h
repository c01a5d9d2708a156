#pragma once

#include "cli/gate/options.h"

namespace dvm {

enum class LaunchMode : char { Run, Compare };

/// The command line of `dvm run` or `dvm cmph`.
struct LaunchOptions {
    LaunchMode mode = LaunchMode::Run;
    bool strictFp = false;
    bool resident = false;
    bool progress = true;
    OutputNames outputs;
    PolicyFlags policy;
    std::vector<int> grid; ///< Empty if none was given.
    int processes = 1;
    std::string program;
    Words arguments;
    std::string command; ///< The whole command line, for the report.
};

const OptionTable<LaunchOptions>& launchOptions();
const OptionTable<LaunchOptions>& comparisonOptions();
const OptionTable<Policy>& goldenRunOptions();

/// Options and the grid come first; all words after the program are its own. Throws if the call is wrong.
LaunchOptions parseLaunchOptions(const Words& arguments, LaunchMode mode);

} // namespace dvm
