#include "core-runtime/execution/kernels/kernel_launch.h"

#include "core-runtime/data/known_targets.h"
#include "core-runtime/execution/kernels/bin_plan.h"
#include "core-runtime/execution/kernels/jam_choice.h"
#include "core-runtime/execution/kernels/lane_choice.h"
#include "core-runtime/execution/kernels/relocations.h"
#include "core-runtime/execution/kernels/tiling_plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace dvm {
namespace {

constexpr Index mostSlices = 16384;
constexpr Index iterationsPerSlice = 64;

Address kernelAddress(const Operand& operand, const KernelLaunch::Target& target) {
    if (operand.holding == Holding::DeviceAddress)
        return operand.view.firstElement();
    if (operand.storage != nullptr)
        return operand.view.firstElement() + target.shiftOf(*operand.storage);
    return operand.view.base == 0 ? 0 : nowhere;
}

bool isOutputArray(const StepRun::Use& use) {
    return use.has(dvmh::Written) && use.operand->storage != nullptr && !use.operand->view.dimensions.empty();
}

/// Computes `KernelCall::lead`, guessing that the fastest loop index is the last subscript of the first written array.
/// A wrong guess costs no more than no guess. Zero unless all rows have the same alignment.
Index leadOf(const StepRun& step, const KernelLaunch::Target& target) {
    constexpr Index lineBytes = 128;
    const auto output = std::ranges::find_if(step.uses, isOutputArray);
    if (step.space.axes.empty())
        return 0;
    const IterationSpace::Axis& axis = step.space.axes[step.step.order[step.step.order.count - 1]];
    // The copy of a block begins a line, and its subscripts mostly begin where the language's do.
    if (const KnownTargets* known = step.region.knownTargets.get();
        known != nullptr && output == step.uses.end() && known->writtenElementBytes > 0 && axis.step == 1) {
        const Index lower = step.region.linked.unit->language == dvmh::Language::Fortran ? 1 : 0;
        return ((((axis.first % lineBytes) - lower) * known->writtenElementBytes) & (lineBytes - 1)) /
               known->writtenElementBytes;
    }
    if (output == step.uses.end())
        return 0;
    const std::vector<ArrayView::Dimension>& dimensions = output->operand->view.dimensions;
    const ArrayView::Dimension& row = dimensions.back();
    const auto keepsAlignment = [](const ArrayView::Dimension& outer) { return outer.pitch % lineBytes == 0; };
    if (axis.step != 1 || row.pitch <= 0 || !std::all_of(dimensions.begin(), dimensions.end() - 1, keepsAlignment))
        return 0;
    const Index position = (axis.first % lineBytes) - (row.lower % lineBytes);
    return ((kernelAddress(*output->operand, target) + (position * row.pitch)) & (lineBytes - 1)) / row.pitch;
}

/// An iteration that is a gang has enough work to be worth a slice of its own.
Index slicesFor(const StepRun& step, bool fused) {
    if (runsWithBins(step, fused))
        return 0;
    return std::clamp<Index>(step.space.iterations / (step.step.needs.lanes ? 1 : iterationsPerSlice), 1, mostSlices);
}

/// A thread block whose warps are one sector of memory wide, so that they use whole sectors along both x and y.
std::array<Index, 3> transposingBlock(const StepRun& step) {
    constexpr Index sectorBytes = 32;
    constexpr Index fewestThreads = 128;
    const auto output = std::ranges::find_if(step.uses, isOutputArray);
    const Index elementBytes = output != step.uses.end() ? output->operand->view.element->size : sizeof(double);
    // A thread that has one iteration leaves the rest of a cache line to its neighbours.
    const bool light = step.step.points > 1;
    const Index columns = light ? sectorBytes / std::clamp<Index>(elementBytes, 1, sizeof(double)) : 16;
    const Index rows =
        std::min<Index>(step.space.axes[step.step.order[step.step.order.count - 2]].count, light ? 32 : 16);
    return {std::max(columns, fewestThreads / static_cast<Index>(std::bit_ceil(static_cast<unsigned>(rows)))), rows, 1};
}

/// For a gang, the lanes of each worker and the number of workers.
std::array<Index, 3> blockHintOf(const StepRun& step) {
    const auto [gangs, workers, lanes] = step.region.levelSizes;
    if (step.step.needs.lanes)
        return {lanes, workers, 0};
    return step.step.transposes && step.blockHint[0] == 0 ? transposingBlock(step) : step.blockHint;
}

template <class T>
DeviceBuffer sendTable(const std::vector<T>& table, Device& device) {
    return DeviceBuffer::holding(device, table.data(), std::ssize(table) * Index{sizeof(T)});
}

/// The step's streams, to be staged in shared memory; empty if any of them must stay in device memory.
std::vector<TilingRequest::Stream> stagedStreams(const StepRun& step, const KernelLaunch::Target& target) {
    std::vector<TilingRequest::Stream> streams;
    const std::vector<IterationSpace::Axis>& axes = step.space.axes;
    for (const dvmh::Stream& stream : step.step.streams) {
        const Operand& array = step.region.operands[stream.variable];
        if (array.storage == nullptr || array.storage->range.size() < stream.bytes || step.isAliased(array))
            return {};
        const Index shift = target.shiftOf(*array.storage);
        streams.push_back({stream.bytes, {array.storage->range.begin + shift, array.storage->range.end + shift}});
        for (int i = 0; i < stream.offsets.count; ++i) {
            const std::size_t axis = i % axes.size();
            if (stream.offsets[i] % axes[axis].step != 0)
                return {};
            if (axis == 0)
                streams.back().offsets.emplace_back();
            streams.back().offsets.back().push_back(stream.offsets[i] / axes[axis].step);
        }
    }
    return streams;
}

} // namespace

