#include "compare/engine/results.h"

#include "compare/engine/findings/value_wording.h"
#include "compare/engine/values/block_shares.h"
#include "compare/engine/values/scale.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <ranges>

namespace dvm {
namespace {

/// The further roundings that either side may make when it merges its partial sums.
constexpr Index mergingSteps = 64;

/// The device's quick test applies only where the storage is all reals of one type.
QuickTolerance quickToleranceOf(const std::vector<Share>& shares, const std::vector<Differences>& judges) {
    const dvmh::Type& type = *shares.front().operand->view.element;
    const Index bytes = realBytes(type);
    const bool uniform = std::ranges::all_of(shares, [&](const Share& share) {
        const ArrayView& view = share.operand->view;
        return bytes > 0 && view.element->kind == type.kind && view.element->size == type.size &&
               (view.base - shares.front().range.begin) % bytes == 0;
    });
    if (!uniform || (bytes != sizeof(float) && bytes != sizeof(double)))
        return {};
    QuickTolerance quick{static_cast<int>(bytes), HUGE_VAL, HUGE_VAL};
    for (const Differences& judge : judges) {
        const auto [absolute, relative, ulps, shrinks] = judge.tolerances().forSize(bytes);
        // Between a value and half of it, one unit in the last place is at least a quarter of epsilon times the value.
        const double byUlps = std::min(ulps * epsilonOf(bytes) / 4, 0.5);
        // The errors of two parts add up in a complex value.
        const bool complex = type.kind == dvmh::TypeKind::Complex;
        quick.absolute = std::min(quick.absolute, complex ? absolute / 2 : absolute);
        quick.relative = std::min(quick.relative, complex ? relative / 2 : std::max(relative, byUlps));
    }
    return quick;
}

/// Differences that fail only the scaled-down tolerance do not count as failures, as they may prove to be noise.
ErrorSize errorSizeOf(const Differences& differences) {
    ErrorSize errorSize = differences.errorSize();
    errorSize.beyond &= !differences.failOnlyByScaling();
    return errorSize;
}

/// What is known of a storage before it is compared. Each member may be empty.
struct Shortcuts {
    const ByteSet* part; ///< The step has written nothing else.
    std::span<const std::uint64_t> hashes;
    std::optional<FetchedCopy> fetched;
};

/// Compares the variables that share one storage, and returns the differences of each.
std::vector<Differences> compareStorage(const RegionRun& run, Storage& storage, const Shortcuts& known,
                                        const std::vector<Share>& shares, ToleranceTracker& tracker, int threads,
                                        bool replayable) {
    std::vector<Differences> found;
    found.reserve(shares.size());
    for (const Share& share : shares)
        found.emplace_back(*share.operand, tracker.tolerancesFor(run, *share.operand), threads);
    const auto scaleTolerances = [&](const auto& sizeOf) {
        for (std::size_t i = 0; i < shares.size(); ++i)
            if (const Operand& operand = *shares[i].operand; replayable || !tracker.noisy(run, operand))
                found[i].scaleTolerances(sizeOf(operand.view, bytesNamedBy(operand) & shares[i].range));
    };
    // A sample serves the device's quick test, which only needs to be strict enough. Most steps end with that test.
    if (!known.fetched || !known.fetched->equal)
        scaleTolerances(largestRealOfSample);
    const bool measured = tracker.shouldMeasure(run, *shares.front().operand, storage.range.size());
    bool scaled = false;
    const QuickTolerance quick = measured ? QuickTolerance() : quickToleranceOf(shares, found);
    const DifferenceVisitor examine = [&](ByteRange bytes, Index offset) {
        if (!std::exchange(scaled, true))
            scaleTolerances([](const ArrayView& view, ByteRange all) { return largestReal(view, all, 1); });
        for (std::size_t i = 0; i < shares.size(); ++i)
            found[i].examine(bytes & shares[i].range, offset);
    };
    if (known.part != nullptr)
        Mirror::of(storage).reconcile(*known.part, quick, examine);
    else if (known.fetched)
        Mirror::of(storage).reconcile(*known.fetched, quick, examine);
    else
        Mirror::of(storage).reconcile(quick, examine, known.hashes);
    for (const Differences& differences : found)
        tracker.note(run, differences.operand(), errorSizeOf(differences), measured);
    return found;
}

long double unitRoundoff(const dvmh::Type& type) {
    return epsilonOf(realBytes(type)) / 2;
}

class ReductionComparison {
public:
    ReductionComparison(const StepRun& step, const ReductionRecords& device, std::size_t number,
                        ToleranceTracker& tracker, int threads)
        : step_(step), reduction_(step.reductions[number]), values_(device.valuesOf(number)),
          tail_(device.tailOf(number)), tracker_(tracker), threads_(threads) {}

