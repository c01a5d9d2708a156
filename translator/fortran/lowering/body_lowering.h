#pragma once

#include "translator/fortran/lowering/assignment_lowering.h"
#include "translator/fortran/lowering/bindings.h"
#include "translator/fortran/lowering/call_lowering.h"
#include "translator/fortran/lowering/designator_lowering.h"
#include "translator/fortran/lowering/expression_lowering.h"
#include "translator/fortran/lowering/host_code_lowering.h"
#include "translator/fortran/lowering/intrinsic_lowering.h"
#include "translator/fortran/lowering/local_initializer.h"
#include "translator/fortran/lowering/masked_stores.h"
#include "translator/fortran/lowering/procedure_lowering.h"
#include "translator/fortran/lowering/statement_lowering.h"
#include "translator/fortran/lowering/variable_lowering.h"

namespace dvm::fortran {

/// Turns the code of one step or procedure into the model. A statement that no device can run becomes a node that says
/// why. Internal procedures and statement functions are inlined, as they share their host's variables.
///
/// This class owns the parts that do the work, one for each kind of syntax, and connects them.
class BodyLowering {
public:
    /// BodyContext explains the arguments.
    BodyLowering(UnitLowering& unit, OuterVariables& outer, const Scope* scope, model::Body& body,
                 const SymbolSet* changed = nullptr)
        : out_(unit.build, unit.types, body), context_{unit, outer, scope, changed, body, out_} {}

    // These five give each iteration a variable of its own, and come before the body is defined.
    const model::Variable* declareIndex(const Symbol& symbol) { return variables_.declareIndex(symbol); }
    void declarePrivate(const Symbol& symbol) { names_.makePrivate(symbol); }
    /// The iteration's copy starts with the value of the shared variable.
    void declareFirstPrivate(const Symbol& symbol) {
        declarePrivate(symbol);
        copiedIn_.push_back(&symbol);
    }
    /// Throws Unsupported unless its size is a constant.
    const model::Variable* declareCopy(const Symbol& symbol) { return variables_.declareCopy(symbol); }
    /// Returns a local pointer to the iteration's slice of the array.
    const model::Variable* declareReducedArray(const Expr& array) { return variables_.declareReducedArray(array); }

    /// Reads of `array` with these subscripts go to the copy. A null subscript matches any.
    void declareRemote(const Symbol& array, std::vector<const Expr*> subscripts, const model::Variable* copy) {
        designators_.declareRemote(array, std::move(subscripts), copy);
    }
    /// The innermost loop's index takes more values than its DO statement gives it, and the body skips the extra ones.
    void declareRedBlack() { redBlack_ = true; }

    /// The body is the work of an array statement for one element. Returns an index for each dimension, counted from 1.
    std::vector<const model::Variable*> declareElement(int rank);
    /// The step begins with the loop that the marker's directive applies to.
    void expectLoop(const Statement& marker) { statements_.expectLoop(marker); }

    /// `loop` is the innermost loop of a parallel nest, whose body this is; null for sequential statements.
    void defineStep(Statements statements, const Statement* loop);
    /// The step that adds one element to `total`. `s` assigns a call of SUM or a similar function to that variable.
    void defineReduction(const Statement& s, const model::Variable* total);
    /// The step in which the host evaluates the conditions or bounds of `heads`: statements without their blocks.
    void defineControl(Statements heads, model::Step& step);
    /// The same for the bounds of a parallel nest. Returns false if they read only what they name, and so need no step.
    bool defineBounds(Statements heads);
    void defineFunction(const ProgramUnit& procedure, model::Function& function);
    /// The variables that the host reads when it evaluates the expression.
    Expressions readsOf(const Expr& expression) { return hostCode_.readsOf(expression); }

    /// The memory of a private variable; null if the body has not needed any.
    const model::Variable* copyOf(const Symbol& symbol);
    /// A private variable that an internal procedure uses by host association; null if there is none.
    [[nodiscard]] const Symbol* sharedWithInternal() const { return names_.sharedWithInternal(); }
    [[nodiscard]] const constructs::LoweringNotes& notes() const { return statements_.notes; }
    constructs::LoweringNotes::PlaceOf placesAt(const Statement& marker) { return statements_.placesAt(marker); }

private:
    /// Whether the DO statement gives the index the value that it has.
    const Expression* isTaken(const Statement& redBlack);

    CodeWriter out_;
    BodyContext context_;
    Bindings names_{context_};
    MaskedStores stores_{context_};
    VariableLowering variables_{context_, names_, expressions_};
    LocalInitializer locals_{context_, names_, stores_, variables_, designators_, expressions_};
    DesignatorLowering designators_{context_, names_, variables_, expressions_};
    ExpressionLowering expressions_{context_, stores_, designators_, intrinsics_, calls_};
    IntrinsicLowering intrinsics_{context_, names_, designators_, expressions_};
    CallLowering calls_{context_, names_, stores_, expressions_, intrinsics_, procedures_};
    ProcedureLowering procedures_{context_, names_, stores_, variables_, locals_, statements_, hostCode_};
    AssignmentLowering assignments_{context_, names_, stores_, variables_, designators_, expressions_, statements_};
    StatementLowering statements_{context_,     names_,      variables_, locals_,      designators_,
                                  expressions_, intrinsics_, calls_,     assignments_, hostCode_};
    HostCodeLowering hostCode_{context_, names_};
    bool redBlack_ = false;
    std::vector<const Symbol*> copiedIn_;
    Expressions element_; ///< The position that `declareElement` has selected.
};

} // namespace dvm::fortran
