#pragma once

#include "compare/engine/access/data_audit.h"
#include "compare/engine/access/request_audit.h"
#include "compare/engine/access/shadow_audit.h"

namespace dvm {

/// Decides whether one execution of a step needs the access checker, or an earlier check covers it.
class StepCheck {
public:
    struct Context {
        StepHistory& history;
        const ShadowAudit& shadows;
        const RequestAudit& requests;
        const DataAudit* clauses; ///< Null for a loop that no device runs.
        Device& scratch;
        CheckPolicy policy;
        int threads;
        /// Further storages whose reads the footprint is to have.
        std::span<const Storage* const> alsoTraced = {};
    };

    StepCheck(const StepRun& step, const Context& context);

    [[nodiscard]] bool isDue();
    void run(AccessChecker& checker);

    /// The result for this execution, or for an earlier one with the same signature. Null if there is none.
    [[nodiscard]] const CheckResult* checkResult() const { return context_.history.resultFor(signature_); }
    /// Covers all accesses of this execution; null if they are not known. It includes further accesses only where those
    /// change no finding.
    [[nodiscard]] const Footprint* footprint() const;

private:
    [[nodiscard]] CheckResult trace(AccessChecker& checker) const;
    [[nodiscard]] CheckResult checkAllBranches() const;
    [[nodiscard]] const Footprint* harmlessFootprintOfAllBranches() const;

    const StepRun& step_;
    Context context_;
    std::vector<const Storage*> traced_;
    std::uint64_t signature_;
    bool repeats_; ///< Executions with the same signature make the same accesses.
    bool ran_ = false;
    const Footprint* allBranches_ = nullptr;
};

} // namespace dvm
