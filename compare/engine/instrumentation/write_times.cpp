#include "compare/engine/instrumentation/write_times.h"

namespace dvm::instrumentation {

Time WriteTimes::advance() {
    if (now_ == always - 1)
        giveUp();
    else
        __atomic_store_n(&now_, now_ + 1, __ATOMIC_RELAXED);
    return now_;
}

/// A page at either end may also hold memory that is not watched, so it keeps its time.
void WriteTimes::watch(ByteRange range) {
    for (std::uint64_t leaf = range.begin / leafBytes; leaf <= (range.end - 1) / leafBytes; ++leaf)
        if (Time*& times = leaves_[leaf % leafCount]; times == nullptr)
            __atomic_store_n(&times, static_cast<Time*>(reserveZeros(leafBytes / pageBytes * sizeof(Time))),
                             __ATOMIC_RELEASE);
    for (Address page = roundUp(range.begin, pageBytes); page + pageBytes <= range.end; page += pageBytes)
        if (Time* const time = timeOf(page); __atomic_load_n(time, __ATOMIC_RELAXED) == always)
            __atomic_store_n(time, now_, __ATOMIC_RELAXED);
}

void WriteTimes::forget(ByteRange range) {
    for (Address page = range.begin & -pageBytes; page < range.end; page += pageBytes)
        if (Time* const time = timeOf(page))
            __atomic_store_n(time, always, __ATOMIC_RELAXED);
}

Time WriteTimes::latestIn(ByteRange range) const {
    Time latest = __atomic_load_n(&gaveUp_, __ATOMIC_RELAXED) ? always : 0;
    for (Address page = range.begin & -pageBytes; page < range.end; page += pageBytes) {
        const Time* const time = timeOf(page);
        latest = std::max(latest, time != nullptr ? __atomic_load_n(time, __ATOMIC_RELAXED) : always);
    }
    return latest;
}

} // namespace dvm::instrumentation
