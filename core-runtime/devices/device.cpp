#include "core-runtime/devices/device.h"

#include "core-runtime/process/program.h"
#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <ranges>

namespace dvm {
namespace {

constexpr Index mostSpareBytes = Index{1} << 30;

/// Beyond this many downloads in one queue, only their hull is kept.
constexpr std::size_t mostListedDownloads = 64;

ByteRange hullOf(const StridedBytes& bytes) {
    if (bytes.size() == 0)
        return {};
    return {bytes.begin, bytes.begin + bytes.offsetOfRun((bytes.rows * bytes.planes) - 1) + bytes.run};
}

Index rounded(Index bytes) {
    constexpr Index unit = 256;
    return roundUp(std::max<Index>(bytes, 1), unit);
}

} // namespace

Index KernelCall::iterations() const {
    return std::accumulate(counts.begin(), counts.end(), Index{1}, std::multiplies());
}

dvmh::Needs KernelCall::needs() const {
    dvmh::Needs own = region->needsOf(*step);
    own.lanes &= own.leastLaneIterations == 0 || launch.lanes > 1;
    if (laneIterations > 0)
        own.laneIterations = laneIterations;
    return own;
}

std::vector<dvmh::Word> KernelCall::packed(const dvmh::Launch& head) const {
    constexpr std::size_t headWords = sizeof head / sizeof(dvmh::Word);
    // A kernel declares one word more, as an array cannot be empty.
    std::vector<dvmh::Word> all(headWords + words.size() + 1);
    std::memcpy(all.data(), &head, sizeof head);
    std::ranges::copy(words, all.begin() + headWords);
    return all;
}

void packOrUnpack(const StridedBytes& host, Index first, Index size, std::byte* packed, bool pack) {
    for (Index at = 0; at < size;) {
        const Index within = (first + at) % host.run;
        const Index count = std::min(host.run - within, size - at);
        std::byte* place = bytesAt(host.begin + host.offsetOfRun((first + at) / host.run) + within);
        std::memcpy(pack ? packed + at : place, pack ? place : packed + at, count);
        at += count;
    }
}

void Device::upload(std::span<const Move> moves) {
    awaitDownloadsTo(moves);
    copyIn(moves);
}

void Device::download(std::span<const Move> moves) {
    awaitDownloadsTo(moves);
    copyOut(moves);
}

void Device::downloadLater(std::span<const Move> moves) {
    if (queue_ == noQueue) {
        download(moves);
        return;
    }
    copyOutLater(moves);
    std::vector<ByteRange>& listed = busy_[queue_].downloads;
    for (const Move& move : moves)
        if (const ByteRange hull = hullOf(move.host); !hull.empty() && std::ranges::find(listed, hull) == listed.end())
            listed.push_back(hull);
    if (listed.size() > mostListedDownloads)
        listed = {
            {std::ranges::min(listed, {}, &ByteRange::begin).begin, std::ranges::max(listed, {}, &ByteRange::end).end}};
}

void Device::awaitDownloadsTo(std::span<const Move> moves) {
    for (std::size_t i = 0; i < moves.size() && !busy_.empty(); ++i)
        awaitDownloadsTo(hullOf(moves[i].host));
}

void Device::awaitDownloadsTo(ByteRange host) {
    std::vector<QueueNumber> writers;
    for (const auto& [queue, busy] : busy_)
        if (std::ranges::any_of(busy.downloads, [&](ByteRange bytes) { return bytes.overlaps(host); }))
            writers.push_back(queue);
    for (const QueueNumber queue : writers)
        awaitOnHost(queue);
}

void Device::useQueue(QueueNumber queue) {
    if (queue == queue_)
        return;
    if (queue != noQueue) {
        wait();
        busy_.try_emplace(queue);
    }
    queue_ = queue;
    queueChanged();
}

std::vector<QueueNumber> Device::busyAmong(QueueNumber queues) const {
    if (queues != allQueues)
        return busy_.contains(queues) ? std::vector{queues} : std::vector<QueueNumber>();
    const auto numbers = std::views::keys(busy_);
    return {numbers.begin(), numbers.end()};
}

void Device::await(QueueNumber awaited, QueueNumber waiting) {
    for (const QueueNumber queue : busyAmong(awaited)) {
        if (waiting == noQueue) {
            awaitOnHost(queue);
        } else if (queue != waiting) {
            busy_.try_emplace(waiting);
            order(queue, waiting);
        }
    }
}

void Device::awaitOnHost(QueueNumber queue) {
    waitFor(queue);
    if (auto released = spares_.extract(queue))
        spares_[noQueue].merge(released.mapped());
    if (BusyQueue& busy = busy_.at(queue); busy.shared || queue == queue_)
        busy.downloads.clear();
    else
        busy_.erase(queue);
}

bool Device::isIdle(QueueNumber queue) {
    bool idle = true;
    for (const QueueNumber each : busyAmong(queue))
        idle = hasEnded(each) && idle;
    if (idle)
        await(queue, noQueue);
    return idle;
}

void* Device::shareStream(QueueNumber queue) {
    if (queue == noQueue)
        return nullptr; // The default stream of CUDA.
    busy_[queue].shared = true;
    return streamOf(queue);
}

void Device::adoptStream(QueueNumber queue, void* stream) {
    if (queue == noQueue)
        return;
    await(queue, noQueue);
    busy_[queue].shared = true;
    setStream(queue, stream);
}

void Device::finish() {
    useQueue(noQueue);
    dropDownloads();
    // The program may have destroyed a stream of its own.
    std::erase_if(busy_, [](const auto& queue) { return queue.second.shared; });
    await(allQueues, noQueue);
    wait();
}

Index Device::freeBytes() {
    const Index available = unallocatedBytes(bytesInUse_ + spareBytes_) + spareBytes_;
    return memoryLimit_ ? std::min(available, *memoryLimit_ - bytesInUse_) : available;
}

Address Device::takeSpare(Index bytes) {
    for (const QueueNumber queue : {queue_, noQueue}) {
        std::multimap<Index, Address>& spares = spares_[queue];
        if (const auto spare = spares.find(bytes); spare != spares.end()) {
            spareBytes_ -= bytes;
            return spares.extract(spare).mapped();
        }
    }
    return 0;
}

Address Device::take(Index bytes) {
    bytes = rounded(bytes);
    Address address = 0;
    if (!memoryLimit_ || bytesInUse_ + bytes <= *memoryLimit_) {
        address = takeSpare(bytes);
        if (address == 0)
            address = allocate(bytes);
        if (address == 0) {
            releaseSpares();
            address = allocate(bytes);
        }
    }
    if (address == 0)
        throw OutOfDeviceMemory(
            fmt::format("out of memory on {}: {} more are needed, beside the {} that this process holds{}",
                        description(), spellBytes(bytes), spellBytes(bytesInUse_),
                        memoryLimit_ ? fmt::format(" (DVMH_DEVICE_MEMORY allows {})", spellBytes(*memoryLimit_)) : ""));
    bytesInUse_ += bytes;
    return address;
}

void Device::giveBack(Address address, Index bytes) {
    bytes = rounded(bytes);
    bytesInUse_ -= bytes;
    if (bytes > mostSpareBytes) {
        release(address, bytes);
        return;
    }
    if (spareBytes_ + bytes > mostSpareBytes)
        releaseSpares();
    spares_[queue_].emplace(bytes, address);
    spareBytes_ += bytes;
}

void Device::releaseSpares() {
    for (const auto& [queue, spares] : std::exchange(spares_, {}))
        for (const auto& [bytes, address] : spares)
            release(address, bytes);
    spareBytes_ = 0;
}

DeviceBuffer DeviceBuffer::holding(Device& device, const void* bytes, Index size) {
    DeviceBuffer buffer(device, size);
    device.upload(ByteRange{addressOf(bytes), addressOf(bytes) + size}, buffer.address() - addressOf(bytes));
    return buffer;
}

DeviceBuffer DeviceBuffer::viewOf(Device& device, ByteRange memory) {
    DeviceBuffer view;
    view.device_ = &device;
    view.address_ = memory.begin;
    view.size_ = memory.size();
    return view;
}

void DeviceBuffer::copyTo(void* bytes) const {
    device_->download(ByteRange{addressOf(bytes), addressOf(bytes) + size_}, address_ - addressOf(bytes));
}

std::string spellBytes(Index bytes) {
    constexpr std::array units = {"KiB", "MiB", "GiB", "TiB"};
    std::string text = fmt::format("{} bytes", bytes);
    auto amount = static_cast<double>(bytes);
    for (const char* unit : units) {
        amount /= 1024;
        if (amount >= 1)
            text = fmt::format("{:.4g} {}", amount, unit);
    }
    return text;
}

} // namespace dvm
