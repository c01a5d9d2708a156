#include "compare/engine/arithmetic/experiments.h"

#include <algorithm>
#include <cmath>

namespace dvm {
namespace {

/// Random perturbations may cancel, so each sample gets this many replays in which to move.
constexpr unsigned perturbedReplays = 12;
/// A sample need only move by this fraction of the difference between the CPU and the device.
constexpr long double leastFraction = 0.25;

using Bytes = std::vector<std::byte>;

using Pair = std::pair<const Bytes&, const Bytes&>;

/// Whether two changes together move the sample about as far as the two sides differ. The first must have some effect.
bool movesAsFar(const Sample& sample, Pair first, Pair second) {
    const dvmh::Type& type = *sample.member.type;
    if (realBytes(type) == 0 || first.first == first.second)
        return first.first != first.second;
    const auto gapOf = [&](Pair values) {
        return distance(type, addressOf(values.first.data()), addressOf(values.second.data()));
    };
    const long double moved = gapOf(first) + gapOf(second);
    return std::isnan(moved) || moved >= leastFraction * gapOf({sample.host, sample.device});
}

/// Whether a perturbation changes the value by half of itself. The quotient by a sum near zero may then be anything.
bool losesAllDigits(const Sample& sample, const Bytes& value, const Bytes& perturbed) {
    const dvmh::Type& type = *sample.member.type;
    if (realBytes(type) == 0 || value == perturbed)
        return false;
    const long double size = modulus(type, addressOf(value.data()));
    return size > 0 && 2 * distance(type, addressOf(value.data()), addressOf(perturbed.data())) >= size;
}

} // namespace

Address Experiments::resultAt(Address host) {
    const std::vector<BoundReduction>& reductions = memory_.step().reductions;
    for (std::size_t number = 0; number < reductions.size(); ++number) {
        if (reductions[number].values.contains(host))
            return instrumented_.records().valuesOf(number) + (host - reductions[number].values.begin);
        if (reductions[number].wholeLocation.contains(host))
            return instrumented_.records().tailOf(number) + (host - reductions[number].wholeLocation.begin);
    }
    const auto holdsHost = [&](const ScratchArea& area) { return area.storage->range.contains(host); };
    return host + std::ranges::find_if(memory_.areas(), holdsHost)->shift;
}

std::vector<Experiments::Value> Experiments::replay(const std::vector<Sample>& samples,
                                                    InstrumentedRun::Arithmetic arithmetic) {
    memory_.reload(inputs_);
    instrumented_.run(nullptr, arithmetic);
    std::vector<Value> values;
    for (const Sample& sample : samples) {
        const std::byte* result = bytesAt(resultAt(sample.place));
        values.emplace_back(result, result + sample.member.type->size);
    }
    return values;
}

template <class AlreadyMoved>
void Experiments::dropMoved(std::vector<Replayed>& unexplained, bool laneSums, const AlreadyMoved& alreadyMoved) {
    for (unsigned seed = 1; seed <= perturbedReplays && !unexplained.empty(); ++seed) {
        std::vector<Sample> samples;
        for (const Replayed& one : unexplained)
            samples.push_back(*one.sample);
        // A test of one sum is sure to change its outcome in one of the first two replays, if it can at all.
        const int direction = laneSums && seed <= 2 ? 3 - (2 * static_cast<int>(seed)) : 0;
        const std::vector<Value> perturbed = replay(
            samples,
            {.fused = fused_, .perturbationSeed = seed, .laneSums = laneSums, .lanes = lanes_, .direction = direction});
        if (instrumented_.perturbationCount() == 0)
            return;
        std::vector<Replayed> left;
        for (std::size_t i = 0; i < samples.size(); ++i)
            if (!movesAsFar(samples[i], {perturbed[i], unexplained[i].likeDevice}, alreadyMoved(unexplained[i])) &&
                !(laneSums && losesAllDigits(samples[i], unexplained[i].likeDevice, perturbed[i])))
                left.push_back(unexplained[i]);
        unexplained = std::move(left);
    }
}

std::optional<RoundingCause> Experiments::explain(const Differences& differences) {
    const std::vector<Sample>& samples = differences.samples();
    const auto agree = [&](const Replayed& one, const Value& a, const Value& b) {
        return dvm::agree(one.sample->member, addressOf(a.data()), addressOf(b.data()), differences.tolerances());
    };
    const std::vector<Value> plain = replay(samples, {.fused = false});
    const std::vector<Value> fused = replay(samples, {.fused = true});
    const std::vector<Value>& inOrder = fused_ ? fused : plain;
    const std::vector<Value> likeDevice = lanes_ > 1 ? replay(samples, {.fused = fused_, .lanes = lanes_}) : inOrder;
    std::vector<Replayed> unexplained;
    for (std::size_t i = 0; i < samples.size(); ++i)
        unexplained.push_back({&samples[i], plain[i], fused[i], likeDevice[i]});

    // The order of sums comes first: where it alone moves a value as far, no other cause is to blame.
    const bool hasLanes = memory_.step().step.needs.lanes;
    const auto byOrder = [&](const Replayed& one) { return Pair(one.likeDevice, fused_ ? one.fused : one.plain); };
    std::erase_if(unexplained, [&](const Replayed& one) {
        const Sample& sample = *one.sample;
        return movesAsFar(sample, byOrder(one), {one.plain, one.plain}) && agree(one, sample.device, one.likeDevice) &&
               (agree(one, sample.host, one.plain) || agree(one, sample.host, one.fused));
    });
    if (hasLanes)
        dropMoved(unexplained, true, byOrder);
    if (unexplained.empty())
        return RoundingCause::ReductionOrder;

    // Fusing explains a sample if the replay gives the device's value, and switching fusing alone breaks agreement.
    std::erase_if(unexplained, [&](const Replayed& one) {
        return agree(one, one.sample->device, one.likeDevice) && !agree(one, one.plain, one.fused);
    });
    if (unexplained.empty())
        return RoundingCause::Fma;

    // A source of errors explains a sample if errors of its size move it about as far as the two sides differ.
    const auto byFusing = [](const Replayed& one) { return Pair(one.plain, one.fused); };
    dropMoved(unexplained, false, byFusing);
    if (unexplained.empty())
        return RoundingCause::MathLibrary;
    if (hasLanes)
        dropMoved(unexplained, true, byFusing);
    return unexplained.empty() ? std::optional(RoundingCause::ReductionOrder) : std::nullopt;
}

/// Magnified errors reveal how large a value's terms are: the further they move it, the more digits it has lost.
bool Experiments::withinRoundingErrors(const Differences& differences) {
    const std::vector<Sample>& samples = differences.samples();
    const std::vector<Value> fused = replay(samples, {.fused = true, .lanes = lanes_});
    std::vector<bool> within(samples.size());
    for (unsigned seed = 1; seed <= perturbedReplays; ++seed) {
        const std::vector<Value> moved =
            replay(samples, {.fused = true, .perturbationSeed = seed, .magnified = true, .lanes = lanes_});
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const auto gapOf = [&](const Value& a, const Value& b) {
                return distance(*samples[i].member.type, addressOf(a.data()), addressOf(b.data()));
            };
            const long double errors = gapOf(moved[i], fused[i]) * roundingErrors / InstrumentedRun::magnification;
            within[i] = within[i] || std::isnan(errors) || gapOf(samples[i].host, samples[i].device) <= errors;
        }
        if (std::ranges::count(within, false) == 0)
            return true;
    }
    return false;
}

} // namespace dvm
