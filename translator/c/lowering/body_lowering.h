#pragma once

#include "translator/c/lowering/array_references.h"
#include "translator/constructs/planning/lowering_notes.h"

namespace dvm::c {

/// Lowers the code of one step or function to the model. Code that no device can run becomes a node with the reason.
///
/// The members are defined in the `lower_*.cpp` files, grouped by the kind of syntax that they take.
class BodyLowering {
public:
    using Expression = model::Expression;
    using Expressions = model::Builder::Expressions;
    using Kind = Expression::Kind;

    BodyLowering(UnitLowering& unit, OuterVariables& outer, model::Body& body, const model::Type* result = nullptr)
        : unit_(unit), ast_(unit.ast), build_(unit.build), types_(unit.types), outer_(outer), body_(body),
          result_(result) {}

    /// Makes the variable a local of the body from now on.
    const model::Variable* declare(const clang::VarDecl& variable);
    /// The variable that `declare` or a declaration made this local for; otherwise null.
    [[nodiscard]] const clang::VarDecl* declarationOf(const model::Variable& local) const;
    model::Variable& newLocal(std::string name, const model::Type* type);

    /// What stands for a variable from now on: in the model, and in the host's text unless `hostText` is empty.
    struct Substitute {
        std::function<const Expression*()> make;
        std::string hostText;
    };
    void substitute(const Path& path, Substitute substitute) { substitutes_[path.key()] = std::move(substitute); }
    /// The places where the body names a variable that has a substitute, each with its new text.
    [[nodiscard]] const auto& replacements() const { return replacements_; }
    /// The path's array or pointer, if its first element is at this address.
    const Expression* placeAt(const Expression* address, const Path& path);
    /// Takes the lengths of the path's variable-length dimensions from the host, without using its memory.
    void bindLengths(const Path& path);
    const Expression* bytesOf(clang::QualType type);
    const Expression* outerPlace(const Path& path);

    /// From now on, notes each statement and each Loop directive for the planner.
    void takeNotes(constructs::LoweringNotes& notes) { notes_ = &notes; }
    /// Notes a directive whose subject is a loop, before that is lowered.
    void noteDirective(const Marker& marker);
    /// Finds the places that the clauses of the directive name.
    constructs::LoweringNotes::PlaceOf placesIn(const Marker& marker);

    /// Stops guarding assignments to distributed elements with a test of ownership: in a mapped loop, a process runs
    /// only its own iterations.
    void trustOwnership() { guardsStores_ = false; }
    /// Evaluates the lengths that a declarator or cast gives to variable-length arrays.
    Expressions bindSizes(clang::QualType type);

    const model::Statement* statement(const clang::Stmt& s);
    /// A condition, or a part of a `for` header, that the host evaluates. What it declares lives in the host's memory.
    const model::Statement* control(const clang::Stmt& s);
    const Expression* value(const clang::Expr& e);

private:
    /// One number, pointer or record that an initializer sets.
    struct Initial {
        long offset;
        model::BitRange bits;
        const Expression* value;
    };

    // lower_statements.cpp
    /// Lowers the statement without regard to an atomic directive before it.
    const model::Statement* plainStatement(const clang::Stmt& s);
    const model::Statement* atomicStatement(const clang::Stmt& s, directives::AtomicClause clause);
    const model::Statement* statements(llvm::ArrayRef<const clang::Stmt*> list);
    const model::Statement* forLoop(const clang::ForStmt& loop);
    const model::Statement* jumpOrLabel(const clang::Stmt& s);
    const model::Statement* caseLabel(const clang::SwitchCase& s);
    const model::Statement* directive(const Marker& marker);
    const model::Statement* loopDirective(const Marker& marker);
    const model::Statement* expressionStatement(const clang::Expr& e);
    const Expression* statementExpression(const clang::StmtExpr& e);

