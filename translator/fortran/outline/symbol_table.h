#pragma once

#include "translator/fortran/outline/declaration_texts.h"
#include "translator/fortran/source/distributed_names.h"
#include "translator/outline/nodes.h"

#include <functional>

namespace dvm::fortran {

/// Enters Flang's symbols in an outline's variables and constants.
class SymbolTable {
public:
    /// Gives the value of an expression's text in a scope.
    using Evaluate = std::function<outline::Expression(llvm::StringRef, const Scope*)>;

    SymbolTable(const ParsedSource& source, const DistributedNames& distributed, outline::Unit& unit,
                Evaluate evaluate);

    /// See StatementPlaces::isWritten.
    std::function<bool(llvm::StringRef)> isWritten;

    /// `name` is the one that the symbol has where it is used.
    int indexOf(const Symbol& symbol, llvm::StringRef name);
    /// A variable or constant, as the code in the scope names it.
    outline::Expression reference(const Symbol& symbol, llvm::StringRef name, const Scope* scope);
    outline::Expression member(outline::Expression base, const Symbol& component);
    /// Stands for a variable or component of a module that dvm has not compiled.
    int indexOfUndeclared(llvm::StringRef name, outline::Variable::Kind kind);
    /// Gives the procedure the variables and constants that the scope can name.
    void listVisible(const Scope& scope, outline::Procedure& procedure);

    [[nodiscard]] const outline::Variable& operator[](std::int64_t index) const { return unit_.variables[index]; }
    /// Whether a call of this symbol is one of an intrinsic procedure. It is null for a name that is not declared.
    [[nodiscard]] bool isIntrinsic(const Symbol* symbol, const std::string& name) const;

private:
    /// What the names of a scope and of its hosts stand for, as indices in the unit.
    struct Visible {
        std::vector<int> variables;
        std::vector<int> constants;
    };

    outline::Variable describe(const Symbol& symbol);
    std::vector<outline::Variable::Bounds> boundsOf(const Symbol& symbol);
    std::string commonKeyOf(const Symbol& member);
    const Visible& visibleIn(const Scope& scope);

    bool lacksDeclarations_;
    const DistributedNames& distributed_;
    outline::Unit& unit_;
    Evaluate evaluate_;
    DeclarationTexts texts_;
    std::map<const Symbol*, const Record*> records_; ///< For each component.
    std::set<std::string> calledNames_;              ///< Of the procedures that Flang has found to be no intrinsics.
    std::map<std::pair<const Symbol*, std::string>, int> indices_;
    std::map<const Symbol*, long> commonOffsets_;
    std::map<const Scope*, Visible> visible_;
};

/// The link name, or for an internal procedure its name behind those of its hosts.
std::string procedureKeyOf(const Symbol& procedure);
/// Such as `module%procedure`.
std::string pathOf(const Scope& scope);
outline::Type outlineTypeOf(const DataType& type, int rank);
/// Whether it is a variable or an associate name.
bool isObject(const Symbol& symbol);

} // namespace dvm::fortran
