// Kernels that are compiled for the shapes of one launch's arrays. With pitches that are constants, a stencil's
// elements share their address arithmetic, which otherwise takes a GPU longer than their loads.
#pragma once

#include "core-runtime/devices/cuda/gang_plan.h"
#include "core-runtime/devices/cuda/jam_plan.h"
#include "core-runtime/devices/device.h"

#include <variant>

namespace dvm::cuda {

/// What a kernel is compiled for besides a shape: nothing, gangs, or tiles of its jammed form.
using KernelPlan = std::variant<std::monostate, GangPlan, JamPlan>;

/// The prefix of the entry points in `specializedSource`.
inline std::string specializedName(std::string_view kernel) {
    return std::string(kernel) + "_specialized";
}

/// Whether what one plane of iterations reads once would push the neighbouring planes out of the cache.
bool crowdsCache(const KernelCall& call, Index cacheBytes);

/// The source of a step's kernel, valid only for that plan and for calls of the same shape.
std::string specializedSource(std::string_view stepSource, std::string_view kernel, const KernelCall::Shape& shape,
                              bool crowded, const KernelPlan& plan = {});

/// The same for a wavefront that stages its streams. The shape includes that of its columns.
std::string specializedWavefrontSource(std::string_view stepSource, std::string_view kernel,
                                       const KernelCall::Shape& shape);

/// The source of a step's kernel for arrays of any shape. With a plan, its entry points have the specialized name.
std::string generalSource(const LinkedRegion& region, const dvmh::Step& step, const KernelPlan& plan);

} // namespace dvm::cuda
