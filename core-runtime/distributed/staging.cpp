#include "core-runtime/distributed/staging.h"

#include "core-runtime/process/fault.h"

#include <fmt/format.h>

#include <algorithm>
#include <dlfcn.h>

namespace dvm::mpi {
namespace {

bool isCudaAware() {
    static const bool aware = [] {
        const auto query = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "MPIX_Query_cuda_support"));
        return query != nullptr && query() != 0;
    }();
    return aware;
}

/// Even with CUDA, Open MPI computes on the host in these calls, or leaves the buffer to the file system.
bool needsHostMemory(std::string_view function) {
    constexpr std::array names = {"MPI_Iallreduce", "MPI_Ireduce",   "MPI_Iscan",         "MPI_Iexscan",
                                  "MPI_Reduce_",    "MPI_File_",     "MPI_Pack_external", "MPI_Unpack_external",
                                  "MPI_Neighbor_",  "MPI_Ineighbor_"};
    const bool pointToPoint = function.ends_with("end_init") || function == "MPI_Recv_init";
    return (function.ends_with("_init") && !pointToPoint) ||
           std::ranges::any_of(names, [&](const char* name) { return function.starts_with(name); });
}

bool goesStraightToMpi(const MpiCall& call) {
    return DeviceAddresses::ofProgram().areOfGpu() && isCudaAware() && !needsHostMemory(call.function);
}

/// The first byte of each argument that may lie on the device, by the argument's position.
std::map<int, Address> deviceArgumentsOf(const Transfer& transfer) {
    const DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    std::map<int, Address> found;
    if (!addresses.any())
        return found;
    for (const std::vector<MessageBuffer>* pieces : {&transfer.read, &transfer.written})
        for (const MessageBuffer& piece : *pieces)
            if (piece.count > 0 && !piece.runs->empty() && addresses.mayHold(piece.base + piece.runs->front().begin))
                found.try_emplace(piece.argument, piece.base + piece.runs->front().begin);
    return found;
}

std::vector<MessageBuffer> takePieces(std::vector<MessageBuffer>& pieces, int argument) {
    const auto isOfArgument = [&](const MessageBuffer& piece) { return piece.argument == argument; };
    std::vector<MessageBuffer> taken;
    std::ranges::copy_if(pieces, std::back_inserter(taken), isOfArgument);
    std::erase_if(pieces, isOfArgument);
    return taken;
}

/// The smallest range that holds `hull` and all the pieces.
ByteRange hullOf(const std::vector<MessageBuffer>& pieces, ByteRange hull) {
    for (const MessageBuffer& piece : pieces)
        piece.forEachRun([&](ByteRange run) { hull = {std::min(hull.begin, run.begin), std::max(hull.end, run.end)}; });
    return hull;
}

DeviceCall deviceCallOf(const MpiCall& call, int argument) {
    return {call.function, call.returnAddress, call.hasBuffers ? std::optional(argument) : std::nullopt};
}

/// The host addresses of the pieces, as far as they lie on the device.
ByteSet hostBytesBehind(const std::vector<MessageBuffer>& pieces) {
    std::vector<ByteRange> runs;
    for (const ByteRange run : runsOf(pieces))
        DeviceAddresses::ofProgram().forEachPart(run, [&](const Exposure& exposure, ByteRange part) {
            runs.push_back({part.begin + exposure.toHost(), part.end + exposure.toHost()});
        });
    std::ranges::sort(runs, {}, &ByteRange::begin);
    return unite(runs);
}

} // namespace

std::vector<ByteRange> runsOf(const std::vector<MessageBuffer>& pieces) {
    std::vector<ByteRange> runs;
    for (const MessageBuffer& piece : pieces)
        piece.forEachRun([&](ByteRange run) { runs.push_back(run); });
    return runs;
}

