#pragma once

#include "cli/system/words.h"

namespace dvm {

// A command's first word is looked up in PATH. All of these throw if it cannot be started, and `dvmshow=1` makes them
// echo it. A status is the exit status, or 128 + N after signal N.

/// Runs the commands side by side and returns their statuses. Meanwhile a signal that would end dvm is passed on to
/// them instead, so that dvm outlives them and can report and tidy up.
std::vector<int> runTogether(const std::vector<Words>& commands);

inline int runAndWait(const Words& command) {
    return runTogether({command}).front();
}

/// The last signal that asked dvm to end while it waited for a command; zero if there was none.
int interruptingSignal();

/// Standard output and standard error together, in the C locale. Throws with that text if the command fails.
std::string outputOf(const Words& command);

/// This process becomes the command.
[[noreturn]] void replaceProcessWith(const Words& command);

} // namespace dvm
