#include "compare/engine/instrumentation/write_times.h"

namespace dvm::instrumentation {

Time WriteTimes::advance() {
    if (now_ == always - 1)
        giveUp();
    else
        __atomic_store_n(&now_, now_ + 1, __ATOMIC_RELAXED);
    return now_;
}

template <Index UnitBytes, class Visit>
void WriteTimes::forEachEntry(ByteRange range, const Visit& visit) const {
    for (Address at = range.begin & -UnitBytes; at < range.end; at += UnitBytes)
        visit(UnitBytes == pageBytes ? timeOf(at) : timeOfGroup(at));
}

/// A page or group at either end may also hold memory that is not watched, so it keeps its time.
void WriteTimes::watch(ByteRange range) {
    constexpr Index bytesOfTimes = (pagesPerLeaf + (leafBytes / groupBytes)) * sizeof(Time);
    for (std::uint64_t leaf = range.begin / leafBytes; leaf <= (range.end - 1) / leafBytes; ++leaf)
        if (Time*& times = leaves_[leaf % leafCount]; times == nullptr)
            __atomic_store_n(&times, static_cast<Time*>(reserveZeros(bytesOfTimes)), __ATOMIC_RELEASE);
    const auto restart = [&](auto* time) {
        if (__atomic_load_n(time, __ATOMIC_RELAXED) == always)
            __atomic_store_n(time, now_, __ATOMIC_RELAXED);
    };
    forEachEntry<pageBytes>({roundUp(range.begin, pageBytes), range.end & -pageBytes}, restart);
    forEachEntry<groupBytes>({roundUp(range.begin, groupBytes), range.end & -groupBytes}, restart);
}

void WriteTimes::forget(ByteRange range) {
    const auto stop = [](auto* time) {
        if (time != nullptr)
            __atomic_store_n(time, always, __ATOMIC_RELAXED);
    };
    forEachEntry<pageBytes>(range, stop);
    forEachEntry<groupBytes>(range, stop);
}

template <Index UnitBytes>
Time WriteTimes::latestOfEntries(ByteRange range) const {
    Time latest = __atomic_load_n(&gaveUp_, __ATOMIC_RELAXED) ? always : 0;
    forEachEntry<UnitBytes>(range, [&](const Time* time) {
        latest = std::max(latest, time != nullptr ? __atomic_load_n(time, __ATOMIC_RELAXED) : always);
    });
    return latest;
}

Time WriteTimes::latestIn(ByteRange range) const {
    return latestOfEntries<pageBytes>(range);
}

Time WriteTimes::latestNear(ByteRange range) const {
    return latestOfEntries<groupBytes>(range);
}

} // namespace dvm::instrumentation
