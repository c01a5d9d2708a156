#pragma once

#include "translator/c/nest.h"

namespace dvm::c {

/// The variable that a name means where a directive stands, or null.
using LookUp = llvm::function_ref<const clang::VarDecl*(const std::string&)>;

/// A `parallel` directive with its nest, checked and lowered.
class ParallelLoop {
public:
    /// Throws model::Refusal.
    ParallelLoop(const Marker& marker, UnitLowering& unit, OuterVariables& outer, LookUp lookUp);

    [[nodiscard]] const model::Step& step() const { return step_; }
    [[nodiscard]] const clang::Stmt& body() const { return *nest_.back().statement->getBody(); }

    /// Has threads run the nest, as step `number` of its region.
    void editHost(std::size_t number, const analysis::StepFacts& facts) const;

private:
    class Clauses;

    void spellHeader();

    Marker marker_;
    UnitLowering& unit_;
    std::vector<NestLoop> nest_;
    model::Step step_;
    emit::LoopSpelling spelling_;
    std::vector<std::pair<clang::SourceLocation, const model::Variable*>> reducedArrayUses_;
};

} // namespace dvm::c
