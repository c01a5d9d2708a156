#pragma once

#include "core-runtime/data/part.h"
#include "core-runtime/devices/device.h"

namespace dvm {

/// The region, directive, call or statement that accesses mapped data, and its name for the data.
struct DataUse {
    const Operand& operand;
    Execution execution;
    QueueNumber queue = noQueue;
    const char* user = "the region"; ///< As the subject of a sentence.
    bool nameable = true;            ///< A new directive beside it can name the operand.
    bool atEnd = false;              ///< It happens at the end of the directive's construct.

    [[nodiscard]] const dvmh::Place& place() const { return *execution.place; }
    [[nodiscard]] Part partOf(Storage& storage, ByteSet bytes) const {
        return {storage, std::move(bytes), &operand, execution};
    }
};

} // namespace dvm
