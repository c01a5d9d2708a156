#pragma once

#include "compare/data/mirror.h"
#include "compare/findings/process_journal.h"
#include "core-runtime/execution/executor.h"

namespace dvm {

/// Turns what a mirror knows into findings, at the moment when a normal run would go wrong. What has been reported is
/// forgotten, as the program goes on with the CPU's values.
class DataJudge {
public:
    DataJudge(ProcessJournal& journal, int threads) : journal_(journal), threads_(threads) {}

    /// The device is about to use the part, or with `fetched`, to overwrite the host's values of it.
    void judgeUnannounced(const Part& part, bool fetched);
    /// The part is read by a region, or with `fetched`, copied to the host.
    void judgeLosses(const Part& part, Loss::Cause cause, bool fetched);

private:
    ProcessJournal& journal_;
    int threads_;
};

} // namespace dvm
