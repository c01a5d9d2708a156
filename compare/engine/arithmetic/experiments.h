#pragma once

#include "compare/engine/access/instrumented_run.h"
#include "compare/engine/values/differences.h"

namespace dvm {

/// Replays a step on its inputs with different arithmetic, to see whether that explains why the CPU and device differ.
class Experiments {
public:
    /// `launch` tells how the device has run the step.
    Experiments(const ScratchMemory& inputs, const dvmh::Launch& launch)
        : inputs_(inputs), memory_(inputs.step(), inputs.device()), instrumented_(memory_), fused_(launch.fused != 0),
          lanes_(launch.lanes) {}

    /// Returns nothing unless the cause explains every sample.
    std::optional<RoundingCause> explain(const Differences& differences);
    /// Whether each sample differs by no more than the rounding errors of the terms from which it is computed.
    bool withinRoundingErrors(const Differences& differences);

private:
    using Value = std::vector<std::byte>;

    /// A sample's values in the replays that perturb nothing.
    struct Replayed {
        const Sample* sample;
        Value plain;
        Value fused;
        Value likeDevice; ///< With the device's fusing, and its order of sums in optional loops for lanes.
    };

    /// Removes the samples that perturbed replays move about as far as the two sides differ. `alreadyMoved` gives the
    /// pair of values whose distance counts towards that.
    template <class AlreadyMoved>
    void dropMoved(std::vector<Replayed>& unexplained, bool laneSums, const AlreadyMoved& alreadyMoved);
    /// Returns the value that the replay gives each sample.
    std::vector<Value> replay(const std::vector<Sample>& samples, InstrumentedRun::Arithmetic arithmetic);
    Address resultAt(Address host);

    const ScratchMemory& inputs_;
    ScratchMemory memory_;
    InstrumentedRun instrumented_;
    bool fused_;
    Index lanes_;
};

} // namespace dvm
