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
        const Index end = chunk.size * (part + 1) / parts;
        for (Index at = chunk.size * part / parts; at < end;) {
            const Index within = (chunk.first + at) % host.run;
            const Index size = std::min(host.run - within, end - at);
            std::byte* place = bytesAt(host.begin + host.offsetOfRun((chunk.first + at) / host.run) + within);
            std::memcpy(pack ? chunk.pinned + at : place, pack ? place : chunk.pinned + at, size);
            at += size;
        }
    }
}

void Transfers::moveOnDevice(const StridedBytes& host, Index shift, const Chunk& chunk, Address packed, bool pack) {
    StridedBytes copy = host;
    copy.begin += shift;
    const Index bits = copy.begin | copy.run | copy.rowPitch | copy.planePitch;
    int unit = 8;
    if (bits % 8 != 0)
        unit = bits % 4 == 0 ? 4 : 1;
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

void Transfers::upload(const StridedBytes& host, Index shift) {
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

void Transfers::download(const StridedBytes& host, Index shift) {
    std::deque<Chunk> travelling;
    const auto receive = [&] {
        queue_.clock.awaitKernels();
        queue_.check(queue_.driver().waitForEvent(lastUse_[travelling.front().slot]), "copying from the GPU");
        exchange(host, travelling.front(), false);
        travelling.pop_front();
    };
    for (Index first = 0; first < host.size(); first += slotBytes) {
        if (travelling.size() == slotCount - 1)
            receive();
        const Chunk chunk = travelling.emplace_back(nextChunk(host, first));
        if (!host.contiguous())
            moveOnDevice(host, shift, chunk, staging_, true);
        const Address source = host.contiguous() ? host.begin + shift + first : staging_;
        queue_.check(queue_.driver().copyToHost(chunk.pinned, source, chunk.size, queue_.stream()),
                     "copying from the GPU");
        markInUse(chunk);
    }
    while (!travelling.empty())
        receive();
    // The stream is idle by now. This clears the kernels before the copy of blame for any later failure.
    queue_.wait();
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
