// The functions of openacc.h that deal in device addresses and CUDA streams.
#include "core-runtime/data/device_addresses.h"
#include "core-runtime/devices/cuda/driver.h"
#include "core-runtime/entry/openacc/library_call.h"
#include "core-runtime/entry/openacc/program_addresses.h"
#include "core-runtime/index/hash.h"

#include <fmt/format.h>

namespace dvm {
namespace {

/// Copies of at most this size are searched for the pointers of a deep copy by hand.
constexpr Index mostBytesWithPointers = Index{1} << 20;

/// The runtime knows data by its host addresses, so the memory of acc_malloc is the copy of a hidden host block.
/// These are those blocks, by their device addresses.
std::map<Address, ReservedMemory>& hiddenBlocks() {
    static auto* const blocks = new std::map<Address, ReservedMemory>; // Never destroyed: exit handlers may free.
    return *blocks;
}

Address allocate(Index bytes, MappedData& data, Execution execution) {
    if (bytes <= 0 || bytes > data.device()->freeBytes())
        return 0;
    ReservedMemory block(bytes);
    const ByteRange host = block.range();
    data.space().beginBlock({host});
    const Address onDevice = deviceAddressOf(data.mapForGood(host, 0, execution), host.begin);
    DeviceAddresses::ofProgram().allocationAt(onDevice)->allocated = true;
    hiddenBlocks().insert_or_assign(onDevice, std::move(block));
    return onDevice;
}

/// Returns false if `allocate` has not given out the address.
bool release(Address onDevice, MappedData& data, Execution execution) {
    const auto block = hiddenBlocks().extract(onDevice);
    if (!block)
        return false;
    // As CUDA's own function does, it lets queued work on the memory end. Comparison has no work pending.
    if (data.device() != nullptr && !DeviceAddresses::ofProgram().areAliases())
        data.transfers().await(allQueues, noQueue, execution);
    data.space().endBlock(block.mapped().range().begin);
    data.beginWork(noQueue); // It ends the ranges of freed blocks.
    return true;
}

/// One call of a function that copies memory.
struct Copy {
    LibraryCall call;
    Address target;
    Address source;
    Index bytes;

    Copy(LibraryCall by, const void* to, const void* from, std::size_t size)
        : call(by), target(addressOf(to)), source(addressOf(from)), bytes(static_cast<Index>(size)) {}

    [[nodiscard]] ByteRange written() const { return {target, target + bytes}; }
    [[nodiscard]] ByteRange read() const { return {source, source + bytes}; }
    [[nodiscard]] DeviceCall access(int argument) const { return {call.function, call.returnAddress, argument}; }
};

/// Whether the address may be that of GPU memory which the program got from CUDA itself.
bool isForeign(Address address, Device& device) {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    return addresses.allowsForeign(device) && addresses.exposureAt(address) == nullptr;
}

/// A program that copies deeply by hand puts the device address of `s.p` into the device's `s.p`. Device memory holds
/// host pointers, so that is an attachment. Changes `values` to match.
void attachByHand(std::vector<std::byte>& values, Address target, PresentTable& table) {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    const Exposure* holder = addresses.exposureAt(target);
    if (holder == nullptr || holder->allocated)
        return;
    constexpr Index word = sizeof(Address);
    const Index end = std::min<Index>(std::ssize(values), holder->addresses.end - target);
    for (Index at = roundUp(target, word) - target; at + word <= end; at += word) {
        const auto pointer = valueIn<Address>(addressOf(&values[at]));
        const Address place = target + at + holder->toHost();
        const Exposure* pointee = addresses.exposureAt(pointer);
        if (pointee == nullptr || valueIn<Address>(place) != pointer + pointee->toHost())
            continue;
        std::memcpy(&values[at], bytesAt(place), word);
        table.attach(place, hashBytes(bytesAt(place), word), *pointee->mapped());
    }
}

void toDevice(const Copy& copy, MappedData& data) {
    if (isForeign(copy.target, *data.device())) {
        data.device()->upload(copy.read(), copy.target - copy.source);
        return;
    }
    DeviceAddresses::ofProgram().noteHostBytes(copy.read(), false, copy.access(1));
    Address source = copy.source;
    std::vector<std::byte> values;
    if (copy.bytes <= mostBytesWithPointers) {
        data.device()->awaitDownloadsTo(copy.read());
        values.assign(bytesAt(copy.source), bytesAt(copy.source + copy.bytes));
        attachByHand(values, copy.target, data.table());
        source = addressOf(values.data());
    }
    DeviceAddresses::ofProgram().write({copy.written()}, source - copy.target, copy.access(0));
}

void fromDevice(const Copy& copy, MappedData& data) {
    if (isForeign(copy.source, *data.device())) {
        data.device()->downloadLater(std::array{Move{{copy.target, copy.bytes}, copy.source - copy.target}});
        return;
    }
    DeviceAddresses::ofProgram().read({copy.read()}, copy.target - copy.source, copy.access(1));
    DeviceAddresses::ofProgram().noteHostBytes(copy.written(), true, copy.access(0));
}

void withinDevice(const Copy& copy, MappedData& data) {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    if (copy.target == copy.source)
        return;
    if (addresses.areAliases()) {
        std::vector<std::byte> values(copy.bytes);
        addresses.read({copy.read()}, addressOf(values.data()) - copy.source, copy.access(1));
        addresses.write({copy.written()}, addressOf(values.data()) - copy.target, copy.access(0));
        return;
    }
    for (const ByteRange range : {copy.read(), copy.written()})
        if (!isForeign(range.begin, *data.device()))
            addresses.require(range, copy.access(0));
    data.device()->copyWithin(copy.read(), copy.target);
}

/// The arguments are host addresses of present data. A process has one device, so the copy is within that.
void betweenCopies(const Copy& copy, MappedData& data) {
    const auto onDevice = [&](ByteRange host) {
        const MappedRange* mapped = data.table().holding(host);
        if (mapped == nullptr)
            throw Fault(fmt::format("{} is given data that is not present on the device", copy.call.function));
        return bytesAt(deviceAddressOf(*mapped, host.begin));
    };
    withinDevice({copy.call, onDevice(copy.written()), onDevice(copy.read()), static_cast<std::size_t>(copy.bytes)},
                 data);
}

void run(const Copy& copy, Index queue, void (*action)(const Copy&, MappedData&)) {
    copy.call.run(queue, [&](MappedData& data, Execution execution) {
        if (copy.bytes == 0)
            return;
        if (copy.target == 0 || copy.source == 0)
            throw Fault(*execution.place, fmt::format("{} is given a null pointer", copy.call.function));
        if (data.device() != nullptr)
            action(copy, data);
        else
            std::memmove(bytesAt(copy.target), bytesAt(copy.source), copy.bytes);
    });
}

/// Under comparison the device has no queues.
bool hasStreams(const MappedData& data) {
    return data.device() != nullptr && data.device()->isGpu() && !DeviceAddresses::ofProgram().areAliases();
}

} // namespace
} // namespace dvm

