// The device addresses that the program itself holds.
#pragma once

#include "core-runtime/data/storage.h"

#include <atomic>
#include <mutex>

namespace dvm {

/// A library call by which the program reads or writes the device's copy, such as `MPI_Send`. It is still on the stack.
struct DeviceCall {
    const char* function;
    const void* returnAddress;
    std::optional<int> argument; ///< The buffer's position among the call's arguments, from 0.
};

/// Under comparison the host's memory holds the values that the program means, so such a call works on that memory.
/// All bytes are named by their host addresses. The access belongs to the queue that is in use.
class DeviceAccessObserver {
public:
    /// The call is about to read bytes that a normal run would take from the device.
    virtual void readsDevice(Storage& storage, const ByteSet& bytes, const DeviceCall& call) = 0;
    /// The call writes bytes that a normal run would change on the device alone. `write` puts the new values into the
    /// host's memory, and must be called once.
    virtual void writesDevice(Storage& storage, const ByteSet& bytes, const DeviceCall& call,
                              const std::function<void()>& write) = 0;

protected:
    ~DeviceAccessObserver() = default;
};

/// Knows which addresses the program was given for the copies of storages. In a normal run they are the device's own.
/// Under comparison they are *aliases*: host memory that has no other use, so that touching it does no harm.
class DeviceAddresses {
public:
    static DeviceAddresses& ofProgram();

    void watch(DeviceAccessObserver& observer) { observer_ = &observer; }

    /// The device address of a host address in the storage, or of one beside it. It holds while the storage lasts.
    /// `name` is for messages.
    Address expose(Storage& storage, Address host, const std::string& name);

private:
    DeviceAccessObserver* observer_ = nullptr;
};

} // namespace dvm
