// The footprints of what libraries take: an address, and a count of bytes or of an MPI datatype.
#pragma once

#include "compare/tools/sections/definitions.h"

namespace dvm::sections {

class Buffers {
public:
    Buffers(const flow::Effects& effects, Algebra& algebra, Definitions& definitions)
        : effects_(effects), algebra_(algebra), definitions_(definitions) {}

    /// What a library call may touch through one argument.
    std::optional<Footprint> footprintOf(const flow::Use& use);
    /// Consecutive elements, which begin `offset` elements after the start. Without a count they may be any.
    Footprint run(const Start& start, const Expression& offset, const Expression& count, const Statement& place);

private:
    struct Axis {
        Expression first;
        Expression size;
        Expression start;
    };
    using Axes = std::span<const Axis>; ///< The slowest comes first.

    /// Blocks of elements at equal distances, as MPI_Type_vector describes them.
    struct Layout {
        Expression blocks;
        Expression length;
        Expression stride; ///< Absent for one block.
    };

    std::vector<Axis> axesOf(const Start& start, const Statement& place);
    Footprint cover(const Start& start, const Layout& layout, const Statement& place);
    void addRun(Footprint& footprint, Axes axes, Expression count, const Statement& place);
    Expression divide(const Expression& count, const Expression& size, const Statement& place);
    Expression withSizes(Expression bytes, const Statement& place);
    Layout layoutOf(const flow::Use& use, int elementBytes);
    Layout derivedLayout(const Expression& datatype, int elementBytes, const Statement& place);
    std::optional<int> sizeOfPredefined(const Expression& datatype, bool followsVariables = true);

    const flow::Effects& effects_;
    Algebra& algebra_;
    Definitions& definitions_;
};

} // namespace dvm::sections