KernelLaunch::KernelLaunch(const StepRun& step, bool strictFp)
    : KernelLaunch(step, Target{*step.region.target.device, step.region.linked.fuses(strictFp),
                                slicesFor(step, step.region.linked.fuses(strictFp)),
                                [](const Storage& storage) { return storage.shift; }}) {
    chooseLanes(step, call_);
    if (runsWithBins(step, call_.launch.fused != 0))
        planBins(step, call_);
}

void KernelLaunch::keepOrderOfSums(const StepRun& step) {
    dvm::keepOrderOfSums(step, call_);
}

KernelLaunch::KernelLaunch(const StepRun& step, const Target& target)
    : call_{.region = &step.region.linked,
            .step = &step.step,
            .blockHint = blockHintOf(step),
            .lead = leadOf(step, target)},
      records_(step.reductions, target.device, target.mostWorkers) {
    call_.words.reserve(2 * static_cast<std::size_t>(step.step.arguments.wordCount));
    call_.words.resize(step.step.arguments.reductions);
    call_.shape.reserve(step.step.arguments.reductions);
    call_.counts.reserve(step.step.order.count);
    passAxes(step.space);
    for (const int axis : step.step.order)
        call_.counts.push_back(step.space.axes[axis].count);
    for (int number = 0; number < step.step.uses.count; ++number)
        passUse(step.uses[number], step.step.uses[number].firstWord, target);
    records_.appendWords(call_.words);
    call_.words.insert(call_.words.end(), Index{step.step.atomicSums.count} * dvmh::wordsPerReduction, 0);
    if (std::ssize(call_.words) != step.step.arguments.wordCount)
        throw std::logic_error(fmt::format("the kernel {} takes {} words, but was given {}", step.step.kernel,
                                           step.step.arguments.wordCount, call_.words.size()));
    call_.launch.workers = records_.workers();
    call_.launch.fused = target.fused ? 1 : 0;
    call_.launch.jammed = suitsJamming(step) ? 1 : 0;
    if (step.step.carried.count > 0)
        appendTiling(step, target);

    if (!step.globals().empty())
        sendGlobals(step, target);
    if (std::ranges::any_of(step.uses, [](const StepRun::Use& use) { return use.has(dvmh::Followed); }))
        relocations_ = passRelocations(call_.launch, step.region, target.device, target.shiftOf);
}

