// Compares the results of a step on the two sides, and gives the device the CPU's values.
#pragma once

#include "compare/engine/findings/tolerance_tracker.h"
#include "compare/engine/output_hashes.h"
#include "core-runtime/execution/reductions/reduction_records.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Returns the variables that differ beyond the tolerance. Unless the step is `replayable`, variables that are known
/// to be rounding noise keep the whole default tolerance.
std::vector<Differences> compareArrays(const StepRun& step, const WrittenParts& parts, const OutputHashes& hashes,
                                       ToleranceTracker& tracker, int threads, bool replayable);

/// The same for reductions, of which the host's variables hold the CPU's results. `run` is the most terms that either
/// side adds up in the variables' own precision. Differences that are harmless go to the journal as warnings.
std::vector<Differences> compareReductions(const StepRun& step, const ReductionRecords& device, Index run,
                                           ToleranceTracker& tracker, int threads, ProcessJournal& journal);

/// Gives the device the CPU's values of the arrays, for a step that the device did not run.
void copyArraysToDevice(const StepRun& step);

} // namespace dvm
