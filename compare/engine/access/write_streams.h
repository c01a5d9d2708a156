// Which bytes are final once some consecutive iterations of a loop have run.
#pragma once

#include "compare/engine/access/linear_form.h"

namespace dvm {

/// Writes that advance together through memory, and never move back from one iteration to the next.
struct WriteStream {
    struct Axis {
        Index count;
        Index stride; ///< In bytes.

        bool operator==(const Axis&) const = default;
    };

    ByteRange hull;
    Index width;            ///< An iteration writes within this many bytes from its position.
    std::vector<Axis> axes; ///< The innermost is first.

    /// The part of the hull that no iteration but these can write. They are given by their serial numbers.
    [[nodiscard]] ByteRange ownedBy(Interval iterations) const;
};

/// Joins a loop's writes into streams whose hulls are disjoint. Gives none unless all writes fit in such streams.
/// `counts` has the iterations of each axis, the outermost first.
std::vector<WriteStream> writeStreamsOf(std::span<const LinearAccess> writes, std::span<const Index> counts);

} // namespace dvm
