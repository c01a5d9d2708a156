#pragma once

#include "translator/c/lowering/body_lowering.h"
#include "translator/c/lowering/variable_flow.h"
#include "translator/constructs/planning/region_plan.h"

namespace dvm::c {

/// A region that maps data, lowered on trial for the planner. It also maps the plan's variables back to C's.
class RegionTrial final : public constructs::Trial {
public:
    /// `outer` must be empty. `around` is what enclosing directives have mapped. Throws model::Refusal.
    RegionTrial(const Marker& marker, const clang::FunctionDecl& function, UnitLowering& unit, OuterVariables outer,
                std::vector<MappedVariable> around, const VariableFlow& flow);

    [[nodiscard]] bool isMappedAround(const model::Variable& variable) const override;
    [[nodiscard]] bool canStandBetweenSteps(const constructs::StatementView& statement) const override;
    [[nodiscard]] bool canBeAxes(std::span<const constructs::StatementView* const> nest) const override;
    [[nodiscard]] bool canBeCopied(const model::Variable& variable) const override;
    [[nodiscard]] bool mayBeReadAfter(const model::Variable& variable) const override;
    [[nodiscard]] model::Place placeOf(model::Position position) const override { return unit_.placeOf(position); }

    [[nodiscard]] const Marker& marker() const { return marker_; }
    /// What the real lowering must take for OuterVariables::undivided.
    [[nodiscard]] const std::set<const clang::VarDecl*>& undivided() const { return outer_.undivided; }
    /// The direction in which the innermost enclosing directive lists the path, if one does.
    [[nodiscard]] std::optional<dvmh::Direction> directionAround(const Path& path) const;
    [[nodiscard]] Path pathOf(const model::Variable& variable) const;
    /// The rows that the clause selects of the path. Nothing if that is all of them, or a pointer itself, or if they
    /// change within the region.
    [[nodiscard]] std::optional<Extent> extentOf(const std::optional<constructs::NamedVariable>& clause,
                                                 const Path& path) const;

private:
    void findUndivided();
    void addCopiedRoots(const Marker& marker);
    [[nodiscard]] bool isFixedAtEntry(const clang::Expr& expression) const;
    [[nodiscard]] bool canMove(const clang::Decl& declaration) const;
    [[nodiscard]] bool canRunOnHost(const clang::Stmt* part) const;

    Marker marker_;
    const clang::FunctionDecl& function_;
    UnitLowering& unit_;
    OuterVariables outer_;
    std::vector<MappedVariable> around_;
    const VariableFlow& flow_;
    BodyLowering lowering_{unit_, outer_, body};
    std::set<const clang::VarDecl*> changed_; ///< What the region declares, assigns or takes the address of.
    std::map<const directives::Directive*, Marker> markers_;
    /// The block or loop in which each of the region's own variables is visible.
    std::map<const clang::VarDecl*, const clang::Stmt*> scopes_;
    mutable std::vector<const clang::VarDecl*> movable_; ///< Those that `canMove` has accepted.
};

} // namespace dvm::c
