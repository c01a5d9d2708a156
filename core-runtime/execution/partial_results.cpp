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
        for (Offer* offer : {&layout.ofTile, &layout.ofWorker})
            *offer = {reserve(reduction.values.size()), reserve(reduction.wholeLocation.size()), reserve(sizeof(int))};
        layout.iteration = reserve(sizeof(Index));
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

void* const* PartialResults::placesOf(int worker) const {
    return layouts_.empty() ? nullptr : &at<void*>(worker, places_);
}

void PartialResults::start(int worker) {
    if (layouts_.empty())
        return;
    void** place = &at<void*>(worker, places_);
    for (std::size_t r = 0; r < layouts_.size(); ++r) {
        const BoundReduction& reduction = reductions_[r];
        const Layout& layout = layouts_[r];
        const std::byte* prior = bytesAt(reduction.values.begin);
        *place++ = at(worker, layout.value);
        reduction.arithmetic.seed(at(worker, layout.value), prior, reduction.count);
        std::memset(at(worker, layout.total), 0, reduction.count * reduction.arithmetic.totalBytes);
        if (reduction.location == nullptr)
            continue;
        *place++ = std::memcpy(at(worker, layout.ofTile.best), prior, reduction.values.size());
        *place++ = std::memcpy(at(worker, layout.ofTile.location), bytesAt(reduction.wholeLocation.begin),
                               reduction.wholeLocation.size());
        *place++ = std::memset(at(worker, layout.ofTile.found), 0, sizeof(int));
        at<int>(worker, layout.ofWorker.found) = 0;
    }
}

void PartialResults::fold(int worker, Index iteration) {
    for (std::size_t r = 0; r < layouts_.size(); ++r) {
        const BoundReduction& reduction = reductions_[r];
        const Layout& layout = layouts_[r];
        if (reduction.location != nullptr) {
            take(r, worker, worker, layout.ofTile, iteration);
            at<int>(worker, layout.ofTile.found) = 0;
        } else if (reduction.isRealSum()) {
            reduction.arithmetic.fold(at(worker, layout.total), at(worker, layout.value), reduction.count);
        }
    }
}

void PartialResults::take(std::size_t reduction, int to, int from, const Offer& offer, Index iteration) const {
    const BoundReduction& bound = reductions_[reduction];
    const Layout& layout = layouts_[reduction];
    const Offer& held = layout.ofWorker;
    if (at<int>(from, offer.found) == 0)
        return;
    if (at<int>(to, held.found) != 0 && !bound.arithmetic.beats(at(from, offer.best), at(to, held.best)) &&
        (bound.arithmetic.beats(at(to, held.best), at(from, offer.best)) ||
         at<Index>(to, layout.iteration) < iteration))
        return;
    std::memcpy(at(to, held.best), at(from, offer.best), bound.values.size());
    std::memcpy(at(to, held.location), at(from, offer.location), bound.wholeLocation.size());
    at<int>(to, held.found) = 1;
    at<Index>(to, layout.iteration) = iteration;
}

void PartialResults::deliver() {
    for (std::size_t r = 0; r < layouts_.size(); ++r) {
        const BoundReduction& reduction = reductions_[r];
        const Arithmetic& arithmetic = reduction.arithmetic;
        const Layout& layout = layouts_[r];
        std::byte* result = bytesAt(reduction.values.begin);
        if (reduction.location != nullptr) {
            deliverLocation(r);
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

void PartialResults::deliverLocation(std::size_t reduction) const {
    const BoundReduction& bound = reductions_[reduction];
    const Layout& layout = layouts_[reduction];
    const Offer& held = layout.ofWorker;
    for (int worker = 1; worker < workers_; ++worker)
        if (at<int>(worker, held.found) != 0)
            take(reduction, 0, worker, held, at<Index>(worker, layout.iteration));
    if (at<int>(0, held.found) == 0)
        return;
    bound.winner = at<Index>(0, layout.iteration);
    std::memcpy(bytesAt(bound.values.begin), at(0, held.best), bound.values.size());
    std::memcpy(bytesAt(bound.deliveredLocation.begin), at(0, held.location), bound.deliveredLocation.size());
}

} // namespace dvm
