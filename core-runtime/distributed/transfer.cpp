#include "core-runtime/distributed/transfer.h"

namespace dvm {

void MessageBuffer::forEachRun(const std::function<void(ByteRange)>& visit) const {
    const bool solid = runs->size() == 1 && runs->front().size() == extent;
    const Index items = solid ? std::min<Index>(count, 1) : count;
    const Index following = solid ? (count - 1) * extent : 0;
    for (Index item = 0; item < items; ++item)
        for (const ByteRange run : *runs)
            visit({base + (item * extent) + run.begin, base + (item * extent) + run.end + following});
}

} // namespace dvm
