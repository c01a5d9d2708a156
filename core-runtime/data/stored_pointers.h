#pragma once

#include "core-runtime/index/byte_set.h"

namespace dvm {

/// Pointers in the host's memory, and the values that they had when they were read.
class StoredPointers {
public:
    void add(Address place, Address value);
    /// Reads `count` pointers that lie `pitch` apart in one block.
    void addTable(Address place, Index pitch, Index count);

    /// Whether all still have those values. They are read in the same order, and no further than the table with the
    /// first change, since that change may have freed the others' memory.
    [[nodiscard]] bool unchanged(int threads) const;
    [[nodiscard]] const std::vector<Address>& values() const { return values_; }

private:
    struct Run {
        Address place;
        Index pitch;
        Index count;
        bool isTable = false;

        /// Whether its pointers from `first` up to `end` have these values, which count from the run's start.
        [[nodiscard]] bool holds(const Address* values, Index first, Index end) const;
    };

    std::vector<Run> runs_;
    std::vector<Address> values_;
};

} // namespace dvm
