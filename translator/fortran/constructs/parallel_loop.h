#pragma once

#include "translator/fortran/constructs/step_builder.h"
#include "translator/fortran/distributed/mapping_scope.h"
#include "translator/fortran/lowering/variable_flow.h"
#include "translator/fortran/source/marker.h"

namespace dvm::fortran {

/// The DO loops that the directive names, outermost first. Throws model::Refusal.
std::vector<const Statement*> readNest(const Marker& marker, const Statement& outermost, const ParsedSource& source);

/// A nest whose directive names its indices and all that its iterations do not share, as a step of a region.
class ParallelLoop {
public:
    /// With `inPlace`, one thread runs the loop on the user's own variables. Throws model::Refusal.
    ParallelLoop(const Marker& marker, std::vector<const Statement*> nest, const RegionContext& region, bool inPlace);

    [[nodiscard]] const StepBuilder& builder() const { return builder_; }
    /// Gives their serial values to the indices and private variables that may be read after the loop.
    void keepSerialValues(const VariableFlow& flow, bool oneThread);

private:
    class ClauseScope;

    void mapLoop(OuterVariables& outer, BodyLowering& lowering, const Scope* scope);
    void viewArrays(MappingScope& names, OuterVariables& outer, const Scope* scope);

    Marker marker_;
    std::vector<const Statement*> nest_;
    RegionContext region_;
    UnitLowering& unit_ = region_.unit;
    StepBuilder builder_;
    model::Step& step_ = builder_.step;
    emit::FortranLoop& spelling_ = builder_.spelling;
    std::vector<std::pair<const Symbol*, std::string>> privates_; ///< Each with its name in the directive.
    /// Set for a red-black nest: the lowest value at which its innermost loop may start.
    std::optional<std::string> earliestStart_;
};

} // namespace dvm::fortran
