#include "core-runtime/distributed/cluster/shared_reductions.h"

#include <cstring>

namespace dvm {
namespace {

/// Counts from one, so that zero means no offer.
Index& iterationIn(std::byte* record, Index offset) {
    return *reinterpret_cast<Index*>(record + offset);
}

} // namespace

SharedReductions::SharedReductions(const std::vector<BoundReduction>& reductions) : reductions_(reductions) {
    Index size = 0;
    const auto reserve = [&](Index bytes) {
        return std::exchange(size, size + roundUp(bytes, alignof(std::max_align_t)));
    };
    for (const BoundReduction& reduction : reductions)
        layouts_.push_back(
            {reserve(reduction.values.size()), reserve(reduction.deliveredLocation.size()), reserve(sizeof(Index))});
    prior_.resize(size);
    own_.resize(size);
    for (std::size_t r = 0; r < reductions.size(); ++r) {
        read(r, prior_.data());
        const BoundReduction& reduction = reductions[r];
        reduction.arithmetic.seed(&own_[layouts_[r].values], &prior_[layouts_[r].values], reduction.count);
        if (reduction.location == nullptr)
            write(r, own_.data());
    }
}

void SharedReductions::read(std::size_t number, std::byte* record) const {
    const BoundReduction& reduction = reductions_[number];
    std::copy_n(bytesAt(reduction.values.begin), reduction.values.size(), record + layouts_[number].values);
    std::copy_n(bytesAt(reduction.deliveredLocation.begin), reduction.deliveredLocation.size(),
                record + layouts_[number].location);
}

void SharedReductions::write(std::size_t number, const std::byte* record) const {
    const BoundReduction& reduction = reductions_[number];
    std::copy_n(record + layouts_[number].values, reduction.values.size(), bytesAt(reduction.values.begin));
    std::copy_n(record + layouts_[number].location, reduction.deliveredLocation.size(),
                bytesAt(reduction.deliveredLocation.begin));
}

void SharedReductions::mergeOffer(std::size_t number, std::byte* best, const std::byte* other) const {
    const Layout& at = layouts_[number];
    const auto beats = reductions_[number].arithmetic.beats;
    const Index held = iterationIn(best, at.iteration);
    const Index offered = *reinterpret_cast<const Index*>(other + at.iteration);
    if (offered != 0 && (held == 0 || beats(other + at.values, best + at.values) ||
                         (offered < held && !beats(best + at.values, other + at.values))))
        std::memcpy(best + at.values, other + at.values, at.iteration + sizeof(Index) - at.values);
}

/// Pieces do not come in the serial order, so each makes its own offer for a location.
void SharedReductions::takePiece(const std::function<Index(Index)>& iterationOf) {
    for (std::size_t r = 0; r < reductions_.size(); ++r) {
        const Index winner = std::exchange(reductions_[r].winner, -1);
        if (reductions_[r].location == nullptr || winner < 0)
            continue;
        std::vector<std::byte> offer(own_.size());
        read(r, offer.data());
        iterationIn(offer.data(), layouts_[r].iteration) = iterationOf(winner) + 1;
        mergeOffer(r, own_.data(), offer.data());
        write(r, prior_.data());
    }
}

void SharedReductions::combine(World& world, bool counts) {
    for (std::size_t r = 0; r < reductions_.size() && counts; ++r)
        if (reductions_[r].location == nullptr)
            read(r, own_.data());
    const World::Combine merge = [&](std::byte* result, const std::byte* later) {
        for (std::size_t r = 0; r < reductions_.size(); ++r) {
            const BoundReduction& reduction = reductions_[r];
            if (reduction.location != nullptr)
                mergeOffer(r, result, later);
            else
                reduction.arithmetic.combine(result + layouts_[r].values, later + layouts_[r].values, reduction.count);
        }
    };
    world.reduce(own_, merge);
    merge(prior_.data(), own_.data());
    for (std::size_t r = 0; r < reductions_.size(); ++r)
        write(r, prior_.data());
}

} // namespace dvm
