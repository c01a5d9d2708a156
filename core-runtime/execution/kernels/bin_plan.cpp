#include "core-runtime/execution/kernels/bin_plan.h"

#include "core-runtime/devices/cuda/gang_plan.h"

#include <algorithm>
#include <bit>

namespace dvm {
namespace {

/// Of the 48 KiB that every GPU gives a thread block, the rest is for scalar reductions.
constexpr Index mostBinBytes = Index{40} << 10;
constexpr Index threadsWithBins = 512;
/// About twice as many as a large GPU holds at once. Each adds all its bins to the record.
constexpr Index mostBlocksWithBins = 1024;

struct BinnedArray {
    dvmh::ReductionArguments* arguments;
    const dvmh::Type* type;

    /// Reals are accumulated as doubles.
    [[nodiscard]] Index bytesOfCopy() const {
        return roundUp(arguments->count * (type->kind == dvmh::TypeKind::Real ? Index{sizeof(double)} : type->size),
                       sizeof(double));
    }
};

/// The arrays that may have bins. Atomic sums may only if nothing reads them under another name meanwhile.
std::vector<BinnedArray> arraysForBins(const StepRun& step, KernelCall& call) {
    const auto argumentsOf = [&](std::size_t number) {
        return reinterpret_cast<dvmh::ReductionArguments*>(
            &call.words[step.step.arguments.reductions + (number * dvmh::wordsPerReduction)]);
    };
    std::vector<BinnedArray> arrays;
    std::size_t number = 0;
    for (; number < step.reductions.size(); ++number)
        if (step.reductions[number].isArray())
            arrays.push_back({argumentsOf(number), &step.reductions[number].element()});
    for (const int variable : step.step.atomicSums) {
        dvmh::ReductionArguments* arguments = argumentsOf(number++);
        const Operand& array = step.region.operands[variable];
        if (array.storage == nullptr || array.holding == Holding::DeviceAddress || step.isAliased(array))
            continue;
        const ByteRange bytes = array.reach().value_or(array.storage->range) & array.storage->range;
        const Index size = array.view.element->size;
        if (bytes.empty() || bytes.begin % size != 0)
            continue;
        *arguments = {.record = bytes.begin + array.storage->shift, .count = bytes.size() / size, .slices = 0};
        arrays.push_back({arguments, array.view.element});
    }
    return arrays;
}

} // namespace

bool runsWithBins(const StepRun& step, bool fused) {
    const auto rounds = [](const BoundReduction& reduction) {
        return reduction.isArray() && reduction.element().kind == dvmh::TypeKind::Real &&
               (reduction.operation == dvmh::Operation::Sum || reduction.operation == dvmh::Operation::Product);
    };
    return step.step.needs.bins && step.region.target.device->isGpu() &&
           (fused || std::ranges::none_of(step.reductions, rounds));
}

void planBins(const StepRun& step, KernelCall& call) {
    // Gangs have their own use for shared memory, and their own grid.
    if (cuda::runsInGangs(call.needs()))
        return;
    std::vector<BinnedArray> arrays = arraysForBins(step, call);
    std::ranges::stable_sort(arrays, {}, &BinnedArray::bytesOfCopy);
    Index bytesOfCopy = 0;
    std::erase_if(arrays, [&](const BinnedArray& array) {
        const bool fits = bytesOfCopy + array.bytesOfCopy() <= mostBinBytes;
        bytesOfCopy += fits ? array.bytesOfCopy() : 0;
        return !fits;
    });

    KernelCall::Bins& bins = call.bins;
    bins.leaveResults = std::ranges::all_of(step.reductions, [](const BoundReduction& reduction) {
        return reduction.isArray() && !reduction.isLastValue() && !reduction.isRealSum();
    });
    bins.threads = arrays.empty() ? threadsWithBins / 2 : threadsWithBins;
    bins.blocks = divideUp(call.iterations(), bins.threads * step.step.points);
    bins.blocks = std::min(bins.blocks, arrays.empty() ? Index{1} << 20 : mostBlocksWithBins);
    // More copies make threads meet less often, but each has to be cleared and added up.
    const Index worthwhileBytes = std::min(call.iterations() / bins.blocks * Index{sizeof(int)}, mostBinBytes);
    const Index copies = std::clamp<Index>(worthwhileBytes / std::max<Index>(bytesOfCopy, 1), 1, bins.threads);
    for (const BinnedArray& array : arrays) {
        const dvmh::BinLayout layout{.offset = bins.sharedBytes,
                                     .copies = static_cast<int>(std::bit_floor(static_cast<unsigned>(copies)))};
        array.arguments->slices = std::bit_cast<dvmh::Word>(layout);
        bins.sharedBytes += static_cast<int>(layout.copies * array.bytesOfCopy());
    }
}

} // namespace dvm
