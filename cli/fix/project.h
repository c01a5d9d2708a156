#pragma once

#include "cli/fix/edited_sources.h"
#include "cli/fix/options.h"
#include "cli/fix/savings.h"
#include "cli/system/subprocess.h"

namespace dvm {

/// A signal has asked dvm to end.
struct Interrupted : std::exception {};

/// What came of building one version of the sources, and comparing it on every input.
struct Trial {
    EditedSources::Version sources;
    bool built = false;
    Report report;   ///< The compiler's, if the build has failed.
    std::string log; ///< The end of what a failed build printed, or else a run that was not complete.

    [[nodiscard]] bool passes() const;
    [[nodiscard]] bool programFailed() const;
};

/// Builds and runs the user's program, with all output kept aside. Its functions throw `Interrupted`.
class Project {
public:
    Project(const FixOptions& options, EditedSources& sources);

    [[nodiscard]] Trial tryCurrentSources();

    /// Runs the program normally on every input. Returns nothing if a run fails.
    [[nodiscard]] std::optional<CopyTotals> measure(const std::string& device);

    /// The last lines of the latest build or run.
    [[nodiscard]] std::string lastOutput() const;

    /// Whether the program was built from other sources than the current ones.
    [[nodiscard]] bool isOutdated() const;
    /// Returns whether the build succeeds.
    bool build();

private:
    /// Runs `dvm` with these words before the input's own.
    int runOn(const ProgramInput& input, const Words& variables, const Words& words);
    [[nodiscard]] std::string endOfLog() const;

    const FixOptions& options_;
    EditedSources& sources_;
    ScratchFolder scratch_;
    Path log_ = scratch_.path() / "log";
    Path findings_ = scratch_.path() / "findings.json";
    Words buildCommand_;
    std::string program_;
    Words comparisonFlags_;
    EditedSources::Version lastBuilt_;
};

} // namespace dvm
