#pragma once

#include "translator/c/lowering/outer_variables.h"
#include "translator/c/source/openmp.h"
#include "translator/c/source/routines.h"

namespace dvm::c {

/// A variable in a clause whose effect reaches the regions in its scope.
struct MappedVariable {
    Path path;
    dvmh::Direction direction;
};

/// The state that all parts of the front end share while they lower one file to the model.
class UnitLowering {
public:
    UnitLowering(const clang::ASTContext& ast, Reporter& reporter, const Pragmas& pragmas, TokenEditor& editor)
        : ast(ast), reporter(reporter), pragmas(pragmas), editor(editor) {}

    const clang::ASTContext& ast;
    Reporter& reporter;
    const Pragmas& pragmas;
    TokenEditor& editor;

    model::Builder build;
    Types types{ast, build};
    DistributedVariables distributed;
    OpenMpPragmas openMp;
    Routines routines;
    /// What the directives at file scope have mapped, so far.
    std::vector<MappedVariable> mappedGlobals;
    OuterVariables globals = newOuterVariables(nullptr);
    model::Unit unit;
    /// For each use of a distributed array in a parallel loop, the view that replaces it there.
    std::map<const clang::DeclRefExpr*, const model::Variable*> viewed;
    /// The numbers of the directives for remote copies, by their locations.
    std::map<clang::SourceLocation, std::size_t> remoteCopies;

    OuterVariables newOuterVariables(OuterVariables::DeclaredExtent declaredExtent) {
        return {ast, types, build, distributed, std::move(declaredExtent)};
    }
    /// Adds a directive about distributed arrays to the unit, and returns its number.
    std::size_t addDirective(clang::SourceLocation location, dvmh::Action action, const OuterVariables& outer);

    /// Lowers the function and all that it calls, unless that has been done already.
    const model::Function& definedFunction(const clang::FunctionDecl& definition);
    /// Declares a function of another file, with the parameters that this call implies.
    const model::Function& externalFunction(const clang::CallExpr& call, const std::string& name);
    /// For the planner, which has only positions.
    [[nodiscard]] model::Place placeOf(model::Position position) const {
        return reporter.place(clang::SourceLocation::getFromRawEncoding(position.handle));
    }

private:
    [[nodiscard]] bool isReadOnly(clang::QualType parameter) const;

    std::map<const clang::FunctionDecl*, const model::Function*> defined_;
    std::map<std::string, const model::Function*> external_;
};

} // namespace dvm::c
