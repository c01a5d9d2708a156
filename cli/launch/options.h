#pragma once

#include "cli/system/words.h"

namespace dvm {

enum class LaunchMode : char { Run, Compare };

/// The command line of `dvm run` or `dvm cmph`.
struct LaunchOptions {
    LaunchMode mode = LaunchMode::Run;
    bool strictFp = false;
    std::string jsonFile;
    std::string check;     ///< Empty if it was not given.
    std::vector<int> grid; ///< Empty if none was given.
    int processes = 1;
    std::string program;
    Words arguments;
};

/// Options and the grid come first; all after the program is the program's. Throws if the call is wrong.
LaunchOptions parseLaunchOptions(const Words& arguments, LaunchMode mode);

} // namespace dvm
