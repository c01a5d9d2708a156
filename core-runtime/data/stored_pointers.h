#pragma once

#include "core-runtime/index/byte_set.h"

namespace dvm {

/// Pointers in the host's memory, and the values that they had when they were read.
class StoredPointers {
public:
    void add(Address place, Address value);

    /// Whether all still have those values. They are read in the same order, and no further than the first change.
    [[nodiscard]] bool unchanged() const;
    [[nodiscard]] const std::vector<Address>& values() const { return values_; }

private:
    struct Run {
        Address place;
        Index pitch;
        Index count;
    };

    std::vector<Run> runs_;
    std::vector<Address> values_;
};

} // namespace dvm
