#pragma once

#include "compare/data/mirror.h"
#include "compare/findings/data_wording.h"
#include "compare/findings/process_journal.h"
#include "core-runtime/execution/executor.h"

namespace dvm {

/// Turns what a mirror knows into findings, at the moment when a normal run would go wrong. What has been reported is
/// forgotten, as the program goes on with the CPU's values.
class DataJudge {
public:
    DataJudge(ProcessJournal& journal, const HostCopies& copies, int threads)
        : journal_(journal), copies_(copies), threads_(threads) {}

    /// Whether a directive at the part's place can name its variable.
    [[nodiscard]] bool canName(const Part& part) const;

    /// The device is about to use the part, or to overwrite the host's values of it.
    void judgeUnannounced(const Part& part, Taker taker);
    void judgeLosses(const Part& part, Loss::Cause cause, Taker taker);
    /// An `actual` names the part. With `certain`, all that the host has written of it was seen.
    void judgeActual(const Part& part, bool certain);

private:
    /// A directive, and one of its variables.
    using Use = std::pair<const dvmh::Place*, std::string>;

    /// What an `actual` of a whole variable before a directive would need, over all executions of that.
    struct Exposure {
        std::map<Use, Fix> fetches; ///< For each region whose results were still on the device.
        std::optional<Finding> advised;
    };

    Exposure& noteExposure(const Part& part);
    void adviseActual(Finding& finding, const Part& part, const Operand& operand, Exposure& exposure) const;

    ProcessJournal& journal_;
    const HostCopies& copies_;
    int threads_;
    std::map<Use, Exposure> exposures_;
};

/// Gives a `missing-get-actual` the regions that last wrote any of `bytes`, and its fix.
void blameWriters(Finding& finding, const HostCopy& copy, const ByteSet& bytes, Interlude reader);

} // namespace dvm
