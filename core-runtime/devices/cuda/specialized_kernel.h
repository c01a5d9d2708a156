// Kernels that are compiled for the shapes of one launch's arrays. With pitches that are constants, a stencil's
// elements share their address arithmetic, which otherwise takes a GPU longer than their loads.
#pragma once

#include "core-runtime/devices/cuda/gang_plan.h"
#include "core-runtime/devices/device.h"

namespace dvm::cuda {

/// The prefix of the entry points in `specializedSource`.
inline std::string specializedName(std::string_view kernel) {
    return std::string(kernel) + "_specialized";
}

/// Whether what one plane of iterations reads once would push the neighbouring planes out of the cache.
bool crowdsCache(const KernelCall& call, Index cacheBytes);

/// The source of a step's kernel, valid only for calls of that shape.
std::string specializedSource(std::string_view stepSource, std::string_view kernel, const KernelCall::Shape& shape,
                              bool crowded);

/// The same for a kernel that runs in gangs, and is valid only for that plan. The shape may be empty.
std::string specializedSource(std::string_view stepSource, std::string_view kernel, const KernelCall::Shape& shape,
                              const GangPlan& plan);

/// The source of a step's kernel for arrays of any shape. There is a plan if the step runs in gangs.
std::string generalSource(const LinkedRegion& region, const dvmh::Step& step, const std::optional<GangPlan>& plan);

} // namespace dvm::cuda
