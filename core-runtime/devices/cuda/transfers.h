#pragma once

#include "core-runtime/devices/cuda/queue.h"
#include "core-runtime/devices/device.h"

namespace dvm::cuda {

/// Copies through a ring of pinned buffers, which the CPU's threads fill or drain while the GPU works on another.
/// That reaches the speed of the bus without locking the program's pages, and a strided face travels packed.
class Transfers {
public:
    Transfers(Queue& queue, int threads);

    void upload(const StridedBytes& host, Index shift);
    void download(const StridedBytes& host, Index shift);
    void startSmallDownload(ByteRange onDevice);
    const std::byte* finishSmallDownload();
    /// `differs` is device memory, a byte for each block.
    void adoptClose(ByteRange host, Index shift, Closeness closeness, Address differs);

private:
    static constexpr Index slotBytes = Index{16} << 20;
    static constexpr int slotCount = 4;

    /// Some of the bytes of a copy, numbered as if they were packed, and where they wait.
    struct Chunk {
        Index first;
        Index size;
        std::byte* pinned;
        int slot;
    };

    Chunk nextChunk(const StridedBytes& host, Index first);
    void markInUse(const Chunk& chunk);
    void exchange(const StridedBytes& host, const Chunk& chunk, bool pack) const;
    void moveOnDevice(const StridedBytes& host, Index shift, const Chunk& chunk, bool pack);
    /// Sends the chunk to `target` in the device's memory.
    void send(const StridedBytes& host, const Chunk& chunk, Address target);

    Queue& queue_;
    int threads_;
    std::byte* ring_ = nullptr;
    Address staging_ = 0;
    std::array<Handle, slotCount> lastUse_{};
    std::byte* small_ = nullptr;
    Handle smallArrived_ = nullptr;
    int slot_ = 0;
    Index used_ = 0; ///< Of the current slot: small copies share one, so that they need not wait for each other.
};

} // namespace dvm::cuda
