#pragma once

#include "core-runtime/data/storage.h"

namespace dvm {

/// What the statistics remember of a storage.
struct StatisticsNotes final : Storage::Notes {
    static StatisticsNotes& of(Storage& storage) {
        if (!storage.notes)
            storage.notes = std::make_unique<StatisticsNotes>();
        return static_cast<StatisticsNotes&>(*storage.notes);
    }

    /// The bytes that each directive has outdated on the device, and that have not been sent since.
    std::map<CopyAudit*, ByteSet> outdatedBy;
    /// The arrays in it, with the names under which they were first copied. A COMMON block holds several.
    std::vector<std::pair<ByteRange, std::string>> arrays;
};

} // namespace dvm
