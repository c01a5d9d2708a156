#pragma once

#include "compare/tools/placement/transfer.h"

#include <memory>

namespace dvm::placement {

/// A library's buffer whose address or datatype is a parameter, as if the routine's caller made the call itself and
/// waited for it. The arguments may tell there which part of the array it is.
struct LiftedBuffer {
    flow::Expression call;
    flow::Use use;
    Node node;
};

/// Null unless the buffer is all of an array in the routine, and a part of it in the caller.
std::unique_ptr<LiftedBuffer> liftBuffer(const Node& access, Flows& flows);

} // namespace dvm::placement
