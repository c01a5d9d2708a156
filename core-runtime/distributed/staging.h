// Lets an MPI library that knows no GPU take device addresses: it gets host memory instead, to and from which the
// device's bytes are copied.
#pragma once

#include "core-runtime/data/device_addresses.h"
#include "core-runtime/distributed/request_observer.h"

#include <span>

namespace dvm::mpi {

/// The buffers of one call that lie on the device.
class Staging {
public:
    /// For each argument of the call: its place if it may be a buffer, and otherwise null.
    using BufferArguments = std::span<const void** const>;

    /// Takes the device's buffers out of `transfer`, and points their arguments at host memory. Returns null if there
    /// are none, or if MPI can take them as they are. Throws Fault for a buffer that cannot be staged.
    static std::shared_ptr<const Staging> of(Transfer& transfer, BufferArguments arguments, const MpiCall& call);

    /// Call before MPI starts the transfer.
    void fetch(const MpiCall& call) const;
    /// Call when the transfer has ended. `bytes` is the length of a short message.
    void deliver(std::optional<Index> bytes, const MpiCall& call) const;
    [[nodiscard]] bool receives() const;
    [[nodiscard]] std::vector<PendingBuffer> pendingBuffers(const MpiCall& call) const;

private:
    /// The pieces of one argument, and the distance from them to the host memory that stands in for them.
    struct Buffer {
        int argument;
        std::vector<MessageBuffer> read;
        std::vector<MessageBuffer> written;
        std::shared_ptr<const ReservedMemory> memory;
        Index offset = 0;
    };

    void take(int argument, Exposure& exposure, Transfer& transfer);

    std::vector<Buffer> buffers_;
};

/// The runs of all the pieces, in the order of the message.
std::vector<ByteRange> runsOf(const std::vector<MessageBuffer>& pieces);

/// For a call that cannot be staged. Throws Fault if one of its arguments is a device address that MPI cannot take.
void refuseDeviceAddresses(Staging::BufferArguments arguments, const MpiCall& call);

} // namespace dvm::mpi
