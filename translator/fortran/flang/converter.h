#pragma once

#include "translator/fortran/source/syntax.h"

#include <flang/Evaluate/expression.h>
#include <flang/Semantics/semantics.h>

#include <set>

namespace dvm::fortran::flang {

namespace evaluate = Fortran::evaluate;
namespace parser = Fortran::parser;
namespace semantics = Fortran::semantics;

/// Copies Flang's expressions, and the symbols, types and scopes that they refer to, into a Program.
class Converter {
public:
    Converter(semantics::SemanticsContext& context, parser::CharBlock cooked, Program& program);

    /// Flang gives null for an expression with an error; that becomes an Unknown expression.
    const Expr* expression(const evaluate::Expr<evaluate::SomeType>* typed);
    const Expr* call(const evaluate::ProcedureRef* typed);
    /// Keeps an expression that has no counterpart among Flang's.
    const Expr* keep(Expr made) { return &program_.expressions.emplace_back(std::move(made)); }
    const Symbol* symbol(const semantics::Symbol* original);
    /// The innermost scope at that point. Also fills in its names, and those of the enclosing scopes.
    const Scope* scopeAt(parser::CharBlock source);
    const Symbol* ownerOfScopeAt(parser::CharBlock source);
    /// Records the overridden bindings of all types within the scope.
    void addOverrides(const semantics::Scope& outer);
    [[nodiscard]] Span span(parser::CharBlock source) const;

private:
    class Visitor;

    /// Null unless the bound is explicit.
    const Expr* bound(const semantics::Bound& limit);
    Scope& scope(const semantics::Scope& original);
    DataType type(const std::optional<evaluate::DynamicType>& original);
    const Record* record(const semantics::DerivedTypeSpec& spec);
    const Common* common(const semantics::Symbol& original);
    void describeObject(const semantics::Symbol& original, Symbol& symbol);
    void describeProcedure(const semantics::Symbol& original, Symbol& symbol);
    [[nodiscard]] bool hasFaultyDeclaration(const semantics::Symbol& original) const;

    semantics::SemanticsContext& context_;
    parser::CharBlock cooked_;
    Program& program_;
    std::set<parser::Provenance> errors_;
    std::map<const semantics::Symbol*, const Symbol*> symbols_;
    std::map<const semantics::Symbol*, const Common*> commons_;
    std::map<const semantics::Scope*, const Record*> records_;
    std::map<const semantics::Scope*, Scope*> scopes_;
    std::set<const semantics::Scope*> named_;
};

std::vector<ProgramUnit> convertUnits(const parser::Program& tree, Converter& converter);

} // namespace dvm::fortran::flang
