#pragma once

#include "core-runtime/index/byte_set.h"

#include <cstdlib>
#include <memory>

namespace dvm {

/// Memory of which only the pages in use are allocated. Page faults would cost a small check more than its own work, so
/// a few released blocks are kept for the next check. Several threads may use different objects at once.
class WorkMemory {
public:
    enum class Contents : char { Zeros, Any };

    /// Throws Fault if the allocation fails.
    WorkMemory(Index bytes, Contents contents);
    WorkMemory(WorkMemory&&) = default;
    WorkMemory& operator=(WorkMemory&&) = default;
    ~WorkMemory();

    [[nodiscard]] std::byte* data() const { return block_.bytes.get(); }
    /// Promises that the bytes at all other offsets are zero, which spares the next user clearing them.
    void limitChangesTo(ByteRange offsets) { block_.changed = offsets; }

private:
    struct Block {
        std::unique_ptr<std::byte, decltype(&std::free)> bytes{nullptr, std::free};
        Index size = 0;
        ByteRange changed;
    };
    class Spares;

    Block block_;
};

} // namespace dvm
