#pragma once

#include "core-runtime/devices/chunks.h"
#include "core-runtime/include/dvmh_host.h"
#include "core-runtime/include/dvmh_unit.h"

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace dvm {

struct LinkedRegion;

/// One launch of a step's kernel.
struct KernelCall {
    /// The thread blocks that run a loop with dependences (dvmh_kernel_tiling.h).
    struct Wavefront {
        Index tickets = 0; ///< Zero for any other step.
        int threads = 0;
        int sharedBytes = 0;
        bool sliced = false; ///< The loop reduces arrays.
    };

    /// The thread blocks that accumulate arrays in bins (dvmh_kernel_bins.h).
    struct Bins {
        Index blocks = 0; ///< Zero for any other launch.
        Index threads = 0;
        int sharedBytes = 0;
        bool leaveResults = false; ///< They leave all results in the records, so no finishing kernel need follow.
    };

    /// The words that give the loops' steps and the arrays' shapes, each with its number. They seldom change.
    using Shape = std::vector<std::pair<std::size_t, dvmh::Word>>;

    const LinkedRegion* region = nullptr;
    const dvmh::Step* step = nullptr;
    /// `workers` is set only if the step reduces arrays or has a wavefront; otherwise the device chooses.
    dvmh::Launch launch{};
    std::vector<dvmh::Word> words;
    std::vector<Index> counts;        ///< The iteration count of each axis, in the step's `order`; none is zero.
    std::array<Index, 3> blockHint{}; ///< The thread block that the program asks for, or zeros.
    Index lead = 0;                   ///< The elements between a cache line's start and the first that a row writes.
    Wavefront wavefront{};
    Shape shape;
    Bins bins{};
    Index laneIterations = 0; ///< The usual length of the step's loops for lanes, if it has been counted.

    [[nodiscard]] Index iterations() const;
    /// The step's needs in this launch, which may do without optional lanes.
    [[nodiscard]] dvmh::Needs needs() const;
    /// The head and the words, as a kernel takes them.
    [[nodiscard]] std::vector<dvmh::Word> packed(const dvmh::Launch& head) const;
};

/// Host bytes, and the distance from them to their place in the device's memory.
struct Move {
    StridedBytes host;
    Index shift = 0;
};

/// Packs or unpacks `size` of the host's bytes, from the `first` on. Bytes are numbered as if they were packed.
void packOrUnpack(const StridedBytes& host, Index first, Index size, std::byte* packed, bool pack);

/// How close the device's value of a real must be to the host's. With `bytes` zero, they must be identical.
struct QuickTolerance {
    int bytes = 0;
    double absolute = 0;
    double relative = 0;
};

/// Receives host bytes, and the distance from them to the device's values. It must not use the device.
using DifferenceVisitor = std::function<void(ByteRange bytes, Index offset)>;

/// A queue of asynchronous work, by the program's number for it.
using QueueNumber = Index;
/// Stands for work that the program has not put in a queue. Work in a queue comes after all such work so far.
constexpr QueueNumber noQueue = -2;
constexpr QueueNumber allQueues = DVMH_UNKNOWN;

/// What a program may ask about a device.
struct DeviceProperties {
    std::string name;
    std::string vendor;
    std::string driver;
    Index memoryBytes = 0;
};

/// Something that runs kernels in memory of its own. Operations go to the current queue, and take effect in the order
/// in which that queue got them; all throw Fault. Copies name host addresses, and the distance from there to the
/// device's memory.
class Device {
public:
    static constexpr std::size_t mostSmallBytes = 4096;

    explicit Device(std::optional<Index> memoryLimit) : memoryLimit_(memoryLimit) {}
    virtual ~Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] virtual bool isGpu() const = 0;
    [[nodiscard]] virtual std::string description() const = 0;

    /// No two of the moves overlap. The host's bytes may change as soon as this returns.
    void upload(std::span<const Move> moves);
    /// Waits for the current queue.
    void download(std::span<const Move> moves);
    /// The host's bytes may not change until the host waits for the current queue. With no queue it is `download`.
    void downloadLater(std::span<const Move> moves);
    /// Waits for the queues whose downloads may still change these bytes of the host. Copies do that themselves.
    void awaitDownloadsTo(ByteRange host);
    virtual void fillWithZeros(ByteRange onDevice) = 0;
    /// The two ranges may not overlap.
    virtual void copyWithin(ByteRange source, Address target) = 0;
    /// Downloads at most `mostSmallBytes`, one download at a time. Finishing it does not wait for later operations.
    virtual void startSmallDownload(ByteRange onDevice) = 0;
    virtual const std::byte* finishSmallDownload() = 0;
    /// May return before the kernel ends; a later operation then reports its failure.
    virtual void launch(const KernelCall& call) = 0;
    /// Waits for the work that is in no queue.
    virtual void wait() = 0;
    /// The hash of each chunk of the device's copy of `host`.
    virtual std::vector<std::uint64_t> hashCopy(ByteRange host, Index shift) = 0;
    /// Overwrites the device's copies of the ranges, which ascend, with the host's values. `examine` is shown the old
    /// values of each chunk in which some value was not close.
    virtual void compareAndOverwrite(std::span<const ByteRange> host, Index shift, QuickTolerance quick,
                                     const DifferenceVisitor& examine) = 0;

    [[nodiscard]] QueueNumber queue() const { return queue_; }
    void useQueue(QueueNumber queue);
    /// The later work of `waiting` follows all that `awaited` has now, which may be `allQueues`. If `waiting` is
    /// `noQueue`, the host waits.
    void await(QueueNumber awaited, QueueNumber waiting);
    /// Whether the work of the queue, or of `allQueues`, has ended. If so, that counts as a wait by the host.
    bool isIdle(QueueNumber queue);
    /// The queue's CUDA stream, to which the program may add work of its own; null if the device has none.
    void* shareStream(QueueNumber queue);
    /// The queue's later work goes to the program's own CUDA stream. Only a GPU heeds it.
    void adoptStream(QueueNumber queue, void* stream);
    /// Waits for all work as the program ends. Downloads that it never waited for are dropped.
    void finish();

    [[nodiscard]] Index freeBytes();
    [[nodiscard]] Index bytesInUse() const { return bytesInUse_; }

    void upload(ByteRange host, Index shift) { upload(std::array{Move{{host.begin, host.size()}, shift}}); }
    void download(ByteRange host, Index shift) { download(std::array{Move{{host.begin, host.size()}, shift}}); }

protected:
    /// Returns zero if there is no room.
    virtual Address allocate(Index bytes) = 0;
    /// Waits for any work that may still use the memory.
    virtual void release(Address address, Index bytes) = 0;
    /// Each device's destructor must call this.
    void releaseSpares();

    /// The memory that the device has not given to anyone, if this process has `taken` bytes of it.
    virtual Index unallocatedBytes(Index taken) = 0;

    virtual void copyIn(std::span<const Move> moves) = 0;
    virtual void copyOut(std::span<const Move> moves) = 0;
    /// `queue()` has changed, perhaps to `noQueue`.
    virtual void queueChanged() = 0;

    // None of these is called for `noQueue` or `allQueues`.
    virtual void copyOutLater(std::span<const Move> moves) = 0;
    virtual void order(QueueNumber awaited, QueueNumber waiting) = 0;
    virtual bool hasEnded(QueueNumber queue) = 0;
    virtual void waitFor(QueueNumber queue) = 0;
    virtual void* streamOf(QueueNumber queue) = 0;
    virtual void setStream(QueueNumber queue, void* stream) = 0;
    virtual void dropDownloads() = 0;

private:
    /// A queue that may have had work since the host last waited for it.
    struct BusyQueue {
        std::vector<ByteRange> downloads; ///< They cover the host's bytes that it may still change.
        bool shared = false;              ///< The program has its stream, so it may have work at any time.
    };

    [[nodiscard]] std::vector<QueueNumber> busyAmong(QueueNumber queues) const;
    void awaitOnHost(QueueNumber queue);
    void awaitDownloadsTo(std::span<const Move> moves);

    friend class DeviceBuffer;
    Address take(Index bytes);
    Address takeSpare(Index bytes);
    void giveBack(Address address, Index bytes);

    std::optional<Index> memoryLimit_;
    QueueNumber queue_ = noQueue;
    std::map<QueueNumber, BusyQueue> busy_;
    Index bytesInUse_ = 0;
    /// Released buffers, by size, kept for reuse: automatic arrays and scalars need the same sizes in every execution.
    /// A queue's work may still use what was released in it, so only that queue may take it until the host has waited.
    std::map<QueueNumber, std::multimap<Index, Address>> spares_;
    Index spareBytes_ = 0;
};

