#pragma once

#include "cli/launch/options.h"
#include "cli/system/files.h"
#include "compare/report/report.h"
#include "core-runtime/process/settings.h"

namespace dvm {

/// The source that was named as the program does not build.
struct SourceRefused : std::runtime_error {
    SourceRefused(const std::string& message, std::vector<Finding> found)
        : std::runtime_error(message), findings(std::move(found)) {}

    std::vector<Finding> findings; ///< The compiler has printed them.
};

/// Reads the `DVMH_*` variables as each process will, so that a wrong one gets one message, and not one from each
/// process.
Settings checkSettings();

/// The call of `dvm c` or `dvm f` that builds a source which is named as the program.
struct SourceBuild {
    SourceBuild(const LaunchOptions& options, ScratchFolder& scratch);

    Path executable; ///< In the scratch folder.
    Words compiler;
    Words arguments;
};

/// Returns the file to execute. A source is first built into `scratch`. Throws if there is no such file.
Path findExecutable(const LaunchOptions& options, ScratchFolder& scratch);

/// Puts the options into this process's environment, and returns the command that starts all processes with it.
Words prepareLaunch(const LaunchOptions& options, const Path& executable);

/// Returns the program's exit status, if it returns at all.
int runProgram(const LaunchOptions& options);

} // namespace dvm
