#include "core-runtime/devices/cuda/transfers.h"

#include "core-runtime/statistics/profile.h"

#include <cstring>
#include <deque>

namespace dvm::cuda {
namespace {

constexpr Index threadsPerBlock = 256;
constexpr Index bytesPerThread = Index{128} << 10;
/// What reaching a run costs, as so many bytes.
constexpr Index cacheLine = 64;
/// A kernel moves so few bytes over the bus sooner than the copy engine can take its turn between two kernels.
constexpr Index mostBytesOfKernel = Device::mostSmallBytes;

} // namespace

Transfers::Transfers(Queue& queue, int threads) : queue_(queue), threads_(threads) {
    const Driver& driver = queue.driver();
    void* ring = nullptr;
    queue.check(driver.allocatePinned(&ring, (slotBytes * slotCount) + Device::mostSmallBytes, 0),
                "allocating page-locked host memory");
    ring_ = static_cast<std::byte*>(ring);
    queue.check(driver.allocate(&staging_, slotBytes), "allocating GPU memory for copies");
    for (Handle& event : lastUse_)
        queue.check(driver.createEvent(&event, Driver::eventWithoutTiming), "creating a CUDA event");
    small_ = ring_ + (slotBytes * slotCount);
    queue.check(driver.createEvent(&smallArrived_, Driver::eventWithoutTiming), "creating a CUDA event");
}

Transfers::Chunk Transfers::nextChunk(const StridedBytes& host, Index first) {
    const Index size = std::min(slotBytes, host.size() - first);
    if (const int slot = slotFor(size); slot != slot_) {
        slot_ = slot;
        used_ = 0;
        queue_.check(queue_.driver().waitForEvent(lastUse_[slot_]), "copying");
    }
    const Chunk chunk{first, size, ring_ + (slot_ * slotBytes) + used_, slot_};
    used_ += (size + cacheLine - 1) / cacheLine * cacheLine;
    return chunk;
}

void Transfers::markInUse(const Chunk& chunk) {
    queue_.check(queue_.driver().recordEvent(lastUse_[chunk.slot], queue_.stream()), "copying");
}

void Transfers::exchange(const StridedBytes& host, const Chunk& chunk, bool pack) const {
    const Index effort = chunk.size + (chunk.size / host.run * cacheLine);
    const int parts = static_cast<int>(std::clamp<Index>(effort / bytesPerThread, 1, threads_));
    // The whole team or none: a team of another size would be built anew each time.
#pragma omp parallel for schedule(static) num_threads(threads_) if (parts > 1)
    for (int part = 0; part < parts; ++part) {
        const Index begin = chunk.size * part / parts;
        const Index end = chunk.size * (part + 1) / parts;
        exchangeBytes(host, chunk.first + begin, end - begin, chunk.pinned + begin, pack);
    }
}

void Transfers::moveOnDevice(const StridedBytes& host, Index shift, const Chunk& chunk, Address packed, bool pack) {
    StridedBytes copy = host;
    copy.begin += shift;
    int unit = unitOf({host, shift});
    Index first = chunk.first;
    Index size = chunk.size;
    int packing = pack ? 1 : 0;
    const Index blocks = ((size / unit) + threadsPerBlock - 1) / threadsPerBlock;
    queue_.run(queue_.service("moveStrided"), {{threadsPerBlock, 1, 1}, {blocks, 1, 1}},
               {&copy, &first, &size, &packed, &unit, &packing});
}

void Transfers::send(const Chunk& chunk, Address target) {
    queue_.check(queue_.driver().copyToDevice(target, chunk.pinned, chunk.size, queue_.stream()), "copying to the GPU");
    markInUse(chunk);
}

void Transfers::request(const Chunk& chunk, Address source) {
    queue_.check(queue_.driver().copyToHost(chunk.pinned, source, chunk.size, queue_.stream()), "copying from the GPU");
    markInUse(chunk);
}

void Transfers::await(const Chunk& chunk) {
    queue_.clock.awaitKernels();
    queue_.check(queue_.driver().waitForEvent(lastUse_[chunk.slot]), "copying from the GPU");
}

void Transfers::upload(std::span<const Move> moves) {
    if (moves.size() == 1)
        uploadOne(moves[0].host, moves[0].shift);
    else
        uploadInParcels(moves);
}

void Transfers::download(std::span<const Move> moves) {
    if (moves.size() == 1)
        downloadOne(moves[0].host, moves[0].shift);
    else
        downloadInParcels(moves);
    // The stream is idle by now. This clears the kernels before the copy of blame for any later failure.
    queue_.wait();
}

void Transfers::uploadOne(const StridedBytes& host, Index shift) {
    for (Index first = 0; first < host.size(); first += slotBytes) {
        const Chunk chunk = nextChunk(host, first);
        exchange(host, chunk, true);
        if (chunk.size <= mostBytesOfKernel) {
            moveOnDevice(host, shift, chunk, addressOf(chunk.pinned), false);
            markInUse(chunk);
        } else if (host.contiguous()) {
            send(chunk, host.begin + shift + first);
        } else {
            send(chunk, staging_);
            moveOnDevice(host, shift, chunk, staging_, false);
        }
    }
}

void Transfers::downloadOne(const StridedBytes& host, Index shift) {
    std::deque<Chunk> travelling;
    const auto receive = [&] {
        await(travelling.front());
        exchange(host, travelling.front(), false);
        travelling.pop_front();
    };
    for (Index first = 0; first < host.size(); first += slotBytes) {
        if (travelling.size() == slotCount - 1)
            receive();
        const Chunk chunk = travelling.emplace_back(nextChunk(host, first));
        if (!host.contiguous())
            moveOnDevice(host, shift, chunk, staging_, true);
        request(chunk, host.contiguous() ? host.begin + shift + first : staging_);
    }
    while (!travelling.empty())
        receive();
}

Transfers::Chunk Transfers::place(const Parcel& parcel) {
    Chunk chunk = nextChunk({0, parcel.size()}, 0);
    chunk.size = parcel.dataBytes;
    std::memcpy(chunk.pinned + chunk.size, parcel.segments.data(), parcel.size() - chunk.size);
    return chunk;
}

void Transfers::exchange(const Parcel& parcel, const Chunk& chunk, bool pack) const {
#pragma omp parallel for schedule(static) num_threads(threads_) if (parcel.size() >= 2 * bytesPerThread)
    for (const Parcel::Segment& segment : parcel.segments)
        exchangeBytes(segment.move.host, segment.first, segment.size, chunk.pinned + segment.offset, pack);
}

void Transfers::moveOnDevice(const Parcel& parcel, const Chunk& chunk, bool pack) {
    Address table = addressOf(chunk.pinned + chunk.size);
    int packing = pack ? 1 : 0;
    queue_.run(queue_.service("moveSegments"), {{threadsPerBlock, 1, 1}, {std::ssize(parcel.segments), 1, 1}},
               {&table, &staging_, &packing});
}

void Transfers::uploadInParcels(std::span<const Move> moves) {
    ParcelCutter cutter(moves, slotBytes);
    while (const std::optional<Parcel> parcel = cutter.next()) {
        const Chunk chunk = place(*parcel);
        exchange(*parcel, chunk, true);
        send(chunk, staging_);
        moveOnDevice(*parcel, chunk, false);
        markInUse(chunk); // The kernel reads the table.
    }
}

void Transfers::downloadInParcels(std::span<const Move> moves) {
    std::deque<std::pair<Parcel, Chunk>> travelling;
    const auto receive = [&] {
        const auto& [parcel, chunk] = travelling.front();
        await(chunk);
        exchange(parcel, chunk, false);
        travelling.pop_front();
    };
    ParcelCutter cutter(moves, slotBytes);
    while (std::optional<Parcel> parcel = cutter.next()) {
        if (travelling.size() == slotCount - 1)
            receive();
        const Chunk chunk = place(*parcel);
        moveOnDevice(*parcel, chunk, true);
        request(chunk, staging_);
        travelling.emplace_back(std::move(*parcel), chunk);
    }
    while (!travelling.empty())
        receive();
}

void Transfers::startSmallDownload(ByteRange onDevice) {
    moveOnDevice({onDevice.begin, onDevice.size()}, 0, {0, onDevice.size()}, addressOf(small_), true);
    queue_.check(queue_.driver().recordEvent(smallArrived_, queue_.stream()), "copying from the GPU");
}

const std::byte* Transfers::finishSmallDownload() {
    const Timed timed(Activity::KernelWait);
    queue_.check(queue_.driver().waitForEvent(smallArrived_), "copying from the GPU");
    return small_;
}

Transfers::Chunk Transfers::startAdopting(ByteRange host, Index shift, Closeness closeness) {
    Chunk chunk = nextChunk({host.begin, host.size() + blockCount(host)}, 0);
    chunk.size = host.size();
    exchange({host.begin, host.size()}, chunk, true);
    send(chunk, staging_);
    Address copy = host.begin + shift;
    Index blockSize = blockBytes;
    queue_.run(queue_.service("adopt"), {{threadsPerBlock, 1, 1}, {blockCount(host), 1, 1}},
               {&staging_, &copy, &chunk.size, &blockSize, &closeness.bytes, &closeness.absolute, &closeness.relative,
                static_cast<void*>(&chunk.pinned)});
    markInUse(chunk);
    return chunk;
}

void Transfers::adopt(std::span<const ByteRange> host, Index shift, Closeness closeness, const Examiner& examine) {
    constexpr Index longestPiece = slotBytes - blockBytes; // The rest is for the flags.
    std::deque<std::pair<ByteRange, Chunk>> travelling;
    const auto receive = [&] {
        const auto [piece, chunk] = travelling.front();
        travelling.pop_front();
        queue_.check(queue_.driver().waitForEvent(lastUse_[chunk.slot]), "comparing on the GPU");
        const auto* flags = reinterpret_cast<const char*>(chunk.pinned + chunk.size);
        for (const ByteRange blocks : flaggedBlocks(piece, {flags, flags + blockCount(piece)}))
            examine(blocks, addressOf(chunk.pinned) - piece.begin);
    };
    for (const ByteRange range : host)
        for (Address first = range.begin; first < range.end; first += longestPiece) {
            const ByteRange piece = range & ByteRange{first, first + longestPiece};
            const int slot = slotFor(piece.size() + blockCount(piece));
            while (slot != slot_ && !travelling.empty() && travelling.front().second.slot == slot)
                receive();
            travelling.emplace_back(piece, startAdopting(piece, shift, closeness));
        }
    queue_.clock.awaitKernels();
    while (!travelling.empty())
        receive();
    queue_.wait();
}

} // namespace dvm::cuda
