#pragma once

#include <string>
#include <thread>

namespace dvm {

/// While it lives, the terminal's last line tells what the processes have saved in their folder so far. It shows only
/// if standard error is a terminal, and the run lasts a while.
class Progress {
public:
    Progress(const std::string& reportFolder, bool wanted);

private:
    std::jthread watcher_;
};

} // namespace dvm
