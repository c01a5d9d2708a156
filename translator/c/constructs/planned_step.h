#pragma once

#include "translator/c/constructs/region_trial.h"
#include "translator/c/constructs/step_lowering.h"

namespace dvm::c {

/// A parallel or serial step of a region that maps data, lowered by its plan.
class PlannedStep final : public StepLowering {
public:
    /// `statements` is the body of a serial step, and null for a parallel one. Throws model::Refusal.
    PlannedStep(const constructs::StepPlan& plan, const RegionTrial& trial, const clang::Stmt* statements,
                UnitLowering& unit, OuterVariables& outer);

    /// Divides the inner loops among lanes. The step must be complete by now.
    void spreadInnerLoops(model::Region& region);

private:
    void addPrivate(const constructs::PlannedPrivate& planned);
    /// For a variable-length array, or the elements of a pointer.
    void addPrivateMemory(const Path& path, const std::optional<Extent>& extent, bool copiedIn);
    void addReduction(const constructs::PlannedReduction& planned);
    /// Null if the extent begins at 0.
    const model::Variable* firstOf(const std::optional<Extent>& extent);

    const RegionTrial& trial_;
    constructs::LoweringNotes notes_;
    std::vector<const model::Statement*> code_;
};

} // namespace dvm::c
