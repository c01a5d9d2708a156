#pragma once

#include "core-runtime/data/operand.h"
#include "core-runtime/execution/arithmetic.h"

namespace dvm {

/// A reduction of one step, bound to the host's variables.
struct BoundReduction {
    dvmh::Operation operation = dvmh::Operation::Sum;
    Arithmetic arithmetic;
    const Operand* variable = nullptr;
    ByteRange values;
    Index count = 0;                   ///< Of values.
    const Operand* location = nullptr; ///< Null but for `maxloc` and `minloc`.
    ByteRange wholeLocation;
    ByteRange deliveredLocation;
    /// The serial number of the iteration whose location was delivered, or of one in its tile; -1 if none was.
    mutable Index winner = -1;

    /// Throws Fault if a variable's extent is unknown.
    static BoundReduction bind(const dvmh::Reduction& reduction, const std::vector<Operand>& operands,
                               const dvmh::Place& place);

    [[nodiscard]] const dvmh::Type& element() const { return *variable->view.element; }
    [[nodiscard]] bool isArray() const { return !variable->view.dimensions.empty(); }
    [[nodiscard]] bool isRealSum() const { return arithmetic.totalBytes > 0; }
};

} // namespace dvm
