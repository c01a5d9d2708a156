#include "core-runtime/execution/partial_results.h"

#include <cstring>

namespace dvm {
namespace {

/// Workers must not share a cache line, nor a pair of lines that are fetched together.
constexpr Index separation = 128;
constexpr Index placesOfLocation = 4;

} // namespace

PartialResults::PartialResults(const std::vector<BoundReduction>& reductions, int workers)
    : reductions_(reductions), workers_(workers) {
    if (reductions.empty())
        return;
    places_ = reserve(std::ssize(reductions) * placesOfLocation * Index{sizeof(void*)});
    for (const BoundReduction& reduction : reductions) {
        Layout& layout = layouts_.emplace_back();
        layout.value = reserve(reduction.values.size());
        layout.total = reserve(reduction.count * reduction.arithmetic.totalBytes);
        if (reduction.location == nullptr)
            continue;
        layout.best = reserve(reduction.values.size());
        layout.location = reserve(reduction.wholeLocation.size());
        layout.found = reserve(sizeof(int));
    }
    workerBytes_ = roundUp(workerBytes_, separation);
    memory_ = std::make_unique_for_overwrite<std::byte[]>((workers * workerBytes_) + separation);
    first_ = bytesAt(roundUp(addressOf(memory_.get()), separation));
}

Index PartialResults::reserve(Index bytes) {
    const Index offset = workerBytes_;
    workerBytes_ += roundUp(bytes, alignof(std::max_align_t));
    return offset;
}

void* const* PartialResults::start(int worker) {
    if (layouts_.empty())
        return nullptr;
    auto* const places = reinterpret_cast<void**>(at(worker, places_));
    void** place = places;
    for (std::size_t r = 0; r < layouts_.size(); ++r) {
        const BoundReduction& reduction = reductions_[r];
        const Layout& layout = layouts_[r];
        const std::byte* prior = bytesAt(reduction.values.begin);
        *place++ = at(worker, layout.value);
        reduction.arithmetic.seed(at(worker, layout.value), prior, reduction.count);
        std::memset(at(worker, layout.total), 0, reduction.count * reduction.arithmetic.totalBytes);
        if (reduction.location == nullptr)
            continue;
        *place++ = std::memcpy(at(worker, layout.best), prior, reduction.values.size());
        *place++ = std::memcpy(at(worker, layout.location), bytesAt(reduction.wholeLocation.begin),
                               reduction.wholeLocation.size());
        *place++ = std::memset(at(worker, layout.found), 0, sizeof(int));
    }
    return places;
}

void PartialResults::fold(int worker) {
    for (std::size_t r = 0; r < layouts_.size(); ++r)
        if (const BoundReduction& reduction = reductions_[r]; reduction.isRealSum())
            reduction.arithmetic.fold(at(worker, layouts_[r].total), at(worker, layouts_[r].value), reduction.count);
}

void PartialResults::deliver() {
    for (std::size_t r = 0; r < layouts_.size(); ++r) {
        const BoundReduction& reduction = reductions_[r];
        const Arithmetic& arithmetic = reduction.arithmetic;
        const Layout& layout = layouts_[r];
        std::byte* result = bytesAt(reduction.values.begin);
        if (reduction.location != nullptr) {
            deliverLocation(reduction, layout);
        } else if (reduction.isRealSum()) {
            for (int worker = 1; worker < workers_; ++worker)
                arithmetic.combineTotals(at(0, layout.total), at(worker, layout.total), reduction.count);
            arithmetic.addTotal(result, at(0, layout.total), reduction.count);
        } else {
            for (int worker = 0; worker < workers_; ++worker)
                arithmetic.combine(result, at(worker, layout.value), reduction.count);
        }
    }
}

void PartialResults::deliverLocation(const BoundReduction& reduction, const Layout& layout) const {
    int winner = -1;
    for (int worker = 0; worker < workers_; ++worker)
        if (*reinterpret_cast<const int*>(at(worker, layout.found)) != 0 &&
            (winner < 0 || reduction.arithmetic.beats(at(worker, layout.best), at(winner, layout.best))))
            winner = worker;
    if (winner < 0)
        return;
    std::memcpy(bytesAt(reduction.values.begin), at(winner, layout.best), reduction.values.size());
    std::memcpy(bytesAt(reduction.deliveredLocation.begin), at(winner, layout.location),
                reduction.deliveredLocation.size());
}

} // namespace dvm
