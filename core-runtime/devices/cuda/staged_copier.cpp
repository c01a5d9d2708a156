#include "core-runtime/devices/cuda/staged_copier.h"

#include "core-runtime/timing/profile.h"

#include <algorithm>
#include <cstring>

namespace dvm::cuda {
namespace {

constexpr Index threadsPerBlock = 256;
constexpr Index bytesPerThread = Index{128} << 10;
/// Starting a new run of bytes costs as much as copying this many.
constexpr Index cacheLine = 64;
/// Up to this size, a kernel moves the bytes over the bus sooner than the copy engine could between two kernels.
constexpr Index mostBytesOfKernel = Device::mostSmallBytes;

} // namespace

StagedCopier::StagedCopier(Queue& queue, int threads) : queue_(queue), threads_(threads) {
    const Driver& driver = queue.driver();
    void* ring = nullptr;
    queue.check(driver.allocatePinned(&ring, (slotBytes * slotCount) + Device::mostSmallBytes, 0),
                "allocating page-locked host memory");
    ring_ = static_cast<std::byte*>(ring);
    queue.check(driver.allocate(&staging_, slotBytes), "allocating GPU memory for copies");
    small_ = ring_ + (slotBytes * slotCount);
    smallArrived_ = createEvent();
}

Handle StagedCopier::createEvent() const {
    Handle event = nullptr;
    queue_.check(queue_.driver().createEvent(&event, Driver::eventWithoutTiming), "creating a CUDA event");
    return event;
}

void StagedCopier::reclaim(int slot) {
    // Slots are used in turn, so the downloads in this one are the oldest.
    for (; !late_.empty() && late_.front().slot == slot; late_.pop_front())
        deliver(late_.front());
    for (const auto& [stream, event] : lastUse_[slot])
        queue_.check(queue_.driver().waitForEvent(event), "copying");
}

StagedCopier::Staged StagedCopier::stageNext(const StridedBytes& host, Index first) {
    const Index size = std::min(slotBytes, host.size() - first);
    if (const int slot = slotFor(size); slot != slot_) {
        if (std::exchange(lacksEvent_, false))
            markInUse(slot_, queue_.streams.of(noQueue));
        slot_ = slot;
        used_ = 0;
        reclaim(slot);
    }
    const Staged staged{first, size, ring_ + (slot_ * slotBytes) + used_, slot_};
    used_ += (size + cacheLine - 1) / cacheLine * cacheLine;
    return staged;
}

void StagedCopier::markInUse(int slot, Handle stream) {
    Handle& event = lastUse_[slot][stream];
    if (event == nullptr)
        event = createEvent();
    queue_.check(queue_.driver().recordEvent(event, stream), "copying");
}

void StagedCopier::packOrUnpackOnHost(const StridedBytes& host, const Staged& staged, bool pack) const {
    const Index effort = staged.size + (staged.size / host.run * cacheLine);
    const int parts = static_cast<int>(std::clamp<Index>(effort / bytesPerThread, 1, threads_));
    // Use all threads or one, since OpenMP would create a team of another size anew each time.
#pragma omp parallel for schedule(static) num_threads(threads_) if (parts > 1)
    for (int part = 0; part < parts; ++part) {
        const Index begin = staged.size * part / parts;
        const Index end = staged.size * (part + 1) / parts;
        packOrUnpack(host, staged.first + begin, end - begin, staged.pinned + begin, pack);
    }
}

void StagedCopier::packOrUnpackOnDevice(const StridedBytes& host, Index shift, const Staged& staged, Address packed,
                                        bool pack) {
    StridedBytes copy = host;
    copy.begin += shift;
    int unit = unitOf({host, shift});
    Index first = staged.first;
    Index size = staged.size;
    int packing = pack ? 1 : 0;
    const Index blocks = ((size / unit) + threadsPerBlock - 1) / threadsPerBlock;
    queue_.run(queue_.service("moveStrided"), {{threadsPerBlock, 1, 1}, {blocks, 1, 1}},
               {&copy, &first, &size, &packed, &unit, &packing});
}

void StagedCopier::send(const Staged& staged, Address target) {
    queue_.check(queue_.driver().copyToDevice(target, staged.pinned, staged.size, queue_.stream()),
                 "copying to the GPU");
    markInUse(staged);
}

void StagedCopier::request(const Staged& staged, Address source) {
    queue_.check(queue_.driver().copyToHost(staged.pinned, source, staged.size, queue_.stream()),
                 "copying from the GPU");
    markInUse(staged);
}

void StagedCopier::sendPacked(const Staged& staged) {
    if (mayStage_)
        send(staged, staging_);
}

void StagedCopier::requestPacked(const Staged& staged) {
    if (mayStage_)
        request(staged, staging_);
    else
        markInUse(staged);
}

void StagedCopier::await(const Staged& staged) {
    queue_.clock.awaitKernels(queue_.stream());
    queue_.check(queue_.driver().waitForEvent(lastUse_[staged.slot].at(queue_.stream())), "copying from the GPU");
}

void StagedCopier::upload(std::span<const Move> moves) {
    if (moves.size() == 1)
        uploadOne(moves[0].host, moves[0].shift);
    else
        uploadInPackets(moves);
}

void StagedCopier::download(std::span<const Move> moves) {
    if (moves.size() == 1)
        downloadOne(moves[0].host, moves[0].shift);
    else
        downloadInPackets(moves);
    // The stream is idle by now. Waiting records that earlier kernels succeeded, so no later failure is blamed on them.
    queue_.wait(queue_.stream());
}

void StagedCopier::uploadOne(const StridedBytes& host, Index shift) {
    for (Index first = 0; first < host.size(); first += slotBytes) {
        const Staged staged = stageNext(host, first);
        packOrUnpackOnHost(host, staged, true);
        if (staged.size <= mostBytesOfKernel || (!host.contiguous() && !mayStage_)) {
            packOrUnpackOnDevice(host, shift, staged, addressOf(staged.pinned), false);
            if (mayStage_)
                lacksEvent_ = true;
            else
                markInUse(staged);
        } else if (host.contiguous()) {
            send(staged, host.begin + shift + first);
        } else {
            send(staged, staging_);
            packOrUnpackOnDevice(host, shift, staged, staging_, false);
        }
    }
}

StagedCopier::Staged StagedCopier::requestPart(const StridedBytes& host, Index shift, Index first) {
    const Staged staged = stageNext(host, first);
    if (host.contiguous()) {
        request(staged, host.begin + shift + first);
    } else {
        packOrUnpackOnDevice(host, shift, staged, packedPlaceOf(staged), true);
        requestPacked(staged);
    }
    return staged;
}

void StagedCopier::downloadOne(const StridedBytes& host, Index shift) {
    std::deque<Staged> inFlight;
    const auto receive = [&] {
        await(inFlight.front());
        packOrUnpackOnHost(host, inFlight.front(), false);
        inFlight.pop_front();
    };
    for (Index first = 0; first < host.size(); first += slotBytes) {
        if (inFlight.size() == slotCount - 1)
            receive();
        inFlight.push_back(requestPart(host, shift, first));
    }
    while (!inFlight.empty())
        receive();
}

StagedCopier::Staged StagedCopier::place(const Packet& packet) {
    Staged staged = stageNext({0, packet.size()}, 0);
    staged.size = packet.dataBytes;
    std::memcpy(staged.pinned + staged.size, packet.segments.data(), packet.size() - staged.size);
    return staged;
}

void StagedCopier::packOrUnpackOnHost(const Packet& packet, const Staged& staged, bool pack) const {
#pragma omp parallel for schedule(static) num_threads(threads_) if (packet.size() >= 2 * bytesPerThread)
    for (const Packet::Segment& segment : packet.segments)
        packOrUnpack(segment.move.host, segment.first, segment.size, staged.pinned + segment.offset, pack);
}

void StagedCopier::packOrUnpackOnDevice(const Packet& packet, const Staged& staged, bool pack) {
    Address table = addressOf(staged.pinned + staged.size);
    Address packed = packedPlaceOf(staged);
    int packing = pack ? 1 : 0;
    queue_.run(queue_.service("moveSegments"), {{threadsPerBlock, 1, 1}, {std::ssize(packet.segments), 1, 1}},
               {&table, &packed, &packing});
}

void StagedCopier::uploadInPackets(std::span<const Move> moves) {
    PacketBuilder builder(moves, slotBytes);
    while (const std::optional<Packet> packet = builder.next()) {
        const Staged staged = place(*packet);
        packOrUnpackOnHost(*packet, staged, true);
        sendPacked(staged);
        packOrUnpackOnDevice(*packet, staged, false);
        markInUse(staged); // The kernel reads the table.
    }
}

StagedCopier::Staged StagedCopier::requestPacket(const Packet& packet) {
    const Staged staged = place(packet);
    packOrUnpackOnDevice(packet, staged, true);
    requestPacked(staged);
    return staged;
}

void StagedCopier::downloadInPackets(std::span<const Move> moves) {
    std::deque<std::pair<Packet, Staged>> inFlight;
    const auto receive = [&] {
        const auto& [packet, staged] = inFlight.front();
        await(staged);
        packOrUnpackOnHost(packet, staged, false);
        inFlight.pop_front();
    };
    PacketBuilder builder(moves, slotBytes);
    while (std::optional<Packet> packet = builder.next()) {
        if (inFlight.size() == slotCount - 1)
            receive();
        const Staged staged = requestPacket(*packet);
        inFlight.emplace_back(std::move(*packet), staged);
    }
    while (!inFlight.empty())
        receive();
}

void StagedCopier::downloadLater(std::span<const Move> moves) {
    if (moves.size() == 1) {
        const StridedBytes host = moves[0].host;
        for (Index first = 0; first < host.size(); first += slotBytes) {
            const Staged staged = requestPart(host, moves[0].shift, first);
            deliverLater(staged, [this, host, staged] { packOrUnpackOnHost(host, staged, false); });
        }
        return;
    }
    PacketBuilder builder(moves, slotBytes);
    while (std::optional<Packet> packet = builder.next()) {
        const Staged staged = requestPacket(*packet);
        deliverLater(staged,
                     [this, packet = std::move(*packet), staged] { packOrUnpackOnHost(packet, staged, false); });
    }
}

void StagedCopier::deliverLater(const Staged& staged, std::function<void()> unpack) {
    if (spareEvents_.empty())
        spareEvents_.push_back(createEvent());
    late_.push_back({staged.slot, spareEvents_.back(), std::move(unpack)});
    spareEvents_.pop_back();
    queue_.check(queue_.driver().recordEvent(late_.back().arrived, queue_.stream()), "copying from the GPU");
}

void StagedCopier::deliver(const LateDownload& download) {
    queue_.check(queue_.driver().waitForEvent(download.arrived), "copying from the GPU");
    download.unpack();
    spareEvents_.push_back(download.arrived);
}

void StagedCopier::deliverArrived() {
    // Asking about the latest first ensures that a download which has arrived is seen with all that it had to follow.
    std::vector<char> arrived(late_.size());
    for (std::size_t i = late_.size(); i-- > 0;)
        arrived[i] = queue_.driver().queryEvent(late_[i].arrived) == notReady ? 0 : 1;
    std::deque<LateDownload> all = std::exchange(late_, {});
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (arrived[i] != 0)
            deliver(all[i]);
        else
            late_.push_back(std::move(all[i]));
    }
}

