#pragma once

#include "translator/c/constructs/nest.h"
#include "translator/c/host/edits.h"
#include "translator/c/lowering/body_lowering.h"
#include "translator/c/lowering/variable_flow.h"

namespace dvm::c {

/// A step with its loops and the variables that its iterations do not share, whoever has decided on those. A derived
/// class lowers the step in its constructor.
class StepLowering {
public:
    StepLowering(const StepLowering&) = delete;
    StepLowering& operator=(const StepLowering&) = delete;

    [[nodiscard]] model::Step& step() { return step_; }
    [[nodiscard]] const std::vector<emit::PrivateCopy>& hostPrivates() const { return spelling_.privates; }
    /// Replaces the variables that the body must reach under other names.
    void editBody() const;

    // These need a nest.
    [[nodiscard]] const clang::Stmt& body() const { return *nest_.back().statement->getBody(); }
    /// The stretch includes any pragmas before the body.
    [[nodiscard]] analysis::TextRange stretchOfBody() const {
        return {unit_.editor.numberOf(nest_.back().statement->getRParenLoc()), stretchOf(body(), unit_.editor).last};
    }
    /// Gives their serial values to the indices and private variables that may be read after the loop.
    void keepSerialValues(const VariableFlow& flow, bool oneThread);
    /// `start` is the loop's directive, or else the token before the loop.
    [[nodiscard]] LoopRewrite rewrite(StepNumber number, clang::SourceLocation start) const;

protected:
    /// Lowers the headers of the loops.
    StepLowering(UnitLowering& unit, OuterVariables& outer, std::vector<NestLoop> nest, model::Place place);
    ~StepLowering() = default;

    void declareIndex(const NestLoop& loop);
    /// Gives each iteration a copy of a variable of constant size.
    const model::Variable* declarePrivate(const clang::VarDecl& variable, bool keepsLastValue, bool copiedIn = false);
    /// Makes the path stand for the iteration's copy of `variable`, which is the path's own or a part of its array
    /// that begins at `first`.
    model::Reduction declareReduction(const Path& path, const model::Variable* variable,
                                      const model::Variable* first = nullptr);
    /// A function that the loop calls would still see the global.
    void noteGlobal(const clang::VarDecl& variable);
    /// The address of the path's element 0, if the element `first` is at `address`. Null for `first` stands for 0.
    const model::Expression* originOf(const model::Expression* address, const model::Variable* first, const Path& path);

    // NOLINTBEGIN(*-non-private-member-variables-in-classes): the derived classes complete the step
    UnitLowering& unit_;
    OuterVariables& outer_;
    std::vector<NestLoop> nest_;
    model::Step step_;
    BodyLowering lowering_{unit_, outer_, step_.body};
    emit::LoopSpelling spelling_;
    // NOLINTEND(*-non-private-member-variables-in-classes)

private:
    void spellBounds();

    /// The private variables that keep their last values, each with its copy.
    std::vector<std::pair<const clang::VarDecl*, const model::Variable*>> privates_;
};

} // namespace dvm::c
