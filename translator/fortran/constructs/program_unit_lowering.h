#pragma once

#include "translator/constructs/lowering.h"
#include "translator/constructs/sections.h"
#include "translator/fortran/constructs/data_directives.h"
#include "translator/fortran/constructs/open_region.h"
#include "translator/fortran/constructs/unit_view.h"
#include "translator/fortran/distributed/serial_statements.h"
#include "translator/fortran/host/edits.h"
#include "translator/fortran/lowering/variable_flow.h"
#include "translator/fortran/source/marker.h"

namespace dvm::fortran {

class PlannedRegion;

/// Adds the constructs of one program unit to the model, and notes the edits of the host's text that carry them out.
class ProgramUnitLowering final : public constructs::ConstructLowering {
public:
    ProgramUnitLowering(const UnitView& view, UnitLowering& unit, HostEdits& host, bool threadsOutsideRegions)
        : ConstructLowering(unit.diagnostics), view_(view), unit_(unit), host_(host),
          threadsOutsideRegions_(threadsOutsideRegions) {}

private:
    using Construct = constructs::Construct;

    // program_unit_lowering.cpp
    void hostStatement(const Construct& construct) override;
    void region(const Construct& construct) override;
    void mappingRegion(const Construct& construct) override;
    void orphan(const Construct& construct) override { lowerChildren(construct); }
    void loopOutsideRegions(const Construct& construct) override;
    void hostAccess(const Construct& construct) override;
    void remoteCopy(const Construct& construct) override;
    void distribution(const Construct& construct) override;
    void dataRegion(const Construct& construct) override;
    void hostData(const Construct& construct) override;
    void mappingDirective(const Construct& construct) override;

    [[nodiscard]] Marker markerOf(const constructs::StatementView& view) const;
    [[nodiscard]] bool isPure() const { return unit_.isPure(programUnit_); }
    const VariableFlow& flow() { return flow_ ? *flow_ : flow_.emplace(programUnit_, unit_); }
    void callRuntimeAt(const Marker& marker);
    void rewriteWaitingCalls();
    void callDistribution(const Marker& marker);
    void ownerBlock(const Construct& construct);
    bool becomesRegion(const Marker& marker, const Statement& loop);
    OpenRegion openRegion(const Construct& construct);
    void closeRegion(const constructs::Sections& sections, HostPoint end);
    /// The same for a region that has a directive of its own.
    void closeWrittenRegion(const Construct& construct, const constructs::Sections& sections);

    // region_steps.cpp
    void serialStep(const Construct& construct) override;
    void parallelStep(const Construct& construct) override;
    void hostStep(const Construct& construct) override;
    void control(const Construct& construct) override;
    void hostSection(const Construct& construct) override;

    void evaluateConditions(const Construct& construct);
    emit::Statements checkShapesOfLoop(const Marker& marker, const Statement& loop);

    const UnitView& view_;
    const ProgramUnit& programUnit_ = view_.programUnit;
    UnitLowering& unit_;
    HostEdits& host_;
    bool threadsOutsideRegions_;
    const ParsedSource& source_ = unit_.source;
    SerialStatements serial_{programUnit_, unit_};
    SerialStatements::Context context_;
    DataDirectives data_{unit_, host_};
    std::vector<const Statement*> waitingCalls_; ///< For passContiguousInPlace, once their names have all their views.
    std::optional<VariableFlow> flow_;           ///< Made for the first parallel loop.
    OpenRegion* open_ = nullptr;
    PlannedRegion* planned_ = nullptr; ///< Set if the open region maps data.
};

} // namespace dvm::fortran
