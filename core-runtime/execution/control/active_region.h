#pragma once

#include "core-runtime/execution/control/rules.h"
#include "core-runtime/execution/piecewise_loop.h"

namespace dvm {

/// A region between its beginning and its end. It follows the calls of host code, and at each point asks the dialect's
/// rules for the transfers and the executor for the steps. The functions that start a step or a piece return the number
/// of threads that the user's code runs it with, which may be zero.
class ActiveRegion {
public:
    struct Services {
        Rules& rules;
        const DataEnvironment& data;
        const ExecutorRoles& executor;
        bool cpuOnly = false; ///< The program has chosen the host as its device.
    };

    /// Binds the region's variables and makes its first transfers.
    ActiveRegion(LinkedRegion& region, DirectiveWords given, const Services& services);
    ActiveRegion(const ActiveRegion&) = delete;
    ActiveRegion& operator=(const ActiveRegion&) = delete;
    void end();

    void beginHostSection(int number);
    void endHostSection();
    /// Host code describes the variables again, as it may have given them other memory.
    void rebind(const dvmh_word* words);

    /// Host code evaluates a condition or bound of the region's control flow. That ends with the region's next call.
    void beginControl(int number);

    /// The next step must run on the host, whatever the region's target.
    void runNextStepOnHost() { stepOnHost_ = true; }
    /// Host code evaluates the step's header next.
    StepRun& prepareStep(int number);
    /// Starts the step as a whole, once its header has been read.
    int startStep();
    /// Starts it in pieces instead.
    int startPieces(std::unique_ptr<PiecewiseLoop> pieces);
    /// Ends the piece that the user's code has run, and starts the next.
    int nextPiece();
    void endStep();

    [[nodiscard]] const RegionRun& run() const { return run_; }
    /// Null between steps.
    [[nodiscard]] StepRun* step() const { return step_.get(); }
    [[nodiscard]] bool inHostSection() const { return inHostSection_; }
    [[nodiscard]] bool stepRunsOnDevice() const { return run_.target.device != nullptr && !stepOnHost_; }

private:
    ActiveRegion(LinkedRegion& region, RegionTarget target, DirectiveWords&& given, const Services& services);

    /// Null for host code, as in a normal run.
    [[nodiscard]] RegionObserver* observer() const {
        return run_.isHostCode() ? nullptr : services_.executor.regionObserver;
    }
    void endControl();
    void suspend();
    void followMovedVariables(const dvmh_word* words);
    int startOnHost();
    int startOnTarget();
    void finishOnTarget();
    int runPiecesUntilUserCode();

    Services services_;
    RegionRun run_;
    std::unique_ptr<StepRun> step_;
    std::unique_ptr<PiecewiseLoop> pieces_;
    std::optional<StepRun> control_;
    bool inHostSection_ = false;
    bool stepOnHost_ = false; ///< From before such a step until the variables have been described again.
};

} // namespace dvm
