#include "core-runtime/data/stored_pointers.h"

namespace dvm {

void StoredPointers::add(Address place, Address value) {
    values_.push_back(value);
    if (!runs_.empty()) {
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

bool StoredPointers::unchanged() const {
    const Address* value = values_.data();
    for (const Run& run : runs_) {
        if (run.pitch == sizeof(Address)) {
            if (std::memcmp(bytesAt(run.place), value, run.count * sizeof(Address)) != 0)
                return false;
        } else {
            for (Index number = 0; number < run.count; ++number)
                if (valueIn<Address>(run.place + (number * run.pitch)) != value[number])
                    return false;
        }
        value += run.count;
    }
    return true;
}

} // namespace dvm
