#pragma once

#include "translator/constructs/planning/region_plan.h"
#include "translator/fortran/constructs/array_statements.h"
#include "translator/fortran/constructs/step_builder.h"
#include "translator/fortran/lowering/variable_flow.h"

namespace dvm::fortran {

/// Lowers a region that maps data as plain sequential code, for the planner, and answers its questions.
class RegionTrial final : public constructs::Trial {
public:
    using IsMapped = std::function<bool(const Symbol&)>;

    /// Throws model::Refusal.
    RegionTrial(const constructs::Construct& construct, const ProgramUnit& programUnit, const RegionContext& region,
                const VariableFlow& flow, IsMapped isMapped);

    [[nodiscard]] bool isMappedAround(const model::Variable& variable) const override;
    [[nodiscard]] bool canStandBetweenSteps(const constructs::StatementView& statement) const override;
    [[nodiscard]] bool canBeAxes(std::span<const constructs::StatementView* const> nest) const override;
    [[nodiscard]] bool isParallelStatement(const constructs::StatementView& statement) const override;
    [[nodiscard]] bool canBeCopied(const model::Variable& variable) const override;
    [[nodiscard]] bool mayBeReadAfter(const model::Variable& variable) const override;
    [[nodiscard]] model::Place placeOf(model::Position position) const override;

    /// The variable of the source; null for a member of a structure, or for one that the region declares.
    [[nodiscard]] const Symbol* symbolOf(const model::Variable& variable) const;
    /// The planner cannot see these: only a pointer that the iteration owns can be lowered to point elsewhere.
    [[nodiscard]] const std::vector<const Symbol*>& privatePointers() const { return privatePointers_; }
    [[nodiscard]] ArrayStatements& arrays() const { return arrays_; }

private:
    void readClauses(const Statement& marker, Statements region);
    [[nodiscard]] bool canBeAxes(const std::vector<const Statement*>& nest) const;
    [[nodiscard]] bool hasInvariantSelectors(const Statement& associate) const;

    const ProgramUnit& programUnit_;
    UnitLowering& unit_;
    const SymbolSet& changed_;
    const VariableFlow& flow_;
    const Statement& last_;
    IsMapped isMapped_;
    OuterVariables outer_ = unit_.newOuterVariables();
    std::vector<const Symbol*> privatePointers_;
    mutable ArrayStatements arrays_;
};

/// Whether the statements make the pointer point elsewhere.
bool repoints(Statements statements, const Symbol& pointer);

/// The statement that a logical IF controls; otherwise `s` itself.
inline const Statement& actionOf(const Statement& s) {
    return isLogicalIf(s) ? s.body[0] : s;
}

} // namespace dvm::fortran