using namespace dvm;

extern "C" {

void* acc_malloc(size_t bytes) {
    std::optional<Address> onDevice;
    DVMH_THIS_CALL.run(noQueue, [&](MappedData& data, Execution execution) {
        if (data.device() != nullptr || bytes == 0)
            onDevice = bytes == 0 ? 0 : allocate(static_cast<Index>(bytes), data, execution);
    });
    return onDevice ? bytesAt(*onDevice) : std::malloc(bytes);
}

void acc_free(void* onDevice) {
    bool isOnHost = false;
    DVMH_THIS_CALL.run(noQueue, [&](MappedData& data, Execution execution) {
        if (onDevice == nullptr || release(addressOf(onDevice), data, execution))
            return;
        if (data.device() != nullptr)
            throw Fault(*execution.place,
                        "acc_free is given an address that is not from acc_malloc, or is freed already");
        isOnHost = true;
    });
    if (isOnHost)
        std::free(onDevice);
}

void* acc_deviceptr(void* data) {
    Address address = addressOf(data);
    DVMH_THIS_CALL.run(noQueue, [&](MappedData& all, Execution) {
        if (all.device() == nullptr || data == nullptr)
            return;
        const MappedRange* mapped = all.table().holding({address, address});
        address = mapped != nullptr ? deviceAddressOf(*mapped, address) : 0;
    });
    return bytesAt(address);
}

void* acc_hostptr(void* onDevice) {
    Address address = addressOf(onDevice);
    DVMH_THIS_CALL.run(noQueue, [&](MappedData& data, Execution) {
        if (data.device() == nullptr)
            return;
        const Exposure* exposure = DeviceAddresses::ofProgram().exposureAt(address);
        address = exposure != nullptr && !exposure->allocated ? address + exposure->toHost() : 0;
    });
    return bytesAt(address);
}

void acc_memcpy_to_device(void* target, void* source, size_t bytes) {
    run({DVMH_THIS_CALL, target, source, bytes}, noQueue, toDevice);
}

void acc_memcpy_to_device_async(void* target, void* source, size_t bytes, int queue) {
    run({DVMH_THIS_CALL, target, source, bytes}, queue, toDevice);
}

void acc_memcpy_from_device(void* target, void* source, size_t bytes) {
    run({DVMH_THIS_CALL, target, source, bytes}, noQueue, fromDevice);
}

void acc_memcpy_from_device_async(void* target, void* source, size_t bytes, int queue) {
    run({DVMH_THIS_CALL, target, source, bytes}, queue, fromDevice);
}

void acc_memcpy_device(void* target, void* source, size_t bytes) {
    run({DVMH_THIS_CALL, target, source, bytes}, noQueue, withinDevice);
}

void acc_memcpy_device_async(void* target, void* source, size_t bytes, int queue) {
    run({DVMH_THIS_CALL, target, source, bytes}, queue, withinDevice);
}

void acc_memcpy_d2d(void* target, void* source, size_t bytes, int /*targetDevice*/, int /*sourceDevice*/) {
    run({DVMH_THIS_CALL, target, source, bytes}, noQueue, betweenCopies);
}

void acc_memcpy_d2d_async(void* target, void* source, size_t bytes, int /*targetDevice*/, int /*sourceDevice*/,
                          int queue) {
    run({DVMH_THIS_CALL, target, source, bytes}, queue, betweenCopies);
}

void* acc_get_cuda_stream(int queue) {
    void* stream = nullptr;
    DVMH_THIS_CALL.run(noQueue, [&](MappedData& data, Execution) {
        if (!hasStreams(data))
            return;
        cuda::Driver::get().offerContext(Runtime::get().deviceNumber());
        stream = data.device()->shareStream(data.resolve(queue));
    });
    return stream;
}

int acc_set_cuda_stream(int queue, void* stream) {
    bool adopted = false;
    DVMH_THIS_CALL.run(noQueue, [&](MappedData& data, Execution) {
        adopted = hasStreams(data) && data.resolve(queue) != noQueue;
        if (adopted)
            data.device()->adoptStream(data.resolve(queue), stream);
    });
    return adopted ? 1 : 0;
}
}
