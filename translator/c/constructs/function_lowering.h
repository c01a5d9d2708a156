#pragma once

#include "translator/c/constructs/loop_variables.h"
#include "translator/c/constructs/parallel_loop.h"
#include "translator/c/constructs/region_trial.h"
#include "translator/c/constructs/sections.h"
#include "translator/c/host/edits.h"
#include "translator/c/lowering/function_scope.h"
#include "translator/constructs/lowering.h"
#include "translator/emit/c_mapping.h"

namespace dvm::c {

/// Adds the constructs of one function to the model, and notes the edits of the host's text that carry them out.
class FunctionLowering final : public constructs::ConstructLowering {
public:
    FunctionLowering(const clang::FunctionDecl& function, const constructs::ProcedureView& view, UnitLowering& unit,
                     HostEdits& host, bool threadsOutsideRegions)
        : ConstructLowering(unit.reporter), function_(function), view_(view), unit_(unit), host_(host),
          threadsOutsideRegions_(threadsOutsideRegions) {}

private:
    using Construct = constructs::Construct;

    /// The region that is being lowered.
    struct OpenRegion {
        std::size_t number;
        model::Region& region;
        OuterVariables outer;
        LoopVariables loopVariables;
        analysis::RegionLayout layout;
        // Only a region that maps data has these.
        const RegionTrial* trial = nullptr;
        const constructs::RegionPlan* plan = nullptr;
    };

    // function_lowering.cpp
    void hostStatement(const Construct& construct) override;
    void region(const Construct& construct) override;
    void loopOutsideRegions(const Construct& construct) override;
    void hostAccess(const Construct& construct) override;
    void remoteCopy(const Construct& construct) override;
    void distribution(const Construct& construct) override;

    [[nodiscard]] Marker markerOf(const Construct& construct) const;
    [[nodiscard]] DirectiveSpan spanOf(const Marker& marker) const;
    [[nodiscard]] LookUpName lookUp() const;
    OuterVariables newOuterVariables();
    OpenRegion openRegion(const Marker& marker);
    /// `words` follow those of the variables, and may need `declarations`.
    void closeRegion(const Marker& marker, std::vector<model::Section> sections, emit::HostWords words,
                     const std::string& declarations = "");
    /// `encode` gives the words that follow those of the variables.
    DirectiveCall distributionCall(const Marker& marker, dvmh::Action action,
                                   const std::function<emit::HostWords(constructs::MappingWords&)>& encode);

    // mapping_directives.cpp
    void mappingRegion(const Construct& construct) override;
    void dataRegion(const Construct& construct) override;
    void hostData(const Construct& construct) override;
    void mappingDirective(const Construct& construct) override;
    void orphan(const Construct& construct) override;

    void addImplicitSections(MappingClauses& clauses);
    void declareData(const Marker& marker);
    /// Adds the directive to the unit, with the sections that `keeps` accepts.
    emit::MappingCall addMapping(const Marker& marker, dvmh::Action action, OuterVariables& outer,
                                 const MappingClauses::Filter& keeps = nullptr);

    // region_steps.cpp
    void serialStep(const Construct& construct) override;
    void parallelStep(const Construct& construct) override;
    void control(const Construct& construct) override;
    void hostStep(const Construct& construct) override;
    void hostSection(const Construct& construct) override;

    /// Lowers a branch or the body of a loop, which follows the token `before` and gets braces around its steps.
    void body(const constructs::Constructs& list, const clang::Stmt& statement, clang::SourceLocation before);
    void serialLoop(const clang::Stmt& loop, const constructs::Constructs& list);
    /// Gives the header of a parallel loop a step of its own, if it calls a function or reads a pointer.
    void boundsStep(const model::Step& loop, clang::SourceLocation before);
    void moveDeclarations(const clang::DeclStmt& statement);
    /// `whole` is the loop with any directive, and `start` is as for StepLowering::rewrite.
    void addParallelStep(StepLowering& loop, const clang::Stmt& whole, clang::SourceLocation start);
    /// The statements of a step as one block.
    [[nodiscard]] const clang::Stmt& blockOf(llvm::ArrayRef<const clang::Stmt*> statements) const;
    [[nodiscard]] clang::SourceLocation tokenBefore(const clang::Stmt& statement) const {
        return c::tokenBefore(statement, editor_, unit_.pragmas);
    }
    const VariableFlow& flow();
    /// A condition, or a part of the header of a `for`, which follows the token `before`. Null stands for none.
    void controlStep(const clang::Stmt* part, clang::SourceLocation before);
    void requireClosed(const ParallelLoop& loop) const;
    [[nodiscard]] model::HostSection endsOf(const clang::CompoundStmt& block) const;
    [[nodiscard]] StepNumber nextStep() const { return {open_->number, open_->region.steps.size()}; }

    const clang::FunctionDecl& function_;
    const constructs::ProcedureView& view_;
    UnitLowering& unit_;
    HostEdits& host_;
    bool threadsOutsideRegions_;
    TokenEditor& editor_ = unit_.editor;
    FunctionScope scope_{function_, unit_};
    std::optional<VariableFlow> flow_; ///< Made for the first parallel loop.
    OpenRegion* open_ = nullptr;
    /// What the directives that enclose the current statement, or precede it in its blocks, have mapped.
    std::vector<MappedVariable> mappedAround_ = unit_.mappedGlobals;
    bool defaultMapped_ = false; ///< An enclosing data region says that unlisted data is mapped already.
};

} // namespace dvm::c
