#include "compare/engine/data/late_refresh.h"

#include <algorithm>

namespace dvm {
namespace {

/// A smaller array stays in the cache anyway.
constexpr Index leastBytes = Index{2} << 20;
/// An array with more dimensions than the loop has axes is treated as a few components, each traversed by the loop.
constexpr Index mostComponents = 16;

/// Whether nothing before the kernel depends on the storage's contents or changes its state.
bool mayDefer(const Storage& storage, const RegionRun& run) {
    const ByteSet whole(storage.range);
    if (storage.range.size() < leastBytes || Mirror::of(storage).mayDifferOnDevice() ||
        !(whole - storage.coherence.onDevice()).empty())
        return false;
    ByteSet sent;
    for (const Operand& operand : run.operands) {
        if (operand.storage != &storage)
            continue;
        if (operand.access != dvmh::InMemory || operand.isDistributed() || run.reduces(operand) ||
            !(operand.out | operand.local | operand.kept).empty())
            return false;
        sent |= operand.in;
    }
    return (whole - sent).empty();
}

Index componentsOf(const ArrayView& view, const IterationSpace& space) {
    Index components = 1;
    for (std::size_t d = 0; d + space.axes.size() < view.dimensions.size(); ++d)
        components *= view.dimensions[d].extent;
    return components;
}

/// Whether the loop's indices, used as the last subscripts, would ascend through the array. If the loop really uses
/// other subscripts, hashing is merely slower.
bool isTraversedInOrder(const Operand& operand, const IterationSpace& space) {
    const ArrayView& view = operand.view;
    if (view.strided || !view.hasExtent() || view.dimensions.size() < space.axes.size() ||
        (view.declared() & operand.storage->range) != view.declared())
        return false;
    const auto staysWithin = [](const IterationSpace::Axis& axis, const ArrayView::Dimension& dimension) {
        return axis.step > 0 && axis.first >= dimension.lower &&
               axis.valueAt(axis.count - 1) < dimension.lower + dimension.extent;
    };
    return componentsOf(view, space) <= mostComponents &&
           std::ranges::equal(space.axes, std::span(view.dimensions).last(space.axes.size()), staysWithin);
}

Index offsetOf(Index iteration, const ArrayView& view, const IterationSpace& space) {
    Index offset = 0;
    auto dimension = view.dimensions.rbegin();
    for (auto axis = space.axes.rbegin(); axis != space.axes.rend(); ++axis, ++dimension) {
        offset += (axis->valueAt(iteration % axis->count) - dimension->lower) * dimension->pitch;
        iteration /= axis->count;
    }
    return offset;
}

/// The view by which the step's tiles can hash the storage; null if there is none.
const ArrayView* traversedView(const Storage& storage, const StepRun& step) {
    // Shorter tiles would change the order of an array's sums, and a pipeline's tiles are not consecutive iterations.
    if (step.space.iterations <= LateRefresh::batchIterations || step.step.mapped || step.step.carried.count > 0 ||
        std::ranges::any_of(step.reductions, &BoundReduction::isArray) || !mayDefer(storage, step.region))
        return nullptr;
    for (const Operand* name : step.namesOf(storage, dvmh::InMemory))
        if (isTraversedInOrder(*name, step.space))
            return &name->view;
    return nullptr;
}

} // namespace

void LateRefresh::beforeStep(const StepRun& step, std::span<const Storage* const> spared) {
    step_ = &step;
    inputs_.clear();
    for (const StepRun::Use& use : step.uses) {
        const Storage* storage = use.operand->storage;
        if (storage == nullptr || !Mirror::of(*storage).inDoubt() || std::ranges::count(spared, storage) > 0 ||
            std::ranges::count(inputs_, storage, &Input::storage) > 0)
            continue;
        if (const ArrayView* view = traversedView(*storage, step))
            inputs_.push_back({storage, view, std::vector<std::uint64_t>(chunkCount(storage->range))});
        else
            refresh(*storage, nullptr);
    }
}

void LateRefresh::refresh(const Storage& storage, const ByteSet* bytes) {
    if (bytes != nullptr)
        Mirror::of(storage).refreshDoubted(*bytes);
    else
        Mirror::of(storage).refreshDoubted();
    judgeChanges(storage, &DataJudge::sends);
}

/// Mapped data needs no such call, since its changes are judged when a step reads them.
void LateRefresh::judgeChanges(const Storage& storage, void (DataJudge::*judge)(const Part&)) {
    const ByteSet& changes = Mirror::of(storage).unannounced();
    if (changes.empty())
        return;
    for (const Operand& operand : step_->region.operands)
        if (operand.storage == &storage && operand.isTracked() && !(changes & operand.in).empty())
            (judge_.*judge)({*operand.storage, operand.in, &operand, step_->region.execution()});
}

/// A batch belongs to the tile that holds its last iteration, so no two threads hash the same chunk.
void LateRefresh::ran(Interval iterations) {
    const Interval batches{iterations.first / batchIterations,
                           (std::min(iterations.last + 1, step_->space.iterations - 1) / batchIterations) - 1};
    if (batches.empty())
        return;
    for (Input& input : inputs_)
        hashBehind(input, batches);
}

void LateRefresh::hashBehind(Input& input, Interval batches) const {
    const ArrayView& view = *input.view;
    const ByteRange memory = input.storage->range;
    const Index components = componentsOf(view, step_->space);
    const Index componentBytes = view.declared().size() / components;
    const Index begin = offsetOf(batches.first * batchIterations, view, step_->space);
    const Index end = offsetOf((batches.last + 1) * batchIterations, view, step_->space);
    for (Index component = 0; component < components; ++component) {
        const Index start = view.base - memory.begin + (component * componentBytes);
        for (Index chunk = (start + begin) / chunkBytes; chunk < (start + end) / chunkBytes; ++chunk)
            input.hashes[chunk] = hashChunk(chunkOf(memory, chunk));
    }
}

void LateRefresh::finishInputs() {
    for (const Input& input : std::exchange(inputs_, {})) {
        Mirror::of(*input.storage).refreshDoubted(input.hashes);
        // Only a hidden write can show up here, and it is too late to learn whether the loop has read it.
        judgeChanges(*input.storage, &DataJudge::deviceReads);
    }
}

} // namespace dvm
