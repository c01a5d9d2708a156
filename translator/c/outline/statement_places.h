#pragma once

#include "translator/c/outline/outline_source.h"
#include "translator/outline/file_table.h"

namespace dvm::c {

/// Finds where statements stand in the user's files, and whether a directive can be written beside them.
class StatementPlaces {
public:
    StatementPlaces(const OutlineSource& source, outline::Unit& unit);

    /// The statements that follow belong to this function.
    void enter(const clang::FunctionDecl& function);
    /// A statement with nothing but its place, which covers the tokens and any other compiler's pragmas before them.
    outline::Statement place(clang::SourceRange tokens);
    outline::Statement place(const clang::Stmt& statement);

private:
    struct Spot {
        int file = 0;
        outline::Point point;
        bool isEditable = false; ///< It lies in the function's own file, and no `#line` has moved it.
    };

    Spot spotOf(clang::SourceLocation written);
    void includePragmas(clang::SourceLocation first, outline::Statement& statement);

    const OutlineSource& source_;
    outline::FileTable files_;
    std::map<clang::SourceLocation, const directives::OpenMp*> openMp_;
    clang::FileID functionFile_;
};

} // namespace dvm::c
