#pragma once

#include "cli/system/words.h"

#include <csignal>

namespace dvm {

// A command's first word is looked up in PATH. All of these throw if it cannot be started, and `dvmshow=1` makes them
// echo it. A status is the exit status, or 128 + N after signal N.

/// Runs the commands side by side and returns their statuses. Meanwhile a signal that would end dvm is passed on to
/// them instead, so that dvm outlives them and can report and tidy up.
std::vector<int> runTogether(const std::vector<Words>& commands);

inline int runAndWait(const Words& command) {
    return runTogether({command}).front();
}

/// The files that take the place of a command's standard streams.
struct Redirection {
    std::string input = "/dev/null";
    std::string log; ///< For standard output and standard error.
};

/// As `runAndWait`.
int runRedirected(const Words& command, const Redirection& files);

/// The same for a command that passes no signals on, such as a shell. A signal that would end dvm ends all processes
/// that the command has started, and this waits for them all.
int runRedirectedGroup(const Words& command, const Redirection& files);

/// The last signal that asked dvm to end while it waited for a command, or that is being held; zero if there was none.
int interruptingSignal();

/// While this exists, no signal but SIGKILL ends dvm, which must ask `interruptingSignal` and end by itself.
class HeldSignals {
public:
    HeldSignals();
    HeldSignals(const HeldSignals&) = delete;
    HeldSignals& operator=(const HeldSignals&) = delete;
    ~HeldSignals();

private:
    sigset_t formerMask_{};
};

/// Standard output and standard error together, in the C locale. Throws with that text if the command fails.
std::string outputOf(const Words& command);

/// This process becomes the command.
[[noreturn]] void replaceProcessWith(const Words& command);

} // namespace dvm
