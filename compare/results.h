// Compares what the two sides made of a step, and gives the device the CPU's values.
#pragma once

#include "compare/findings/process_journal.h"
#include "core-runtime/execution/reduction_records.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Returns whether all agree.
bool compareArrays(const StepRun& step, const Process& process, ProcessJournal& journal);

/// The host's variables hold the CPU's results. `run` is the most terms that either side adds up in the variables' own
/// precision. Returns whether no error was found.
bool compareReductions(const StepRun& step, const ReductionRecords& device, Index run, const Process& process,
                       ProcessJournal& journal);

/// For a step that the device did not run.
void passOnArrays(const StepRun& step);

} // namespace dvm