void StagedCopier::startSmallDownload(ByteRange onDevice) {
    packOrUnpackOnDevice({onDevice.begin, onDevice.size()}, 0, {0, onDevice.size()}, addressOf(small_), true);
    queue_.check(queue_.driver().recordEvent(smallArrived_, queue_.stream()), "copying from the GPU");
}

const std::byte* StagedCopier::finishSmallDownload() {
    const Timed timed(Activity::KernelWait);
    queue_.check(queue_.driver().waitForEvent(smallArrived_), "copying from the GPU");
    return small_;
}

StagedCopier::Staged StagedCopier::startComparing(ByteRange host, Index shift, QuickTolerance quick) {
    Staged staged = stageNext({host.begin, host.size() + chunkCount(host)}, 0);
    staged.size = host.size();
    packOrUnpackOnHost({host.begin, host.size()}, staged, true);
    send(staged, staging_);
    Address copy = host.begin + shift;
    Index chunkSize = chunkBytes;
    queue_.run(queue_.service("compareAndOverwrite"), {{threadsPerBlock, 1, 1}, {chunkCount(host), 1, 1}},
               {&staging_, &copy, &staged.size, &chunkSize, &quick.bytes, &quick.absolute, &quick.relative,
                static_cast<void*>(&staged.pinned)});
    markInUse(staged);
    return staged;
}

