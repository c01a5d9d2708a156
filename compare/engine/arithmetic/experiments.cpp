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

/// Whether a perturbation and fusing together move the sample about as far as the two sides differ.
bool movesAsFar(const Sample& sample, const Bytes& perturbed, const Bytes& likeDevice, const Bytes& plain,
                const Bytes& fused) {
    const dvmh::Type& type = *sample.member.type;
    if (realBytes(type) == 0 || perturbed == likeDevice)
        return perturbed != likeDevice;
    const auto gapOf = [&](const Bytes& a, const Bytes& b) {
        return distance(type, addressOf(a.data()), addressOf(b.data()));
    };
    const long double moved = gapOf(perturbed, likeDevice) + gapOf(plain, fused);
    return std::isnan(moved) || moved >= leastFraction * gapOf(sample.host, sample.device);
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

std::optional<RoundingCause> Experiments::explain(const Differences& differences) {
    const std::vector<Sample>& samples = differences.samples();
    const auto agree = [&](const Sample& sample, const Value& a, const Value& b) {
        return dvm::agree(sample.member, addressOf(a.data()), addressOf(b.data()), differences.tolerances());
    };
    const std::vector<Value> plain = replay(samples, {.fused = false});
    const std::vector<Value> fused = replay(samples, {.fused = true});
    const std::vector<Value>& likeDevice = fused_ ? fused : plain;

    // Fusing explains a sample if the replay gives the device's value, and switching fusing alone breaks agreement.
    std::vector<std::size_t> unexplained;
    for (std::size_t i = 0; i < samples.size(); ++i)
        if (!agree(samples[i], samples[i].device, likeDevice[i]) || agree(samples[i], plain[i], fused[i]))
            unexplained.push_back(i);
    if (unexplained.empty())
        return RoundingCause::Fma;

    // A source of errors explains a sample if errors of its size move it about as far as the two sides differ.
    const auto explainsRest = [&](bool laneSums) {
        for (unsigned seed = 1; seed <= perturbedReplays && !unexplained.empty(); ++seed) {
            const std::vector<Value> perturbed = replay(samples, {fused_, seed, false, laneSums});
            if (instrumented_.perturbationCount() == 0)
                break;
            std::erase_if(unexplained, [&](std::size_t i) {
                return movesAsFar(samples[i], perturbed[i], likeDevice[i], plain[i], fused[i]);
            });
        }
        return unexplained.empty();
    };
    if (explainsRest(false))
        return RoundingCause::MathLibrary;
    const bool hasLanes = memory_.step().step.needs.lanes;
    return hasLanes && explainsRest(true) ? std::optional(RoundingCause::ReductionOrder) : std::nullopt;
}

/// Magnified errors reveal how large a value's terms are: the further they move it, the more digits it has lost.
bool Experiments::withinRoundingErrors(const Differences& differences) {
    const std::vector<Sample>& samples = differences.samples();
    const std::vector<Value> fused = replay(samples, {.fused = true});
    std::vector<bool> within(samples.size());
    for (unsigned seed = 1; seed <= perturbedReplays; ++seed) {
        const std::vector<Value> moved = replay(samples, {.fused = true, .perturbationSeed = seed, .magnified = true});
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
