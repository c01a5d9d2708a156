#include "core-runtime/execution/reductions/reduction_records.h"

#include <algorithm>
#include <cstring>

namespace dvm {
namespace {

constexpr Index mostSliceBytes = Index{256} << 20;

Index winnerOffset(const BoundReduction& reduction) {
    return dvmh::recordTailOffset(reduction.wholeLocation.size());
}

Index tailBytes(const BoundReduction& reduction) {
    if (reduction.isLastValue())
        return reduction.grains() * Index{sizeof(Index)};
    if (reduction.location != nullptr)
        return winnerOffset(reduction) + Index{sizeof(Index)};
    // After the magnitudes, a kernel with bins keeps the totals of floats as doubles.
    const bool hasWideTotals = reduction.isArray() && reduction.element().size == sizeof(float);
    return reduction.isRealSum() ? (hasWideTotals ? 2 : 1) * reduction.count * Index{sizeof(double)} : 0;
}

Index sliceBytes(const BoundReduction& reduction) {
    const Index tail = reduction.isLastValue() ? dvmh::recordTailOffset(tailBytes(reduction)) : 0;
    return reduction.isArray() ? dvmh::recordTailOffset(reduction.values.size()) + tail : 0;
}

void copyBytes(Address to, Address from, Index size) {
    if (size > 0)
        std::memcpy(bytesAt(to), bytesAt(from), size);
}

} // namespace

ReductionRecords::ReductionRecords(const std::vector<BoundReduction>& reductions, Device& device, Index mostWorkers)
    : reductions_(reductions) {
    if (reductions.empty())
        return;
    Index size = 0;
    Index bytesPerWorker = 0;
    for (const BoundReduction& reduction : reductions) {
        offsets_.push_back(size);
        size += dvmh::recordTailOffset(reduction.values.size()) + dvmh::recordTailOffset(tailBytes(reduction));
        bytesPerWorker += sliceBytes(reduction);
    }
    image_.resize(size = std::max<Index>(size, 1));
    for (std::size_t r = 0; r < reductions.size(); ++r) {
        copyBytes(valuesOf(r), reductions[r].values.begin, reductions[r].values.size());
        copyBytes(tailOf(r), reductions[r].wholeLocation.begin, reductions[r].wholeLocation.size());
        if (constexpr Index none = -1; reductions[r].location != nullptr)
            copyBytes(tailOf(r) + winnerOffset(reductions[r]), addressOf(&none), sizeof none);
        std::fill_n(reinterpret_cast<Index*>(bytesAt(tailOf(r))), reductions[r].grains(), -1);
    }
    records_ = DeviceBuffer::holding(device, image_.data(), size);
    if (mostWorkers == 0 || std::ranges::none_of(reductions, &BoundReduction::isArray))
        return;
    workers_ = std::max<Index>(std::min(mostWorkers, mostSliceBytes / std::max<Index>(bytesPerWorker, 1)), 1);
    slices_ = DeviceBuffer(device, workers_ * bytesPerWorker);
}

void ReductionRecords::appendWords(std::vector<dvmh::Word>& words) const {
    Address slices = slices_.address();
    for (std::size_t r = 0; r < reductions_.size(); ++r) {
        words.insert(words.end(), {records_.address() + offsets_[r], reductions_[r].count, slices});
        slices += workers_ * sliceBytes(reductions_[r]);
    }
}

void ReductionRecords::collect() {
    if (records_)
        records_.copyTo(image_.data());
}

Address ReductionRecords::valuesOf(std::size_t reduction) const {
    return addressOf(image_.data()) + offsets_[reduction];
}

Address ReductionRecords::tailOf(std::size_t reduction) const {
    return valuesOf(reduction) + dvmh::recordTailOffset(reductions_[reduction].values.size());
}

void ReductionRecords::deliver() const {
    for (std::size_t r = 0; r < reductions_.size(); ++r) {
        copyBytes(reductions_[r].values.begin, valuesOf(r), reductions_[r].values.size());
        copyBytes(reductions_[r].deliveredLocation.begin, tailOf(r), reductions_[r].deliveredLocation.size());
        if (reductions_[r].location != nullptr)
            copyBytes(addressOf(&reductions_[r].winner), tailOf(r) + winnerOffset(reductions_[r]), sizeof(Index));
        const auto* assigners = reinterpret_cast<const Index*>(bytesAt(tailOf(r)));
        reductions_[r].assigners.assign(assigners, assigners + reductions_[r].grains());
    }
}

} // namespace dvm
