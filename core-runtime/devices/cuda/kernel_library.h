#pragma once

#include "core-runtime/devices/cuda/queue.h"
#include "core-runtime/devices/cuda/specialized_kernel.h"

#include <chrono>

namespace dvm::cuda {

/// The loaded kernels of the program's steps.
///
/// A step's *general* kernel serves all calls, and the program waits for it if it must. A long loop also gets a
/// *variant* for its arrays' shapes, which is only faster, and is used once the background has compiled it. Both are
/// launched with the general kernel's geometry, and so give the same bits.
///
/// The first call of a shape always takes the general kernel. A comparison waits for the variant at the second, so that
/// it checks both kernels that a normal run may use. It requests variants only then, all that are new at once:
/// its threads use all cores, and a single compiler beside them would hold up each of their loops.
class KernelLibrary {
public:
    struct Kernel {
        Handle run = nullptr;
        Handle finish = nullptr;
        int mostThreads = 0;
    };

    struct Choice {
        const Kernel& general;
        const Kernel* variant;

        [[nodiscard]] const Kernel& fastestFor(const Geometry& geometry) const {
            const auto [x, y, z] = geometry.block;
            return variant != nullptr && variant->mostThreads >= x * y * z ? *variant : general;
        }
    };

    KernelLibrary(Queue& queue, KernelCompiler& compiler, bool comparing)
        : queue_(queue), compiler_(compiler), comparing_(comparing) {}

    Choice choose(const KernelCall& call, const KernelPlan& plan);

private:
    using Clock = std::chrono::steady_clock;

    struct Variant {
        Kernel kernel;
        std::optional<std::string> file; ///< Where the background leaves its code.
        Clock::time_point requested;
        Clock::time_point nextLook;
    };

    /// One way to run a step.
    struct Form {
        Kernel general;
        std::map<KernelCall::Shape, Variant> variants;
    };

    /// Null unless the variant is ready.
    const Kernel* variantFor(Form& form, const KernelCall& call, const KernelPlan& plan);
    std::string awaitVariant(const ModuleSource& source);
    [[nodiscard]] ModuleSource sourceOfVariant(const KernelCall& call, const KernelPlan& plan) const;
    Kernel load(const std::string& code, const std::string& name, const KernelCall& call);

    Queue& queue_;
    KernelCompiler& compiler_;
    bool comparing_;
    std::vector<ModuleSource> postponed_; ///< The variants that a comparison has not requested yet.
    /// By step, entry point and plan.
    std::map<std::tuple<const dvmh::Step*, const char*, KernelPlan>, Form> forms_;
};

} // namespace dvm::cuda
