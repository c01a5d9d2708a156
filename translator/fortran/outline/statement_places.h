#pragma once

#include "translator/fortran/source/parsed_source.h"
#include "translator/outline/file_table.h"

#include <llvm/ADT/StringRef.h>

namespace dvm::fortran {

/// Finds where statements stand in the user's files, and whether a directive can be written beside them. Each function
/// returns a statement that has nothing but its place.
class StatementPlaces {
public:
    StatementPlaces(const ParsedSource& source, outline::Unit& unit, const std::string& sourceName);

    /// The statements that follow belong to this unit.
    void enter(const ProgramUnit& unit);
    /// The place includes the directives of other compilers just above the statement.
    outline::Statement place(const Statement& statement);
    outline::Statement place(const directives::Directive& directive);
    /// The whole text of a line of the listing.
    outline::Statement placeOfLine(std::size_t line);
    /// Whether the preprocessor may drop one of the two lines of the user's file without the other.
    bool areSeparated(int file, outline::Point first, outline::Point last) {
        return files_.hasConditional(file, first.line, last.line);
    }
    /// Whether the digits, if they are part of the cooked text, stand so in the user's file and come from no macro.
    bool isWritten(llvm::StringRef digits);

private:
    outline::Statement between(model::Position first, model::Position last);
    /// Nothing if the preprocessor has changed the line, and the character is at neither of its ends.
    std::optional<int> columnOf(model::Position position, bool isEnd);

    const ParsedSource& source_;
    const Listing& listing_;
    outline::FileTable files_;
    std::string_view unitFile_;
};

/// Lets the statement end where another does.
void extendTo(const outline::Statement& last, outline::Statement& statement);

} // namespace dvm::fortran
