// Values that a program sets once and for all: sizes, the bounds of allocated arrays, and MPI's datatypes.
#pragma once

#include "compare/tools/flow/effects.h"
#include "compare/tools/sections/footprint.h"
#include "compare/tools/sections/names.h"

namespace dvm::sections {

using flow::Statement;

class Definitions {
public:
    Definitions(const flow::Effects& effects, Names& names) : effects_(effects), names_(names) {}

    /// What gives at `place` the value that the expression had at the statement `earlier`; Absent if nothing does.
    Expression carried(const Expression& expression, const Statement& earlier, const Statement& place);
    /// Whether no statement that changes the data can run after this one.
    bool isSettledAfter(const Statement& statement, const flow::Data& data);
    /// The one use in the program that writes the variable; null if there are none or several.
    [[nodiscard]] const flow::Use* soleWrite(const Expression& variable) const;
    /// The expression, with each variable that has one definition replaced by that.
    Expression expand(Expression expression, const Statement& place, int depth = 0);
    /// The array's bounds, as it was declared or allocated. One that is not known at the place is Absent.
    std::vector<Extent> boundsOf(const Expression& array, const Statement& place);

private:
    std::vector<Extent> allocatedBounds(const Expression& array, const Statement& place);
    [[nodiscard]] bool staysBetween(const Statement& earlier, const Statement& place, const flow::Data& data) const;

    const flow::Effects& effects_;
    Names& names_;
    std::map<std::pair<const Statement*, flow::Data>, bool> settled_;
};

/// The value that the statement's Assign gives to the target of this use; null for any other write.
const Expression* assignedBy(const flow::Use& write);

} // namespace dvm::sections
