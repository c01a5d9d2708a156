#pragma once

#include "translator/c/lowering/types.h"
#include "translator/c/source/distributed_variables.h"
#include "translator/emit/c_host.h"

#include <functional>

namespace dvm::c {

/// A variable, or a member that the host can reach from one without subscripts, such as `grid->u`.
///
/// Members count as variables of their own, so that arrays within records keep their device copies and their names.
struct Path {
    const clang::VarDecl* root = nullptr;
    std::string name;
    clang::QualType type;
    const clang::FieldDecl* field = nullptr; ///< The last member.
    std::vector<std::string> pointers;       ///< The pointers that the path goes through; any may be null.

    static Path of(const clang::VarDecl& variable);
    static std::optional<Path> of(const clang::Expr& expression);
    /// The path of an operand in a directive, which may also lead through elements: `level[k].u`.
    static std::optional<Path> listed(const clang::Expr& expression);

    /// Equal for two paths that name the same variable.
    [[nodiscard]] std::pair<const clang::VarDecl*, std::string> key() const { return {root, name}; }
    [[nodiscard]] bool isWholeVariable() const { return name == root->getName(); }
    /// Host code for the address that `word` computes, or for zero if one of the path's pointers is null.
    [[nodiscard]] std::string unlessNull(const std::string& word) const;
    /// How many subscripts the path can take, through arrays and pointers alike.
    [[nodiscard]] std::size_t subscriptDepth() const;
};

/// Host code for the length of the array, which the expression `row` names.
std::string extentOf(const clang::ArrayType& array, const std::string& row);

/// Consecutive elements of an array, or rows if it has several dimensions. Both members are host code.
struct Extent {
    std::string first;
    std::string length;
};

/// The variables in the host's memory that a directive, or the functions of a file, use.
class OuterVariables {
public:
    /// Returns C code for the first extent that a parameter is declared with, if it has one and that is still valid.
    using DeclaredExtent = std::function<std::optional<std::string>(const clang::ParmVarDecl&)>;

    /// Without a `declaredExtent`, the words are made to be evaluated at the end of the file.
    OuterVariables(const clang::ASTContext& ast, Types& types, model::Builder& build, const DistributedVariables& known,
                   DeclaredExtent declaredExtent)
        : distributed(known), ast_(ast), types_(types), build_(build), declaredExtent_(std::move(declaredExtent)) {}

    /// Returns the path's variable, and adds it if it is new.
    const model::Variable* get(const Path& path);
    /// Adds a template with its extents, for the directive that creates it.
    const model::Variable* addTemplate(const clang::VarDecl& variable, const std::vector<std::string>& extents);
    const model::Variable* addRemoteCopy(const model::Variable* array);

    /// A part of the path's array, as an array of its own.
    const model::Variable* getPart(const Path& path, const Extent& extent);
    /// A constant that has the value of this integer expression. Host code must begin with `constants()`.
    const model::Variable* getConstant(const std::string& expression);
    [[nodiscard]] const std::string& constants() const { return constants_; }
    /// Null for a variable that does not come from `get` or `getPart`.
    [[nodiscard]] const Path* pathOf(const model::Variable& variable) const;
    /// Host code for the first extent that a pointer is declared with, as a parameter can be.
    [[nodiscard]] std::optional<std::string> declaredExtentOf(const Path& path) const;

    const DistributedVariables& distributed;
    /// The variables whose members do not count as variables of their own, as code changes or copies them.
    std::set<const clang::VarDecl*> undivided;

    [[nodiscard]] const std::vector<const model::Variable*>& variables() const { return variables_; }
    /// The host's words that describe each variable: its address and its bounds.
    [[nodiscard]] const std::vector<emit::HostWords>& words() const { return words_; }
    [[nodiscard]] emit::HostWords allWords() const;

private:
    [[nodiscard]] std::string addressWord(const Path& path, dvmh::Form form) const;
    const model::Variable* add(const Path& path, const Extent* part);

    const clang::ASTContext& ast_;
    Types& types_;
    model::Builder& build_;
    DeclaredExtent declaredExtent_;
    std::map<std::pair<const clang::VarDecl*, std::string>, const model::Variable*> known_;
    std::vector<const model::Variable*> variables_;
    std::vector<emit::HostWords> words_;
    model::VariableMap<Path> paths_;
    std::string constants_;
};

} // namespace dvm::c