void StagedCopier::compareAndOverwrite(std::span<const ByteRange> host, Index shift, QuickTolerance quick,
                                       const DifferenceVisitor& examine) {
    constexpr Index longestPiece = slotBytes - chunkBytes; // The rest is for the flags.
    std::deque<std::pair<ByteRange, Staged>> inFlight;
    const auto receive = [&] {
        const auto [piece, staged] = inFlight.front();
        inFlight.pop_front();
        queue_.check(queue_.driver().waitForEvent(lastUse_[staged.slot].at(queue_.stream())), "comparing on the GPU");
        const auto* flags = reinterpret_cast<const char*>(staged.pinned + staged.size);
        for (const ByteRange chunks : flaggedChunks(piece, {flags, flags + chunkCount(piece)}))
            examine(chunks, addressOf(staged.pinned) - piece.begin);
    };
    for (const ByteRange range : host)
        for (Address first = range.begin; first < range.end; first += longestPiece) {
            const ByteRange piece = range & ByteRange{first, first + longestPiece};
            const int slot = slotFor(piece.size() + chunkCount(piece));
            while (slot != slot_ && !inFlight.empty() && inFlight.front().second.slot == slot)
                receive();
            inFlight.emplace_back(piece, startComparing(piece, shift, quick));
        }
    queue_.clock.awaitKernels(queue_.stream());
    while (!inFlight.empty())
        receive();
    queue_.wait(queue_.stream());
}

} // namespace dvm::cuda