    // lower_declarations.cpp
    const model::Statement* declarations(const clang::DeclStmt& s);
    Expressions define(const clang::VarDecl& variable);
    void gather(const clang::Expr& initializer, long offset, model::BitRange bits, std::vector<Initial>& initials);
    void gatherRecord(const clang::InitListExpr& list, long offset, std::vector<Initial>& initials);
    /// Sets the variable's initial value. A `lasting` variable, one of static storage, becomes a constant table if it
    /// can.
    Expressions initialize(model::Variable& variable, const clang::Expr& initializer, bool lasting);
    const Expression* unnamedObject(const clang::Expr& initializer, bool lasting);
    const Expression* temporary(const model::Type* type) { return build_.use(&newLocal("t", type)); }

    // lower_places.cpp
    const Expression* place(const clang::Expr& e);
    const Expression* distributedPlace(const ArrayReference& reference);
    const Expression* subscript(const clang::ArraySubscriptExpr& e);
    /// Null if the path leads into a variable that is lowered whole.
    const Expression* namedPlace(const clang::Expr& e, const Path& path);
    const Expression* member(const clang::MemberExpr& e);
    /// Wraps an operand of an access to the field in an obstacle, if its packing or byte order keeps a device from
    /// making that access.
    const Expression* limitedByPacking(const Expression* operand, const clang::FieldDecl& field);
    const Expression* memory(const Expression* address, clang::QualType type);
    const Expression* advance(const Expression* pointer, const Expression* count, clang::QualType pointerType);
    /// A place that can be used twice. The code that computes its address once is added to `steps`.
    const Expression* stablePlace(const clang::Expr& e, Expressions& steps);

    // lower_expressions.cpp
    const Expression* effect(const clang::Expr& e);
    const Expression* compute(const clang::Expr& e);
    const Expression* constant(const clang::Expr& e);
    const Expression* cast(const clang::CastExpr& e);
    const Expression* unary(const clang::UnaryOperator& e);
    const Expression* increment(const clang::UnaryOperator& e, bool yieldsOld);
    const Expression* binary(const clang::BinaryOperator& e);
    const Expression* compoundAssignment(const clang::CompoundAssignOperator& e);
    const Expression* arithmetic(model::Operator operation, const model::Type* type, const Expression* left,
                                 const Expression* right);
    const Expression* conditional(const clang::AbstractConditionalOperator& e);
    const Expression* sizeOf(const clang::UnaryExprOrTypeTraitExpr& e);
    /// A node for code that only the host can run. `reason` completes "a GPU cannot run it:".
    const Expression* hostOnly(const clang::Stmt& s, std::string reason, Kind kind = Kind::HostOnly);

    // lower_calls.cpp
    const Expression* call(const clang::CallExpr& e);
    const Expression* isOnDevice(const clang::CallExpr& e);
    const Expression* libraryCall(const clang::CallExpr& e, llvm::StringRef name);
    const Expression* mathCall(const clang::CallExpr& e, llvm::StringRef name);
    const Expression* quietComparison(const clang::CallExpr& e, llvm::StringRef name);
    Expressions arguments(const clang::CallExpr& e);

    UnitLowering& unit_;
    const clang::ASTContext& ast_;
    model::Builder& build_;
    Types& types_;
    OuterVariables& outer_;
    model::Body& body_;
    const model::Type* result_;

    std::map<const clang::VarDecl*, const model::Variable*> locals_;
    std::map<std::pair<const clang::VarDecl*, std::string>, Substitute> substitutes_; ///< By Path::key.
    std::vector<std::pair<clang::SourceRange, std::string>> replacements_;
    /// The length of each variable-length array, keyed by the size expression in its type.
    std::map<const clang::Expr*, const Expression*> lengths_;
    std::map<const clang::OpaqueValueExpr*, const Expression*> opaqueValues_;
    std::map<const clang::LabelDecl*, int> labels_;
    /// The statements that an Atomic directive applies to.
    std::map<const clang::Stmt*, directives::AtomicClause> atomics_;
    constructs::LoweringNotes* notes_ = nullptr;
    bool guardsStores_ = true;
};

/// The static and global variables that the loop's directive makes private, and that the loop uses.
std::vector<const clang::VarDecl*> privateGlobalsOf(const Marker& marker);

} // namespace dvm::c
