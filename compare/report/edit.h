// A remedy, spelled in one directive language. compare/tools/fixing/ writes edits into the source.
#pragma once

#include "compare/report/anchor.h"

#include <vector>

namespace dvm {

/// All removals from a directive happen before all additions to it, so a replacement is one of each.
struct Edit {
    enum class Action : char {
        AddBefore, ///< Adds the directive `name(operand)` just before the anchor's directive.
        AddAfter,  ///< Adds it just after the end of the region that the anchor begins.
        Add,       ///< Adds `operand` to the clause `name`, and adds that clause if there is none.
        Remove,    ///< Removes all that the clause `name` says of the variable `operand`; with none, the clause.
        Replace,   ///< Puts `operand` in place of all that stands in the parentheses after `name`.
        AddLine,   ///< Adds the directive `name(operand)` before the anchor's line, which need hold no directive.
        AddLast,   ///< Adds it as the last thing inside the region that the anchor begins.
        Move,      ///< Moves what the clause `from` says of the variable `operand` to the clause `name`.
        AddBeforeStatement, ///< Adds the directive `name(operand)` before the anchor's statement.
        AddAfterStatement,
        AddAround,    ///< Adds the construct `name(operand)` around the anchor's statements.
        RemoveListed, ///< Removes the one operand that is written as `operand` from the clause `name`.
    };

    Action action = Action::Add;
    Anchor anchor;
    std::string name;    ///< Of a directive or clause, in lower case.
    std::string operand; ///< One operand, in the notation of the source: `u[0][]`, `sum(s)`, `a(1:0,1:1)`.
    bool startsWithKeyword =
        false;          ///< The operand's first word is the dialect's, as in `sum(s)`, and not the program's.
    std::string suffix; ///< What follows the list in a new directive.
    std::string from;

    bool operator==(const Edit&) const = default;
};

using Edits = std::vector<Edit>;

} // namespace dvm
