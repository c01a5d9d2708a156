#pragma once

#include "translator/constructs/lowering.h"
#include "translator/constructs/sections.h"
#include "translator/fortran/constructs/data_directives.h"
#include "translator/fortran/distributed/serial_statements.h"
#include "translator/fortran/host/edits.h"
#include "translator/fortran/lowering/variable_flow.h"
#include "translator/fortran/source/marker.h"

namespace dvm::fortran {

/// Adds the constructs of one program unit to the model, and notes the edits of the host's text that carry them out.
class ProgramUnitLowering final : public constructs::ConstructLowering {
public:
    ProgramUnitLowering(const ProgramUnit& programUnit, UnitLowering& unit, HostEdits& host, bool threadsOutsideRegions)
        : ConstructLowering(unit.diagnostics), programUnit_(programUnit), unit_(unit), host_(host),
          threadsOutsideRegions_(threadsOutsideRegions) {}

private:
    using Construct = constructs::Construct;

    /// The region that is being lowered.
    struct OpenRegion {
        std::size_t number;
        model::Region& region;
        OuterVariables outer;
        const Scope* scope;
        SymbolSet changed; ///< All that its statements and the unit's internal procedures may change.
        bool callsImpure;
        analysis::RegionLayout layout;
    };

    // program_unit_lowering.cpp
    void hostStatement(const Construct& construct) override;
    void region(const Construct& construct) override;
    void loopOutsideRegions(const Construct& construct) override;
    void hostAccess(const Construct& construct) override;
    void remoteCopy(const Construct& construct) override;
    void distribution(const Construct& construct) override;
    void dataRegion(const Construct& construct) override;
    void hostData(const Construct& construct) override;
    void mappingDirective(const Construct& construct) override;

    [[nodiscard]] Marker markerOf(const constructs::StatementView& view) const;
    [[nodiscard]] model::Place placeOf(const Statement& statement) const;
    [[nodiscard]] analysis::TextRange stretchOf(Statements statements) const;
    [[nodiscard]] bool isPure() const { return programUnit_.symbol != nullptr && programUnit_.symbol->pure; }
    void callRuntimeAt(const Marker& marker);
    /// Moves the statement's label, so that a jump to it runs what is inserted at the point from now on.
    void moveLabel(const Statement& statement, HostPoint point);
    void callDistribution(const Marker& marker);
    void ownerBlock(const Construct& construct);
    bool becomesRegion(const Marker& marker, const Statement& loop);
    OpenRegion openRegion(const Construct& construct);
    void closeRegion(const constructs::Sections& sections, HostPoint end);

    // region_steps.cpp
    void serialStep(const Construct& construct) override;
    void parallelStep(const Construct& construct) override;
    void control(const Construct& construct) override;
    void hostSection(const Construct& construct) override;

    [[nodiscard]] HostPoint pointBefore(const Construct& construct) const;
    void evaluateConditions(const Construct& construct);
    void boundsStep(const std::vector<const Statement*>& nest, const HostPoint& point);
    /// Adds a step in which the host runs the `heads`: statements without those inside them.
    StepNumber addHostStep(Statements heads, model::StepKind kind);
    emit::Statements checkShapesOfLoop(const Marker& marker, const Statement& loop);
    [[nodiscard]] StepNumber nextStep() const { return {open_->number, open_->region.steps.size()}; }

    const ProgramUnit& programUnit_;
    UnitLowering& unit_;
    HostEdits& host_;
    bool threadsOutsideRegions_;
    const ParsedSource& source_ = unit_.source;
    SerialStatements serial_{programUnit_, unit_};
    SerialStatements::Context context_;
    DataDirectives data_{unit_, host_};
    std::optional<VariableFlow> flow_; ///< Made for the first parallel loop.
    OpenRegion* open_ = nullptr;
};

} // namespace dvm::fortran
