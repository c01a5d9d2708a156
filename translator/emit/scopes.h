// Decides where a device keeps the local variables of a body. dvmh_kernel_lanes.h explains the terms.
#pragma once

#include "translator/analysis/dataflow/effects.h"

namespace dvm::emit {

/// The whole body, or the iteration of a loop for lanes.
struct Scope {
    std::vector<const model::Variable*> variables;
    bool byTeam = false;     ///< Several threads run it together, because it has loops for lanes.
    bool hasScratch = false; ///< Some of its variables are in the team's arena.
};

class Scopes {
public:
    /// The parameters count among the variables of the whole body. A lone thread keeps at most `mostStackBytes` of a
    /// scope's variables on its stack.
    Scopes(const model::Body& body, const std::vector<model::Function::Parameter>& parameters,
           const analysis::Effects& effects, long mostStackBytes);

    [[nodiscard]] const Scope& whole() const { return scopes_.at(nullptr); }
    [[nodiscard]] const Scope& of(const model::For& loop) const { return scopes_.at(&loop); }
    /// Whether the variable has a constant size and lies in an arena.
    [[nodiscard]] bool isScratch(const model::Variable& variable) const { return scratch_.contains(&variable); }
    /// Whether it also belongs to a scope that several threads run.
    [[nodiscard]] bool isShared(const model::Variable& variable) const {
        return isScratch(variable) && scopes_.at(loopOf(variable)).byTeam;
    }
    /// Null for a variable of the whole body, and for an outer one.
    [[nodiscard]] const model::For* loopOf(const model::Variable& variable) const;
    [[nodiscard]] const dvmh::Needs& needs() const { return needs_; }

private:
    void addLoop(const model::Statement& loop, const analysis::Effects& effects);
    [[nodiscard]] model::VariableSet findReachedByOthers(const model::Statement& code) const;
    void place(const model::For* loop, Scope& scope, const model::VariableSet& reached, long mostStackBytes);

    std::map<const model::For*, Scope> scopes_;
    model::VariableMap<const model::For*> owners_;
    model::VariableSet scratch_;
    dvmh::Needs needs_{};
};

/// The most bytes of a scope on a GPU thread's stack. The GPU reserves that much for every thread that it can hold.
constexpr long usualStackBytes = 64L * 1024;
/// CUDA allows a thread 512 KiB, and the compiler needs some of that for spilled registers.
constexpr long largestStackBytes = 500L * 1024;

} // namespace dvm::emit
