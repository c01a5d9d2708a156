#pragma once

#include "translator/fortran/constructs/open_region.h"
#include "translator/fortran/constructs/region_trial.h"
#include "translator/fortran/constructs/unit_view.h"
#include "translator/fortran/lowering/variable_flow.h"

namespace dvm::fortran {

/// A region that maps data, which the planner divides into steps. Its functions may throw model::Refusal.
class PlannedRegion {
public:
    using Construct = constructs::Construct;

    /// `isMapped` tells whether a directive around the region maps a variable.
    PlannedRegion(const Construct& construct, const UnitView& view, const VariableFlow& flow, OpenRegion& open,
                  RegionTrial::IsMapped isMapped);

    /// These stand for the region's children.
    [[nodiscard]] const constructs::Constructs& parts() const { return plan_.parts; }

    void addSerialStep(const Construct& part, OpenRegion::Site site);
    void addParallelStep(const Construct& part);

    // These two are complete when all parts have been lowered.
    [[nodiscard]] std::vector<model::Section> implicitSections() const;
    /// The BLOCK around the region that declares the temporaries of array statements; empty if there are none.
    [[nodiscard]] emit::Enclosure temporaries() const;

private:
    [[nodiscard]] std::string hostNameOf(const Symbol& variable) const;
    [[nodiscard]] emit::Statements checkShapes(Statements statements,
                                               const std::vector<constructs::PlannedPrivate>& privates) const;
    void addPrivates(const std::vector<constructs::PlannedPrivate>& privates, Statements statements,
                     StepBuilder& builder) const;
    void addReduction(const constructs::PlannedReduction& planned, StepBuilder& builder) const;
    void addLoop(const constructs::StepPlan& plan, const std::vector<const Statement*>& nest, const HostPoint& point);
    void keepSerialValues(const constructs::StepPlan& plan, const std::vector<LoopControl>& controls,
                          StepBuilder& builder) const;
    void spreadInnerLoops(StepBuilder& builder);
    void addArrayStatement(const Statement& s, HostPoint point);
    void addArrayStep(const ArrayStep& part, const HostPoint& point, const emit::Statements& shapeChecks);

    const Statement& marker_;
    const ProgramUnit& programUnit_;
    const VariableFlow& flow_;
    OpenRegion& open_;
    UnitLowering& unit_ = open_.unit;
    RegionTrial trial_;
    constructs::RegionPlan plan_;
    std::vector<const Symbol*> temporaries_;
    emit::Statements allocations_; ///< Of those that are arrays.
};

} // namespace dvm::fortran
