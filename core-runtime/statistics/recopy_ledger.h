#pragma once

#include "core-runtime/execution/executor.h"

namespace dvm {

/// Counts what regions copy in each execution because it has no lasting copy on the device.
class RecopyLedger {
public:
    /// These bytes of the part move, either way.
    void moving(const Part& part, const ByteSet& bytes);

    [[nodiscard]] std::vector<RecopiedData> entries() const;

private:
    struct Entry {
        RecopiedData data;
        long latestExecution = 0;
    };

    std::map<std::pair<const dvmh::Place*, Recopying>, Entry> entries_;
};

} // namespace dvm
