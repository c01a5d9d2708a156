// Kernels that are compiled for the shapes of one launch's arrays. With pitches that are constants, a stencil's
// elements share their address arithmetic, which otherwise takes a GPU longer than their loads.
#pragma once

#include "core-runtime/devices/device.h"

namespace dvm::cuda {

/// What the entry points of `shapedSource` are named after, as others are after their step's kernel.
inline std::string shapedName(std::string_view kernel) {
    return std::string(kernel) + "_shaped";
}

/// One kernel of a region's source, right only for calls of that shape.
std::string shapedSource(std::string_view regionSource, std::string_view kernel, const KernelCall::Shape& shape);

} // namespace dvm::cuda
