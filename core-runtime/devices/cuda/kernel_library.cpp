#include "core-runtime/devices/cuda/kernel_library.h"

#include "core-runtime/devices/cuda/cache_entry.h"
#include "core-runtime/devices/gpu_thread.h"
#include "core-runtime/include/dvmh_kernel_outbox.h"
#include "core-runtime/timing/profile.h"

namespace dvm::cuda {
namespace {

/// A shorter loop takes no longer than its launch, whatever its code.
constexpr Index specializedIterations = Index{1} << 20;
/// Enough for the fine levels of a multigrid, and a bound on the compiling where shapes keep changing.
constexpr std::size_t mostShapesPerStep = 4;
/// The pause between two looks for a variant's code, as a part of the time since it was requested.
constexpr int partsOfDelay = 16;

const char* entryOf(const KernelCall& call) {
    if (call.wavefront.tickets == 0)
        return "_run";
    return call.wavefront.sharedBytes > 0 ? "_staged" : "_wave";
}

bool isWorthVariant(const KernelCall& call, const KernelPlan& plan) {
    const auto* gangs = std::get_if<GangPlan>(&plan);
    return (call.wavefront.tickets == 0 || call.wavefront.sharedBytes > 0) &&
           call.iterations() >= specializedIterations / (gangs != nullptr ? gangs->lanes : 1);
}

} // namespace

KernelLibrary::Choice KernelLibrary::choose(const KernelCall& call, const KernelPlan& plan) {
    Form& form = forms_[{call.step, entryOf(call), plan}];
    // The variant is requested first, so that it is compiled during any wait for the general kernel.
    const Kernel* variant = isWorthVariant(call, plan) ? variantFor(form, call, plan) : nullptr;
    if (form.general.run == nullptr) {
        const Timed timed(Activity::Setup, false);
        const ModuleSource source{generalSource(*call.region, *call.step, plan), call.launch.fused != 0};
        form.general =
            load(compiler_.code(source, *call.region->unit),
                 std::holds_alternative<std::monostate>(plan) ? call.step->kernel : specializedName(call.step->kernel),
                 call);
    }
    return {form.general, variant};
}

const KernelLibrary::Kernel* KernelLibrary::variantFor(Form& form, const KernelCall& call, const KernelPlan& plan) {
    const auto found = form.variants.find(call.shape);
    if (found == form.variants.end()) {
        if (form.variants.size() == mostShapesPerStep)
            return nullptr;
        const Timed timed(Activity::Setup, false);
        Variant& added = form.variants[call.shape];
        if (comparing_)
            postponed_.push_back(sourceOfVariant(call, plan));
        else
            added = {.file = compiler_.request(sourceOfVariant(call, plan)), .requested = Clock::now()};
        return nullptr;
    }
    Variant& variant = found->second;
    if (variant.kernel.run != nullptr)
        return &variant.kernel;
    const Clock::time_point now = Clock::now();
    if (now < variant.nextLook)
        return nullptr;
    const Timed timed(Activity::Setup, false);
    const std::optional<std::string> code =
        variant.file ? readWithDigest(*variant.file) : awaitVariant(sourceOfVariant(call, plan));
    if (!code) {
        variant.nextLook = now + ((now - variant.requested) / partsOfDelay);
        return nullptr;
    }
    variant.kernel = load(*code, specializedName(call.step->kernel), call);
    return &variant.kernel;
}

std::string KernelLibrary::awaitVariant(const ModuleSource& source) {
    for (const ModuleSource& other : std::exchange(postponed_, {}))
        if (other.text != source.text)
            compiler_.request(other, true);
    return compiler_.code(source);
}

ModuleSource KernelLibrary::sourceOfVariant(const KernelCall& call, const KernelPlan& plan) const {
    const std::string source = call.region->kernelSource(*call.step);
    const char* kernel = call.step->kernel;
    return {call.wavefront.tickets > 0
                ? specializedWavefrontSource(source, kernel, call.shape)
                : specializedSource(source, kernel, call.shape, crowdsCache(call, queue_.gpu().cacheBytes), plan),
            call.launch.fused != 0};
}

KernelLibrary::Kernel KernelLibrary::load(const std::string& code, const std::string& name, const KernelCall& call) {
    const Driver& driver = queue_.driver();
    if (call.region->recursive)
        queue_.check(driver.setLimit(Driver::limitStackSize, recursionStackBytes + dvmh::laneArenaBytes),
                     "making room for recursion");
    Handle module = queue_.load(code);
    Kernel kernel{queue_.function(module, name + entryOf(call))};
    if (call.step->reductions.count + call.step->lastValues.count > 0)
        kernel.finish = queue_.function(module, name + "_finish");
    queue_.check(driver.functionAttribute(&kernel.mostThreads, Driver::functionMostThreads, kernel.run),
                 "asking about a kernel");
    return kernel;
}

} // namespace dvm::cuda
