#include "core-runtime/data/stored_pointers.h"

namespace dvm {

void StoredPointers::add(Address place, Address value) {
    values_.push_back(value);
    if (!runs_.empty() && !runs_.back().isTable) {
        Run& run = runs_.back();
        if (run.count == 1)
            run.pitch = place - run.place;
        if (place == run.place + (run.count * run.pitch)) {
            ++run.count;
            return;
        }
    }
    runs_.push_back({place, 0, 1});
}

void StoredPointers::addTable(Address place, Index pitch, Index count) {
    if (count == 1) {
        add(place, valueIn<Address>(place));
        return;
    }
    runs_.push_back({place, pitch, count, true});
    for (Index number = 0; number < count; ++number)
        values_.push_back(valueIn<Address>(place + (number * pitch)));
}

bool StoredPointers::Run::holds(const Address* values, Index first, Index end) const {
    if (pitch == sizeof(Address))
        return std::memcmp(bytesAt(place + (first * pitch)), values + first, (end - first) * sizeof(Address)) == 0;
    for (Index number = first; number < end; ++number)
        if (valueIn<Address>(place + (number * pitch)) != values[number])
            return false;
    return true;
}

bool StoredPointers::unchanged(int threads) const {
    constexpr Index cacheLineBytes = 64;
    constexpr Index bytesWorthThreads = Index{256} << 10;
    const Address* values = values_.data();
    for (const Run& run : runs_) {
        bool same = true;
        if (run.isTable && run.count * std::min(run.pitch, cacheLineBytes) >= bytesWorthThreads) {
#pragma omp parallel for schedule(static) num_threads(threads) reduction(&& : same)
            for (Index part = 0; part < threads; ++part)
                same = same && run.holds(values, run.count * part / threads, run.count * (part + 1) / threads);
        } else {
            same = run.holds(values, 0, run.count);
        }
        if (!same)
            return false;
        values += run.count;
    }
    return true;
}

} // namespace dvm
