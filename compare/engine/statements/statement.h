// Reads the text of a statement for which debugging information gives only a line. dvm may never have compiled the
// file, so nothing is recorded about it. The result only helps to name variables; no fix depends on it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace dvm {

struct Statement {
    int line = 0; ///< Where it begins.
    bool fortran = false;
    /// Both are empty if the source cannot be read.
    std::string firstLine;
    std::string code; ///< All its lines, without comments and the contents of strings.
};

Statement statementAt(const std::string& path, int line);

/// A variable whose value a statement may read.
struct Mention {
    std::string name; ///< With its members: `grid->u`.
    bool subscripted; ///< Or dereferenced.
};

/// In the order of the text. With `argument`, only those in that argument of the statement's call of a library.
std::vector<Mention> mentionsIn(const Statement& statement, std::optional<int> argument);

/// The scalar that the statement assigns, or declares with a value; empty if there is none.
std::string scalarAssignedBy(const Statement& statement);

} // namespace dvm
