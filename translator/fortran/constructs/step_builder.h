#pragma once

#include "translator/analysis/dataflow/liveness.h"
#include "translator/fortran/constructs/loop_controls.h"
#include "translator/fortran/host/edits.h"
#include "translator/fortran/lowering/body_lowering.h"

namespace dvm::fortran {

/// What the steps of one region share.
struct RegionContext {
    UnitLowering& unit;
    OuterVariables& outer;
    const Scope* scope;       ///< Where host code describes the outer variables.
    const SymbolSet& changed; ///< All that the region may change.
};

/// Builds a step that devices run, and gives its iterations their own variables, both in the model and on the host's
/// threads. Its functions may throw model::Refusal.
class StepBuilder {
public:
    StepBuilder(model::Place place, const RegionContext& region);

    model::Step step;
    emit::FortranLoop spelling;
    BodyLowering lowering;

    // These come before the body is defined. `name` is the variable as host code spells it.
    void addBounds(const LoopControl& control);
    void addIndex(const LoopControl& control, const std::string& name, std::optional<long> stride);
    /// Makes the step an array statement, with these extents. The host evaluates `integers` for them.
    void addElements(const std::vector<std::string>& extents, const std::vector<const Expr*>& integers);
    /// With `copiedIn`, the copy starts with the shared value.
    void addPrivate(const Symbol& variable, const std::string& name, bool copiedIn = false);
    /// Sets the variable and its copy in the result, which the caller adds to the step.
    model::Reduction declareReduction(const Expr& variable, const directives::Token& name);
    void declareLocation(const Expr& location, const std::string& name, model::Reduction& reduction);

    /// Comes after the body is defined.
    void finishCopies();

    // These give a variable, after the loop, the value that the serial loop would leave in it.
    void keepIndex(std::size_t axis, const Symbol& index);
    void keepLastValue(const Symbol& variable, const std::string& name, const model::Variable* copy,
                       analysis::Liveness liveness);

    [[nodiscard]] LoopRewrite rewrite(StepNumber number, HostPoint begin, HostPoint end) const;

private:
    /// Gives each of the host's threads a copy of the variable, or else runs the step with one thread.
    void copyOnHost(const Symbol& variable, const std::string& name, bool isPrivate);
    void redeclare(const Symbol& result, const std::string& name);
    void runInPlace(const std::string& name, std::string_view why);
    const model::Variable* originalOf(const Symbol& variable);

    RegionContext region_;
    UnitLowering& unit_ = region_.unit;
    std::vector<LoopControl> controls_;
    std::vector<const Symbol*> copied_;
    std::vector<std::pair<const Symbol*, bool>> privates_; ///< Each with whether it is copied in.
};

/// What keeps OpenMP from giving each thread a copy of the variable, if anything.
const char* obstacleToCopy(const Symbol& symbol);

} // namespace dvm::fortran
