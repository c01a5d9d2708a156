#pragma once

#include "compare/engine/access/request_audit.h"
#include "compare/engine/access/shadow_audit.h"
#include "compare/engine/data/global_scalars.h"
#include "compare/engine/data/late_refresh.h"
#include "compare/engine/golden/golden_run.h"
#include "compare/engine/host/alias_watch.h"
#include "compare/engine/mapped/compared_mappings.h"
#include "compare/policy/layers.h"
#include "core-runtime/devices/emulated_device.h"

namespace dvm {

/// What lasts for the whole of a process's comparison, and is shared by the parts of the comparing executor.
struct ComparisonState {
    explicit ComparisonState(const Process& running) : process(running) {}

    [[nodiscard]] CheckPolicy checkPolicy() const { return policy.check.value_or(CheckPolicy::Auto); }

    /// How to run a step that no device runs. A loop that has shown a fault keeps the serial order.
    [[nodiscard]] CpuPlan planOnHost(const StepRun& step) {
        CpuPlan plan = step.planFor(process.threads);
        plan.inOrder |= histories[&step.step].mayHaveRace();
        return plan;
    }

    const Process& process;
    Policy policy = loadPolicy(process.settings);
    ProcessJournal journal{process, policy};
    ToleranceTracker tracker{policy, journal};
    golden::GoldenRun golden{process, policy, journal, tracker};
    HostCopies copies{.threads = process.threads};
    WriterBlame blame{process.program};
    DataJudge judge{journal, copies, blame, process.threads};
    LateRefresh inputs{judge};
    GlobalScalars scalars{journal};
    HostWatch watch{process.settings, journal, copies, judge, blame};
    AliasWatch aliases{journal, copies, blame.sites};
    ShadowAudit shadows{journal, watch};
    RequestAudit requests{journal, copies, watch};
    Device* device = nullptr; ///< The device that the program's regions run on.
    /// For regions that a GPU cannot run, and for the checker's scratch copies.
    std::unique_ptr<Device> emulated = makeEmulatedDevice(process.threads, std::nullopt);
    ComparedMappings mappings{{process, journal, copies, judge, blame, watch, requests, device, *emulated}};
    std::map<const dvmh::Step*, StepHistory> histories;
};

} // namespace dvm
