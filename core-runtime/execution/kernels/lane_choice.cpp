#include "core-runtime/execution/kernels/lane_choice.h"

#include "core-runtime/devices/cuda/gang_plan.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace dvm {
namespace {

/// Loads nothing, and notes the first address.
struct FirstLoad final : dvmh::IntegerLoader {
    Address address = 0;

    dvmh::Word load(dvmh::Word from, int /*bytes*/) override {
        address = address != 0 ? address : from;
        return 0;
    }
};

/// Null if no device copy of the region holds the bytes.
const Storage* storageOnDeviceAt(const RegionRun& region, Address address, int bytes) {
    const auto found = std::ranges::find_if(region.storages, [&](const Storage* storage) {
        return address >= storage->range.begin + storage->shift &&
               address <= storage->range.end + storage->shift - bytes;
    });
    return found != region.storages.end() ? *found : nullptr;
}

/// The kernel may skip a load that the count makes, so each address is checked.
class DeviceLoader final : public dvmh::IntegerLoader {
public:
    explicit DeviceLoader(const RegionRun& region) : region_(region) {}

    bool failed = false;

    dvmh::Word load(dvmh::Word address, int bytes) override {
        dvmh::Word value = 0;
        failed |= storageOnDeviceAt(region_, address, bytes) == nullptr;
        if (!failed)
            DeviceBuffer::viewOf(*region_.target.device, {address, address + bytes}).copyTo(&value);
        return value;
    }

private:
    const RegionRun& region_;
};

/// The count in one of a sequence of iterations that are scattered evenly. The first lies in the middle.
Index countInSample(const StepRun& step, const KernelCall& call, int sample, dvmh::IntegerLoader& loader) {
    constexpr double goldenRatio = 0.6180339887;
    constexpr Index mostIterations = Index{1} << 20;
    std::array<dvmh::Word, DVMH_MAX_DEPTH> positions{};
    for (std::size_t axis = 0; axis < step.space.axes.size(); ++axis) {
        const double fraction = std::fmod(0.5 + (sample * goldenRatio * static_cast<double>(axis + 1)), 1);
        positions.at(axis) = static_cast<Index>(fraction * static_cast<double>(step.space.axes[axis].count));
    }
    return std::clamp<Index>(step.step.countLaneIterations(call.words.data(), positions.data(), loader), 2,
                             mostIterations);
}

/// Zero if the count is not known.
Index countLaneIterations(const StepRun& step, const KernelCall& call) {
    constexpr int samples = 12;
    constexpr std::size_t mostKnownCounts = 4096;
    if (step.step.countLaneIterations == nullptr)
        return 0;
    FirstLoad first;
    const Index inMiddle = countInSample(step, call, 0, first);
    if (first.address == 0)
        return inMiddle;
    const Storage* bounds = storageOnDeviceAt(step.region, first.address, 1);
    if (bounds == nullptr)
        return 0;

    // A count that has become outdated costs only time.
    static std::map<std::tuple<const dvmh::Step*, Index, Address>, Index> known;
    if (known.size() == mostKnownCounts)
        known.clear();
    const auto iterationBits = std::bit_width(static_cast<std::uint64_t>(call.iterations()));
    const auto [entry, isNew] = known.try_emplace({&step.step, iterationBits, bounds->range.begin});
    if (!isNew)
        return entry->second;
    DeviceLoader loader(step.region);
    Index total = 0;
    for (int sample = 0; sample < samples; ++sample)
        total += countInSample(step, call, sample, loader);
    return entry->second = loader.failed ? 0 : total / samples;
}

void useOneLane(const StepRun& step, KernelCall& call) {
    call.launch.lanes = call.laneIterations = 1;
    call.blockHint = step.blockHint;
}

} // namespace

void chooseLanes(const StepRun& step, KernelCall& call) {
    if (!step.step.needs.lanes)
        return;
    if (call.launch.fused == 0)
        keepOrderOfSums(step, call);
    if (call.launch.lanes == 1)
        return;
    call.laneIterations = countLaneIterations(step, call);
    const dvmh::Needs& needs = step.region.linked.needsOf(step.step);
    if (needs.leastLaneIterations == 0)
        return;

    const auto hasOtherName = [&](const StepRun::Use& use) {
        return use.has(dvmh::Written) && step.isAliased(*use.operand);
    };
    dvmh::Needs counted = needs;
    counted.laneIterations = call.needs().laneIterations;
    // The program's own choice of a thread block, or of a single lane, stands.
    if (counted.laneIterations < needs.leastLaneIterations || step.blockHint[0] != 0 || call.blockHint[0] == 1 ||
        (needs.distinctArrays && std::ranges::any_of(step.uses, hasOtherName)))
        useOneLane(step, call);
    else
        call.launch.lanes = cuda::planGangs(counted, call.iterations(), {call.blockHint[0], call.blockHint[1]}).lanes;
}

void keepOrderOfSums(const StepRun& step, KernelCall& call) {
    if (step.step.axes.count > 0 && step.region.linked.needsOf(step.step).reordersSums)
        useOneLane(step, call);
}

} // namespace dvm
