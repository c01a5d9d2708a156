#pragma once

#include "translator/c/constructs/step_lowering.h"
#include "translator/c/distributed/mapping_scope.h"

namespace dvm::c {

/// A parallel loop's directive with its nest, checked and lowered.
class ParallelLoop final : public StepLowering {
public:
    /// With `isSerial` the loop is only checked, and stays as it is written. Throws model::Refusal.
    ParallelLoop(const Marker& marker, UnitLowering& unit, OuterVariables& outer, const LookUpName& lookUp,
                 bool isSerial);

private:
    class Scope;

    void viewArrays(MappingScope& scope, OuterVariables& outer);
    [[nodiscard]] std::set<std::string> changedNames() const;

    Marker marker_;
};

} // namespace dvm::c
