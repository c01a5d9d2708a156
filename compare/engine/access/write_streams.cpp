#include "compare/engine/access/write_streams.h"

#include <algorithm>

namespace dvm {
namespace {

std::optional<WriteStream> streamOf(const LinearAccess& write, std::span<const Index> counts) {
    const ByteRange hull{static_cast<Address>(write.address.least()),
                         static_cast<Address>(write.address.greatest()) + write.bytes};
    std::vector<WriteStream::Axis> axes;
    Index travelled = 0;
    for (std::size_t axis = counts.size(); axis-- > 0;) {
        const auto stride = static_cast<Index>(write.address.factorOf(symbolOfAxis(axis)));
        if (counts[axis] > 1 && stride < travelled)
            return std::nullopt;
        axes.push_back({counts[axis], stride});
        travelled += stride * (counts[axis] - 1);
    }
    return WriteStream{hull, hull.size() - travelled, std::move(axes)};
}

/// Nothing for the iteration after the last.
std::optional<Address> positionIn(const WriteStream& stream, Index iteration) {
    Address position = stream.hull.begin;
    for (const auto [count, stride] : stream.axes) {
        position += iteration % count * stride;
        iteration /= count;
    }
    return iteration == 0 ? std::optional(position) : std::nullopt;
}

} // namespace

ByteRange WriteStream::ownedBy(Interval iterations) const {
    return {iterations.first > 0 ? positionIn(*this, iterations.first - 1).value() + width : hull.begin,
            positionIn(*this, iterations.last + 1).value_or(hull.end)};
}

std::vector<WriteStream> writeStreamsOf(std::span<const LinearAccess> writes, std::span<const Index> counts) {
    std::vector<WriteStream> single;
    for (const LinearAccess& write : writes) {
        std::optional<WriteStream> stream = streamOf(write, counts);
        if (!stream)
            return {};
        single.push_back(std::move(*stream));
    }
    std::ranges::sort(single, {}, [](const WriteStream& stream) { return stream.hull.begin; });
    std::vector<WriteStream> joined;
    for (WriteStream& next : single) {
        if (joined.empty() || joined.back().hull.end <= next.hull.begin) {
            joined.push_back(std::move(next));
            continue;
        }
        WriteStream& stream = joined.back();
        if (stream.axes != next.axes)
            return {};
        const Index growth = std::max<Index>(next.hull.end - stream.hull.end, 0);
        stream.width += growth;
        stream.hull.end += growth;
    }
    return joined;
}

} // namespace dvm
