#pragma once

#include "core-runtime/data/part.h"

namespace dvm {

/// Counts the copies of each variable that each directive or region causes.
class TrafficLedger {
public:
    /// Counts bytes of the part that are about to move. All that one execution moves of a variable is one copy.
    void moving(const Part& part, const ByteSet& bytes, bool toDevice);

    [[nodiscard]] std::vector<Traffic> entries() const;

private:
    struct Entry {
        Traffic traffic;
        std::optional<long> latestExecution;
    };

    std::map<std::pair<const dvmh::Place*, bool>, std::vector<Entry>> byPlaceAndDirection_;
};

} // namespace dvm