    /// Returns the differences, unless there are none or they are harmless.
    [[nodiscard]] std::optional<Differences> judge(Index run, ProcessJournal& journal) const {
        // A temporary's last value may be pure rounding noise, and is probably never used.
        if (reduction_.isLastValue() && (reduction_.values.empty() || !reduction_.read))
            return std::nullopt;
        Differences values = differences(*reduction_.variable, reduction_.values, values_);
        tracker_.note(step_.region, *reduction_.variable, errorSizeOf(values), true);
        if (!values.empty()) {
            if (!orderExplainsAll(run, values.tolerances()))
                return values;
            if (!values.failOnlyByScaling())
                journal.record(reductionOrder(values, step_));
        } else if (reduction_.location != nullptr) {
            Differences locations = differences(*reduction_.location, reduction_.deliveredLocation, tail_);
            // Rounding may make or break a tie between reals.
            const bool isExact = reduction_.unproven() && std::memcmp(bytesAt(reduction_.values.begin),
                                                                      bytesAt(values_), reduction_.values.size()) == 0;
            if (!locations.empty() && (realBytes(reduction_.element()) == 0 || isExact))
                return locations;
            if (!locations.empty())
                journal.record(tiedExtrema(locations, step_));
        }
        return std::nullopt;
    }

private:
    [[nodiscard]] Differences differences(const Operand& operand, ByteRange host, Address device) const {
        Differences found(operand, tracker_.tolerancesFor(step_.region, operand), threads_);
        found.scaleTolerances(largestReal(operand.view, host, 1));
        found.examine(host, device - host.begin);
        return found;
    }

    [[nodiscard]] bool orderExplainsAll(Index run, const Tolerances& tolerances) const {
        const dvmh::Type& type = reduction_.element();
        const bool product = reduction_.operation == dvmh::Operation::Product && realBytes(type) > 0;
        if (!product && !reduction_.isRealSum())
            return false;
        for (Index i = 0; i < reduction_.count; ++i) {
            const Address host = reduction_.values.begin + (i * type.size);
            const Address device = values_ + (i * type.size);
            // Each factor of a product may add a rounding error, on either side.
            const long double scale =
                product ? modulus(type, host) : reinterpret_cast<const double*>(bytesAt(tail_))[i];
            const Index roundings = (product ? 2 * std::max(run, step_.space.iterations) : run) + mergingSteps;
            const long double bound = static_cast<long double>(roundings) * unitRoundoff(type) * scale;
            const bool explained = distance(type, host, device) <= bound && bound < std::numeric_limits<double>::max();
            if (!explained && !agree({&type, 0, 0}, host, device, tolerances))
                return false;
        }
        return true;
    }

    const StepRun& step_;
    const BoundReduction& reduction_;
    Address values_;
    Address tail_;
    ToleranceTracker& tracker_;
    int threads_;
};

} // namespace

std::vector<Differences> compareArrays(const StepRun& step, const WrittenParts& parts, const OutputHashes& hashes,
                                       ToleranceTracker& tracker, int threads, bool replayable) {
    std::vector<Differences> differing;
    const auto written = step.writtenNames();
    const auto storages = std::views::keys(written);
    FetchedCopies copies(std::vector(storages.begin(), storages.end()), threads);
    for (const auto& [storage, names] : written) {
        const auto part = parts.find(storage);
        const Shortcuts known{part != parts.end() ? &part->second : nullptr, hashes.of(*storage),
                              copies.take(*storage)};
        for (Differences& differences :
             compareStorage(step.region, *storage, known, divideAmongVariables(storage->range, names), tracker, threads,
                            replayable))
            if (!differences.empty())
                differing.push_back(std::move(differences));
    }
    copies.sendCorrections();
    return differing;
}

std::vector<Differences> compareReductions(const StepRun& step, const ReductionRecords& device, Index run,
                                           ToleranceTracker& tracker, int threads, ProcessJournal& journal) {
    std::vector<Differences> differing;
    for (std::size_t number = 0; number < step.reductions.size(); ++number)
        if (auto differences = ReductionComparison(step, device, number, tracker, threads).judge(run, journal))
            differing.push_back(std::move(*differences));
    return differing;
}

void copyArraysToDevice(const StepRun& step) {
    for (Storage* storage : step.writtenStorages())
        Mirror::of(*storage).reconcile({}, [](ByteRange, Index) {});
}

} // namespace dvm