void Staging::take(int argument, Exposure& exposure, Transfer& transfer) {
    Buffer buffer{.argument = argument,
                  .read = takePieces(transfer.read, argument),
                  .written = takePieces(transfer.written, argument)};
    // A receive may name more than the array holds, and a datatype may span several arrays.
    const ByteRange hull = hullOf(buffer.read, hullOf(buffer.written, exposure.addresses));
    buffer.memory = hull == exposure.addresses ? exposure.stagingMemory()
                                               : std::make_shared<const ReservedMemory>(hull.size(), hull.begin);
    buffer.offset = buffer.memory->range().begin - hull.begin;
    buffers_.push_back(std::move(buffer));
}

std::shared_ptr<const Staging> Staging::of(Transfer& transfer, BufferArguments arguments, const MpiCall& call) {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    const std::map<int, Address> onDevice = deviceArgumentsOf(transfer);
    if (onDevice.empty() || goesStraightToMpi(call))
        return nullptr;
    auto staging = std::make_shared<Staging>();
    addresses.exclusively(deviceCallOf(call, 0), [&] {
        for (const auto& [argument, firstByte] : onDevice)
            if (Exposure* exposure = addresses.exposureAt(firstByte, call.function))
                staging->take(argument, *exposure, transfer);
    });
    for (const Buffer& buffer : staging->buffers_) {
        if (transfer.amount == Transfer::Amount::Unknown && !buffer.written.empty())
            throw Fault(fmt::format("{} cannot receive into device memory unless MPI is CUDA-aware; use MPI_Isend and "
                                    "MPI_Irecv",
                                    call.function));
        if (buffer.argument >= std::ssize(arguments) || arguments[buffer.argument] == nullptr)
            throw std::logic_error(fmt::format("argument {} of {} is no buffer", buffer.argument, call.function));
        const void*& pointer = *arguments[buffer.argument];
        pointer = bytesAt(addressOf(pointer) + buffer.offset);
    }
    return staging->buffers_.empty() ? nullptr : staging;
}

bool Staging::receives() const {
    return std::ranges::any_of(buffers_, [](const Buffer& buffer) { return !buffer.written.empty(); });
}

std::vector<PendingBuffer> Staging::pendingBuffers(const MpiCall& call) const {
    std::vector<PendingBuffer> pending;
    DeviceAddresses::ofProgram().exclusively(deviceCallOf(call, 0), [&] {
        for (const Buffer& buffer : buffers_)
            for (const bool written : {false, true})
                pending.push_back({hostBytesBehind(written ? buffer.written : buffer.read), written, true});
    });
    return pending;
}

void Staging::fetch(const MpiCall& call) const {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    for (const Buffer& buffer : buffers_) {
        const DeviceCall access = deviceCallOf(call, buffer.argument);
        if (!buffer.read.empty())
            addresses.exclusively(access, [&] { addresses.read(runsOf(buffer.read), buffer.offset, access); });
        // A CUDA-aware MPI would not hold the message back until the request completes.
        if (!buffer.written.empty() && addresses.areAliases())
            addresses.exclusively(access, [&] { addresses.expectWrite(runsOf(buffer.written), access); });
    }
}

void Staging::deliver(std::optional<Index> bytes, const MpiCall& call) const {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    for (const Buffer& buffer : buffers_) {
        if (buffer.written.empty())
            continue;
        const DeviceCall access = deviceCallOf(call, buffer.argument);
        const std::vector<ByteRange> runs = runsOf(bytes ? buffer.written.front().filledBy(*bytes) : buffer.written);
        addresses.exclusively(access, [&] { addresses.write(runs, buffer.offset, access); });
    }
}

void refuseDeviceAddresses(Staging::BufferArguments arguments, const MpiCall& call) {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    for (const void** argument : arguments) {
        if (argument == nullptr || !addresses.any() || !addresses.mayHold(addressOf(*argument)) ||
            goesStraightToMpi(call))
            continue;
        addresses.exclusively(deviceCallOf(call, 0), [&] {
            if (const Exposure* exposure = addresses.exposureAt(addressOf(*argument), call.function))
                throw Fault(fmt::format("{} is given the device address of {}, but one-sided communication with "
                                        "device memory needs a CUDA-aware MPI on a GPU, and cannot be compared",
                                        call.function, exposure->description()));
        });
    }
}

} // namespace dvm::mpi