void KernelLaunch::passAxes(const IterationSpace& space) {
    std::size_t word = 0;
    for (const IterationSpace::Axis& axis : space.axes) {
        const dvmh::AxisArguments arguments{.first = axis.first, .step = axis.step, .count = axis.count};
        std::memcpy(&call_.words[word], &arguments, sizeof arguments);
        call_.shape.emplace_back(word + (offsetof(dvmh::AxisArguments, step) / sizeof(dvmh::Word)), axis.step);
        word += dvmh::wordsPerAxis;
    }
}

void KernelLaunch::passUse(const StepRun::Use& use, std::size_t firstWord, const Target& target) {
    const Operand& operand = *use.operand;
    const ArrayView& view = operand.view;
    if (use.has(dvmh::ByValue)) {
        if (view.base != 0)
            std::memcpy(call_.words.data() + firstWord, bytesAt(view.base), view.element->size);
        return;
    }
    if (!use.has(dvmh::InMemory))
        return;
    call_.words.at(firstWord) = kernelAddress(operand, target);
    // Launches are frequent, so the shape is gathered behind the arguments and not in a vector of its own.
    std::vector<dvmh::Word>& words = call_.words;
    const std::size_t end = words.size();
    operand.appendShape(words);
    for (std::size_t number = 0; end + number < words.size(); ++number) {
        const std::size_t word = firstWord + 1 + number;
        words[word] = words[end + number];
        // Only the sizes of a local part are the same on most processes, and those of a remote copy often change.
        const auto part = static_cast<dvmh::ShapePart>(number / view.dimensions.size());
        const bool isSize = part == dvmh::ShapePart::Extents || part == dvmh::ShapePart::Pitches;
        if (!operand.isDistributed() || (operand.distributionKind == dvmh::DistributionKind::Array && isSize))
            call_.shape.emplace_back(word, words[word]);
    }
    words.resize(end);
}

void KernelLaunch::appendTiling(const StepRun& step, const Target& target) {
    dvmh::Tiling tiling{};
    if (!step.dependences.carriers().empty()) {
        const dvmh::List<int>& order = step.step.order;
        tiling = planTiling({step.space.counts(),
                             step.dependences,
                             {order.begin(), order.end()},
                             stagedStreams(step, target),
                             step.blockHint,
                             records_.workers(),
                             step.step.emulated.partialBytes});
        if (needsProgress(tiling)) {
            progress_ = sendTable(std::vector<dvmh::Word>(1 + tiling.tickets), target.device);
            tiling.progress = progress_.address();
        }
        call_.wavefront = {tiling.tickets, tiling.threads, tiling.sharedBytes, tiling.slots > 0};
        call_.launch.workers = tiling.slots > 0 ? tiling.slots * tiling.lines : tiling.tickets;
    }
    const std::size_t first = call_.words.size();
    call_.words.resize(first + (sizeof tiling / sizeof(dvmh::Word)));
    std::memcpy(&call_.words[first], &tiling, sizeof tiling);
    if (tiling.sharedBytes > 0)
        for (const std::size_t number : wordsOfColumnShape(step.space.axes.size(), step.step.streams.count))
            call_.shape.emplace_back(first + number, call_.words[first + number]);
}

void KernelLaunch::sendGlobals(const StepRun& step, const Target& target) {
    constexpr std::size_t wordsPerEntry = sizeof(dvmh::GlobalEntry) / sizeof(dvmh::Word);
    std::vector<dvmh::Word> table;
    for (const GlobalUse& use : step.globals())
        table.resize(std::max(table.size(), wordsPerEntry * (use.number() + 1)), nowhere);
    for (const GlobalUse& use : step.globals()) {
        const Operand& operand = step.region.operandOf(use);
        const dvmh::GlobalEntry entry{.address = kernelAddress(operand, target), .shape = std::ssize(table)};
        std::memcpy(&table[wordsPerEntry * use.number()], &entry, sizeof entry);
        operand.appendShape(table);
    }
    globals_ = sendTable(table, target.device);
    call_.launch.globals = globals_.address();
}

void runOnDevice(StepRun& step, bool strictFp) {
    KernelLaunch launch(step, strictFp);
    step.region.target.device->launch(launch.call());
    if (step.reductions.empty())
        return;
    const Timed timed(Activity::Reduction);
    launch.records().collect();
    launch.records().deliver();
}

} // namespace dvm
