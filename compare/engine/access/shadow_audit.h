#pragma once

#include "compare/engine/access/step_history.h"
#include "compare/engine/host/host_watch.h"
#include "core-runtime/execution/cluster_observer.h"

namespace dvm {

/// Checks a process's accesses to distributed arrays against what it owns and which shadows have been renewed.
class ShadowAudit final : public ClusterObserver, LoopObserver {
public:
    ShadowAudit(ProcessJournal& journal, HostWatch& watch) : journal_(journal), watch_(watch) {}

    LoopObserver& loops() override { return *this; }
    void readsRemote(const dvmh::ElementUse& use, dvmh::Language language, const std::string& element) override;
    void hostReads(ByteRange bytes, const void* caller) override;
    void hostWrites(ByteRange bytes) override;

    /// Whether other processes run some of the step's iterations.
    [[nodiscard]] bool isShared(const StepRun& step) const { return step.step.mapped && loop_.processes > 1; }
    /// Adds the storages in which the step could read a stale shadow, or a stale copy of remote elements.
    void addStoragesToTrace(const StepRun& step, std::vector<const Storage*>& traced) const;
    /// Whether `traceSimulation` has anything to do.
    [[nodiscard]] bool simulates(const StepRun& step) const { return step.step.mapped && !loop_.simulated.empty(); }
    /// A hash that differs between executions for which `traceSimulation` would do different things.
    [[nodiscard]] std::uint64_t signature(const StepRun& step) const;
    /// Adds the shadow reads of the simulated processes to the footprint of the checker's run.
    void traceSimulation(const StepRun& step, AccessChecker& checker, Footprint& footprint) const;
    /// Whether none of these accesses could be a fault.
    [[nodiscard]] bool allows(const StepRun& step, const Footprint& footprint) const;
    /// `faults` are the checker's findings. `footprint` holds the accesses of this execution, or is null.
    [[nodiscard]] std::vector<Finding> judge(const StepRun& step, const std::vector<Finding>& faults,
                                             const Footprint* footprint);

private:
    /// What is known of a variable in one execution of a mapped loop, over all its pieces.
    struct Variable {
        ByteSet stale;
        Footprint::Accesses accesses;
        ByteSet simulatedStaleReads;
        bool simulatedCornerReads = false;
        bool hasFinding = false;
    };

    struct Loop {
        int processes = 1;
        std::vector<SimulatedProcess> simulated;
        std::map<const Operand*, Variable> variables;
    };

    [[nodiscard]] bool hostIsCurrent(ByteRange bytes) const override;
    void loopBegins(int processes) override { loop_ = {processes}; }
    void shadowsAreStale(const Operand& array, const ByteSet& bytes) override { loop_.variables[&array].stale = bytes; }
    void simulate(std::vector<SimulatedProcess> processes) override { loop_.simulated = std::move(processes); }
    [[nodiscard]] bool hasFinding(const Operand& variable) const override { return of(variable).hasFinding; }
    [[nodiscard]] ByteSet bytesRead(const Operand& variable) const override { return of(variable).accesses.read; }
    [[nodiscard]] ByteSet bytesWritten(const Operand& variable) const override { return of(variable).accesses.written; }
    void conflicts(const StepRun& step, const Operand& variable, const ByteSet& bytes) override;
    void reductionFailed(const StepRun& step, const BoundReduction& reduction) override;
    void judgeSimulation(const StepRun& step, const Operand& array) override;

    [[nodiscard]] const Variable& of(const Operand& operand) const;
    void addSimulatedReads(const Operand& array, const Footprint& footprint, Variable& variable) const;
    void judgeShadows(const StepRun& step, const Operand& array, const Footprint::Accesses& accesses,
                      std::vector<Finding>& findings) const;

    ProcessJournal& journal_;
    HostWatch& watch_;
    Loop loop_; ///< The most recently begun mapped loop.
};

} // namespace dvm
