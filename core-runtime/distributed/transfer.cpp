#include "core-runtime/distributed/transfer.h"

namespace dvm {

using Runs = std::vector<ByteRange>;

MessageBuffer MessageBuffer::ofBytes(const void* base, Index bytes, int argument) {
    static const auto* const oneByte = new std::shared_ptr(std::make_shared<const Runs>(1, ByteRange{0, 1}));
    return {addressOf(base), std::max<Index>(bytes, 0), 1, *oneByte, argument};
}

void MessageBuffer::forEachRun(const std::function<void(ByteRange)>& visit) const {
    const bool contiguous = runs->size() == 1 && runs->front().size() == extent;
    const Index items = contiguous ? std::min<Index>(count, 1) : count;
    const Index following = contiguous ? (count - 1) * extent : 0;
    for (Index item = 0; item < items; ++item)
        for (const ByteRange run : *runs)
            visit({base + (item * extent) + run.begin, base + (item * extent) + run.end + following});
}

Index MessageBuffer::itemBytes() const {
    Index bytes = 0;
    for (const ByteRange run : *runs)
        bytes += run.size();
    return bytes;
}

std::vector<MessageBuffer> MessageBuffer::filledBy(Index bytes) const {
    const Index perItem = itemBytes();
    if (bytes >= perItem * count)
        return {*this};
    const Index items = bytes / perItem;
    Runs part;
    Index left = bytes % perItem;
    for (auto run = runs->begin(); left > 0; left -= run->size(), ++run)
        part.push_back({run->begin, std::min(run->end, run->begin + left)});
    return {{base, items, extent, runs, argument},
            {base + (items * extent), 1, 0, std::make_shared<const Runs>(std::move(part)), argument}};
}

} // namespace dvm
