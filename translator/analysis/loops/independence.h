// A dependence test: proves that no iteration of a loop stores to memory that another one accesses.
#pragma once

#include "translator/analysis/loops/symbolic_accesses.h"

namespace dvm::analysis {

class DependenceTest {
public:
    DependenceTest(const CountedLoop& loop, const model::VariableSet& changed, KnownCallees& callees)
        : iteration_(runSymbolically(loop, changed, callees)), stride_(std::abs(loop.constantStep.value_or(1))) {}

    /// Why the iterations may depend on each other through memory; empty if they cannot. Each iteration has its own
    /// copy of the variables `own`. Scalars that are accessed by name are not looked at.
    [[nodiscard]] std::string findDependence(const model::VariableSet& own) const;
    using Excuse = std::function<bool(const model::Expression& store, const model::Expression& other)>;
    /// Whether the iterations are independent, but for the pairs of places that `isHarmless` accepts.
    [[nodiscard]] bool isIndependentBut(const Excuse& isHarmless) const;
    /// Whether, among the accesses that start from the array, no two iterations conflict.
    [[nodiscard]] bool isDividedAmongIterations(const model::Variable& array) const;
    /// How many accesses go to adjacent elements in consecutive iterations.
    [[nodiscard]] long contiguousAccesses() const;

private:
    [[nodiscard]] bool varies(const Polynomial& number) const;
    [[nodiscard]] bool areDisjoint(const SymbolicAccess& a, const SymbolicAccess& b) const;
    [[nodiscard]] bool differ(const Polynomial& a, const Polynomial& b, const std::vector<Polynomial>& facts) const;
    [[nodiscard]] std::optional<Polynomial> extreme(Polynomial number, bool greatest,
                                                    const std::vector<Polynomial>& facts) const;

    SymbolicIteration iteration_;
    long stride_; ///< The indices of two iterations are a multiple of this apart.
};

} // namespace dvm::analysis
