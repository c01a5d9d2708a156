#pragma once

#include "core-runtime/devices/cuda/packets.h"
#include "core-runtime/devices/cuda/queue.h"

#include <deque>

namespace dvm::cuda {

/// Copies through a ring of pinned buffers, which the CPU's threads fill or drain while the GPU works on another.
/// That reaches the speed of the bus without locking the program's pages, and a strided face travels packed.
/// Several moves share packets, as each copy or kernel costs microseconds, and far more on a GPU that processes share.
class StagedCopier {
public:
    StagedCopier(Queue& queue, int threads);

    void upload(std::span<const Move> moves);
    void download(std::span<const Move> moves);
    /// Starts a download, whose bytes wait in the ring until `deliverArrived` finds them there or their slot is needed.
    void downloadLater(std::span<const Move> moves);
    void deliverArrived();
    void dropDownloads() { late_.clear(); }
    /// The device has one buffer for packed bytes, which only one stream may use. In other streams, kernels reach into
    /// the ring instead.
    void allowStaging(bool allowed) { mayStage_ = allowed; }
    void startSmallDownload(ByteRange onDevice);
    const std::byte* finishSmallDownload();
    void compareAndOverwrite(std::span<const ByteRange> host, Index shift, QuickTolerance quick,
                             const DifferenceVisitor& examine);

private:
    static constexpr Index slotBytes = Index{16} << 20;
    static constexpr int slotCount = 4;

    /// Some of the bytes of a copy, numbered as if they were packed, and where they wait.
    struct Staged {
        Index first;
        Index size;
        std::byte* pinned;
        int slot;
    };

    /// A part of a download that the host has not waited for.
    struct LateDownload {
        int slot;
        Handle arrived;
        std::function<void()> unpack;
    };

    /// The slot that so many bytes would go to next.
    [[nodiscard]] int slotFor(Index size) const { return used_ + size > slotBytes ? (slot_ + 1) % slotCount : slot_; }
    Staged stageNext(const StridedBytes& host, Index first);
    [[nodiscard]] Handle createEvent() const;
    void markInUse(int slot, Handle stream);
    void markInUse(const Staged& staged) { markInUse(staged.slot, queue_.stream()); }
    /// Waits until nothing uses the slot.
    void reclaim(int slot);
    /// Where a kernel finds or leaves the staged bytes.
    [[nodiscard]] Address packedPlaceOf(const Staged& staged) const {
        return mayStage_ ? staging_ : addressOf(staged.pinned);
    }
    /// Copy the staged bytes to that place, or from it.
    void sendPacked(const Staged& staged);
    void requestPacked(const Staged& staged);
    void packOrUnpackOnHost(const StridedBytes& host, const Staged& staged, bool pack) const;
    /// `packed` is where the device finds or leaves the staged bytes.
    void packOrUnpackOnDevice(const StridedBytes& host, Index shift, const Staged& staged, Address packed, bool pack);
    /// Sends the staged bytes to `target` in the device's memory.
    void send(const Staged& staged, Address target);
    /// Asks for the staged bytes from `source` in the device's memory.
    void request(const Staged& staged, Address source);
    void await(const Staged& staged);
    void uploadOne(const StridedBytes& host, Index shift);
    Staged requestPart(const StridedBytes& host, Index shift, Index first);
    void downloadOne(const StridedBytes& host, Index shift);

    /// Makes room for the packet's data, and puts its table after that.
    Staged place(const Packet& packet);
    void packOrUnpackOnHost(const Packet& packet, const Staged& staged, bool pack) const;
    void packOrUnpackOnDevice(const Packet& packet, const Staged& staged, bool pack);
    void uploadInPackets(std::span<const Move> moves);
    Staged requestPacket(const Packet& packet);
    void downloadInPackets(std::span<const Move> moves);

    void deliverLater(const Staged& staged, std::function<void()> unpack);
    void deliver(const LateDownload& download);

    /// When this has run, the staged bytes hold the device's old values of the chunks that were not close, followed by
    /// a flag for each chunk.
    Staged startComparing(ByteRange host, Index shift, QuickTolerance quick);

    Queue& queue_;
    int threads_;
    std::byte* ring_ = nullptr;
    Address staging_ = 0;
    bool mayStage_ = true;
    /// For each slot, the event that follows its last use in each stream.
    std::array<std::map<Handle, Handle>, slotCount> lastUse_;
    std::deque<LateDownload> late_;
    std::vector<Handle> spareEvents_;
    std::byte* small_ = nullptr;
    Handle smallArrived_ = nullptr;
    int slot_ = 0;
    /// Work in no queue has used the current slot after its last event. An event for each small upload would delay the
    /// kernel that follows, so one is recorded when the slot is left.
    bool lacksEvent_ = false;
    Index used_ = 0; ///< Bytes of the current slot. Small copies share a slot, so that none waits for another.
};

} // namespace dvm::cuda