/// Thrown by DeviceBuffer, for the caller to say what did not fit.
struct OutOfDeviceMemory : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Owns device memory, whose first contents are garbage.
class DeviceBuffer {
public:
    DeviceBuffer() = default;
    DeviceBuffer(Device& device, Index bytes)
        : device_(&device), address_(device.take(bytes)), size_(bytes), owns_(true) {}
    DeviceBuffer(DeviceBuffer&& other) noexcept { swap(other); }
    DeviceBuffer& operator=(DeviceBuffer&& other) noexcept {
        swap(other);
        return *this;
    }
    ~DeviceBuffer() {
        if (owns_)
            device_->giveBack(address_, size_);
    }

    /// A buffer with a copy of the host's bytes.
    static DeviceBuffer holding(Device& device, const void* bytes, Index size);

    /// A buffer for device memory that something else owns.
    static DeviceBuffer viewOf(Device& device, ByteRange memory);

    explicit operator bool() const { return device_ != nullptr; }
    [[nodiscard]] Address address() const { return address_; }
    [[nodiscard]] Index size() const { return size_; }
    [[nodiscard]] ByteRange range() const { return {address_, address_ + size_}; }
    [[nodiscard]] Device& device() const { return *device_; }
    void copyTo(void* bytes) const;

private:
    void swap(DeviceBuffer& other) noexcept {
        std::swap(device_, other.device_);
        std::swap(address_, other.address_);
        std::swap(size_, other.size_);
        std::swap(owns_, other.owns_);
    }

    Device* device_ = nullptr;
    Address address_ = 0;
    Index size_ = 0;
    bool owns_ = false;
};

/// For example `1.5 GiB`.
std::string spellBytes(Index bytes);

} // namespace dvm
