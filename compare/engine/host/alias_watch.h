#pragma once

#include "compare/engine/data/host_copy.h"
#include "compare/engine/findings/process_journal.h"
#include "compare/engine/instrumentation/call_sites.h"
#include "compare/engine/instrumentation/instrumentation.h"
#include "core-runtime/data/device_addresses.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Watches the aliases that stand for device addresses under comparison. An alias holds nothing until the CPU needs it:
/// it is then *opened*, by filling it from the host's memory, and closing it carries its changes back there. The CPU's
/// run of a step may do that. Host code that does gets a finding.
class AliasWatch final : private AliasObserver, private instrumentation::ForbiddenMemory {
public:
    AliasWatch(ProcessJournal& journal, HostCopies& copies, CallSites& sites);

    /// Call before and after the CPU runs a step of a region that maps data.
    void openFor(const StepRun& step);
    void closeAfterStep();
    /// What host code has written through aliases since the last directive counts as written on the device.
    void closeAfterHostCode();

private:
    struct Opened {
        Exposure exposure;
        std::vector<std::byte> before;
        const void* caller; ///< Null if it was opened for a step.
    };

    void aliasBegins(ByteRange addresses) override;
    void aliasEnds(ByteRange addresses) override;
    void touched(ByteRange bytes, bool writes, const void* caller) noexcept override;

    void report(const Exposure& exposure, bool writes, const void* caller);
    /// The bytes in `spared` are left as they are.
    void open(const Exposure& exposure, ByteRange spared, const void* caller);
    /// Visits the changed runs of each alias that was opened for a step, or else by a touch, unless its range has
    /// ended.
    void close(bool ofStep, const std::function<void(const Opened&, const std::vector<ByteRange>&)>& carryBack);

    ProcessJournal& journal_;
    HostCopies& copies_;
    CallSites& sites_;
    std::vector<Opened> opened_;
    std::map<const CallSite*, long> occurrences_;
    bool started_ = false;
    const dvmh::Step* running_ = nullptr; ///< The step of a region that the CPU is running.
};

} // namespace dvm
