#include "core-runtime/devices/emulated_device.h"

#include "core-runtime/devices/deferred_work.h"
#include "core-runtime/devices/host_kernel.h"
#include "core-runtime/process/traps_off.h"
#include "core-runtime/timing/profile.h"

#include <cstring>
#include <new>
#include <sys/mman.h>
#include <unistd.h>

namespace dvm {
namespace {

/// Huge as an integer, a float and a double, so that data which was never sent cannot go unnoticed.
constexpr int garbage = 0x7B;
constexpr Index iterationsPerWorker = 1024;
/// Smaller loops stay on one thread, so that a race gives the same result every time.
constexpr Index threadedIterations = Index{1} << 20;
/// From this size on a buffer lies between inaccessible pages. Not all do, as mappings are limited in number.
constexpr Index guardedBytes = Index{64} << 10;
constexpr Index guardBytes = Index{1} << 20;
/// The alignment that a GPU's allocator gives.
constexpr std::align_val_t alignment{256};

/// Gives the copy the host's values, unless some value is not close. Returns whether all were.
bool overwriteIfClose(ByteRange host, Index shift, QuickTolerance quick) {
    if (std::memcmp(bytesAt(host.begin), bytesAt(host.begin + shift), host.size()) == 0)
        return true;
    if (!realsAreClose(host, shift, quick.bytes, quick.absolute, quick.relative))
        return false;
    std::memcpy(bytesAt(host.begin + shift), bytesAt(host.begin), host.size());
    return true;
}

Index hostMemoryBytes() {
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

class EmulatedDevice final : public Device {
public:
    EmulatedDevice(int threads, std::optional<Index> memoryLimit) : Device(memoryLimit), threads_(threads) {}
    ~EmulatedDevice() override { releaseSpares(); }

    [[nodiscard]] bool isGpu() const override { return false; }
    [[nodiscard]] std::string description() const override { return "the emulated device"; }

    void fillWithZeros(ByteRange onDevice) override {
        deferred_.add(queue(), [=] { std::memset(bytesAt(onDevice.begin), 0, onDevice.size()); });
    }

    void copyWithin(ByteRange source, Address target) override {
        deferred_.add(queue(), [=] { std::memmove(bytesAt(target), bytesAt(source.begin), source.size()); });
    }

    void startSmallDownload(ByteRange onDevice) override {
        deferred_.run(queue());
        small_.assign(bytesAt(onDevice.begin), bytesAt(onDevice.end));
    }
    const std::byte* finishSmallDownload() override { return small_.data(); }

    void launch(const KernelCall& call) override {
        if (queue() == noQueue)
            run(call);
        else
            deferred_.add(queue(), [this, call] { run(call); });
    }

    void wait() override {}

    std::vector<std::uint64_t> hashCopy(ByteRange host, Index shift) override {
        return hashChunks({host.begin + shift, host.end + shift}, threads_);
    }

    void compareAndOverwrite(std::span<const ByteRange> host, Index shift, QuickTolerance quick,
                             const DifferenceVisitor& examine) override {
        for (const ByteRange range : host) {
            std::vector<char> far(chunkCount(range));
            forEachChunk(range, [&](Index number, ByteRange chunk) {
                far[number] = overwriteIfClose(chunk, shift, quick) ? 0 : 1;
            });
            for (const ByteRange chunks : flaggedChunks(range, far)) {
                examine(chunks, shift);
                forEachChunk(chunks,
                             [&](Index /*number*/, ByteRange chunk) { copy({chunk.begin, chunk.size()}, 0, shift); });
            }
        }
    }

private:
    void run(const KernelCall& call) const {
        const Timed timed(Activity::KernelWait);
        Profile* profile = Profile::here;
        const double start = profile != nullptr ? profile->now() : 0;
        const Index iterations = call.iterations();
        const Index workers = call.launch.workers > 0 ? call.launch.workers
                                                      : (iterations + iterationsPerWorker - 1) / iterationsPerWorker;
        runOnHost(call.step->emulated, call, workers, iterations < threadedIterations ? 1 : threads_, nullptr);
        if (profile != nullptr)
            profile->note(Activity::Kernel, profile->interval(), start, profile->now() - start);
    }

    void copyIn(std::span<const Move> moves) override {
        for (const auto& [host, shift] : moves) {
            if (queue() == noQueue) {
                copy(host, 0, shift);
                continue;
            }
            std::vector<std::byte> packed(host.size());
            packOrUnpack(host, 0, host.size(), packed.data(), true);
            StridedBytes target = host;
            target.begin += shift;
            deferred_.add(queue(), [target, packed = std::move(packed)]() mutable {
                packOrUnpack(target, 0, target.size(), packed.data(), false);
            });
        }
    }

    void copyOut(std::span<const Move> moves) override {
        deferred_.run(queue());
        for (const auto& [host, shift] : moves)
            copy(host, shift, 0);
    }

    void copyOutLater(std::span<const Move> moves) override {
        for (const Move& move : moves)
            deferred_.add(queue(), [move] { copy(move.host, move.shift, 0); }, DeferredWork::Kind::Download);
    }

    void queueChanged() override {}
    void order(QueueNumber awaited, QueueNumber waiting) override { deferred_.order(awaited, waiting); }
    bool hasEnded(QueueNumber queue) override { return deferred_.mayHaveEnded(queue); }
    void waitFor(QueueNumber queue) override { deferred_.run(queue); }
    void* streamOf(QueueNumber /*queue*/) override { return nullptr; }
    void setStream(QueueNumber /*queue*/, void* /*stream*/) override {}
    void dropDownloads() override { deferred_.dropDownloads(); }
    Index unallocatedBytes(Index taken) override { return std::max<Index>(hostMemoryBytes() - taken, 0); }

    template <class Work>
    void forEachChunk(ByteRange range, const Work& work) const {
        const Index chunks = chunkCount(range);
#pragma omp parallel for schedule(static) num_threads(threads_) if (chunks > 64)
        for (Index number = 0; number < chunks; ++number) {
            const TrapsOff trapsOff;
            work(number, chunkOf(range, number));
        }
    }

    static void copy(const StridedBytes& bytes, Index fromShift, Index toShift) {
        for (Index run = 0; bytes.run > 0 && run < bytes.rows * bytes.planes; ++run) {
            const Address at = bytes.begin + bytes.offsetOfRun(run);
            std::memcpy(bytesAt(at + toShift), bytesAt(at + fromShift), bytes.run);
        }
    }

    Address allocate(Index bytes) override {
        std::byte* memory = bytes < guardedBytes ? allocatePlain(bytes) : allocateGuarded(bytes);
        if (memory != nullptr)
            std::memset(memory, garbage, bytes);
        return addressOf(memory);
    }

    static std::byte* allocatePlain(Index bytes) {
        return static_cast<std::byte*>(operator new(bytes, alignment, std::nothrow));
    }

    static std::byte* allocateGuarded(Index bytes) {
        void* mapping = mmap(nullptr, bytes + (2 * guardBytes), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (mapping == MAP_FAILED)
            return nullptr;
        std::byte* memory = static_cast<std::byte*>(mapping) + guardBytes;
        madvise(memory, bytes, MADV_HUGEPAGE); // Only a hint, which saves page faults.
        if (mprotect(memory, bytes, PROT_READ | PROT_WRITE) == 0)
            return memory;
        munmap(mapping, bytes + (2 * guardBytes));
        return nullptr;
    }

    void release(Address address, Index bytes) override {
        deferred_.runAll();
        if (bytes < guardedBytes)
            operator delete(bytesAt(address), alignment);
        else
            munmap(bytesAt(address - guardBytes), bytes + (2 * guardBytes));
    }

    int threads_;
    DeferredWork deferred_;
    std::vector<std::byte> small_;
};

} // namespace

std::unique_ptr<Device> makeEmulatedDevice(int threads, std::optional<Index> memoryLimit) {
    return std::make_unique<EmulatedDevice>(threads, memoryLimit);
}

DeviceProperties emulatedDeviceProperties(std::optional<Index> memoryLimit) {
    return {"the emulated device", "dvm", "none", memoryLimit.value_or(hostMemoryBytes())};
}

} // namespace dvm
