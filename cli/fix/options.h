#pragma once

#include "cli/launch/options.h"

namespace dvm {

/// One way to run the program.
struct ProgramInput {
    Words grid; ///< The numbers of processes, as `dvm run` takes them.
    Words arguments;
};

/// The command line of `dvm fix`.
struct FixOptions {
    enum class Job : char {
        ApplyReports,
        Loop, ///< Build, compare and fix, again and again.
        Tune, ///< From statistics that the user has.
        Restore,
    };

    Job job = Job::ApplyReports;
    bool write = false;
    bool tune = false;
    Words files; ///< The reports; for `Tune`, the program and then its statistics.

    // The rest is for the loop.
    std::string build; ///< A command for the shell. It is empty if the program is a source.
    int rounds = 0;
    LaunchOptions comparison; ///< As `dvm cmph` would read the call.
    Words comparisonFlags;    ///< The options that each `dvm cmph` gets.
    std::vector<ProgramInput> inputs;
};

const OptionTable<FixOptions>& fixOptions();
const OptionTable<FixOptions>& fixLoopOptions();

/// Throws if the call is wrong.
FixOptions parseFixOptions(const Words& arguments);

} // namespace dvm
