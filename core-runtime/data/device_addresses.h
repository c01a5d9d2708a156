// The device addresses that the program itself holds.
#pragma once

#include "core-runtime/data/present_table.h"
#include "core-runtime/data/reserved_memory.h"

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
    /// The call starts a transfer, which may write the bytes at any time until `writesDevice`.
    virtual void mayWriteDevice(Storage& storage, const ByteSet& bytes, const DeviceCall& call) = 0;
    /// The call writes bytes that a normal run would change on the device alone. `write` puts the new values into the
    /// host's memory, and must be called once.
    virtual void writesDevice(Storage& storage, const ByteSet& bytes, const DeviceCall& call,
                              const std::function<void()>& write) = 0;
    /// The call, which is a copy in the current queue, is about to read these bytes of the host, or has written them.
    virtual void copiesHostBytes(ByteRange bytes, bool writes, const DeviceCall& call) = 0;
    /// The bytes for which the device has been given no values.
    virtual ByteSet unsetOnDevice(Storage& storage) = 0;

protected:
    ~DeviceAccessObserver() = default;
};

/// A mapped range whose device address the program has been given.
struct Exposure {
    ByteRange addresses;
    ByteRange host;
    long serial;            ///< Of the mapped range.
    std::string name;       ///< Empty if only calls of the library have mentioned the data.
    bool allocated = false; ///< The program has allocated the device's memory, and does not know the host's.
    std::shared_ptr<const ReservedMemory> alias; ///< Under comparison, the memory at `addresses`.
    std::shared_ptr<const ReservedMemory> staging;

    [[nodiscard]] Index toHost() const { return host.begin - addresses.begin; }
    /// Null once the range has ended.
    [[nodiscard]] MappedRange* mapped() const { return PresentTable::ofProgram().find(host.begin, serial); }
    /// Host memory of the same size, for libraries that cannot reach the device.
    std::shared_ptr<const ReservedMemory> stagingMemory();
    /// For a message.
    [[nodiscard]] std::string description() const;
};

/// Told when the memory of an alias begins and ends.
class AliasObserver {
public:
    virtual void aliasBegins(ByteRange addresses) = 0;
    virtual void aliasEnds(ByteRange addresses) = 0;

protected:
    ~AliasObserver() = default;
};

/// Knows which addresses the program was given for the device's copies. In a normal run they are the device's own.
/// Under comparison they are *aliases*: host memory that has no other use, so that touching it does no harm.
///
/// Only the thread that runs a directive may use it, unless a function says otherwise.
class DeviceAddresses {
public:
    static DeviceAddresses& ofProgram();

    void watch(DeviceAccessObserver& observer) { observer_ = &observer; }
    void watchAliases(AliasObserver& observer) { aliasObserver_ = &observer; }

    // Any thread may use these five.
    [[nodiscard]] bool areAliases() const { return observer_ != nullptr; }
    [[nodiscard]] bool any() const { return any_; }
    [[nodiscard]] bool areOfGpu() const { return ofGpu_; }
    /// False if the address is surely not the device's.
    [[nodiscard]] bool mayHold(Address address) const;
    /// Runs `action` as a directive with no queue would run. It is set before any address is given out.
    void (*exclusively)(const DeviceCall& call, const std::function<void()>& action) = nullptr;

    /// The device address of a host address in the range, or of one beside it. `name` is for messages.
    Address expose(const MappedRange& mapped, Address host, const std::string& name);
    /// The range's copy is device memory that the program has supplied, at `address` as the program knows it.
    void exposeSupplied(const MappedRange& mapped, Address address);
    /// Under comparison two ranges that share device memory have a copy each. Gives `bytes` of one, from `target` on,
    /// the values that the other has from `source` on.
    void shareValues(const MappedRange& from, Address source, const MappedRange& to, Address target, Index bytes,
                     const DeviceCall& call) const;
    /// Whether the program has the device address of the range that begins here.
    [[nodiscard]] bool exposes(Address host) const;

    /// Whether an address that no exposure holds may be memory that the program got from CUDA itself.
    [[nodiscard]] bool allowsForeign(const Device& device) const { return device.isGpu() && !areAliases(); }
    /// The message for such an address where it is not allowed.
    [[nodiscard]] std::string describeUnknown(std::string_view user, Address address) const;

    /// Null unless the address is in the copy of a range that is still mapped.
    Exposure* exposureAt(Address address);
    /// The same, but throws Fault, which names `user`, if the range is known to have ended.
    Exposure* exposureAt(Address address, std::string_view user);
    /// As `exposureAt`, but for a pointer to an array, which may lie outside the part that is on the device.
    Exposure* reachedFrom(Address pointer);
    /// The exposure whose own memory holds the address, whether or not its range has ended.
    Exposure* allocationAt(Address address);
    /// Visits the parts of the addresses that exposures hold, in ascending order. Returns the first address that none
    /// holds, where it stops, or else the end.
    Address forEachPart(ByteRange addresses, const std::function<void(Exposure&, ByteRange)>& visit);

    /// Copies the device's bytes at `runs` to the host memory that lies `offset` beyond them, or back. Both throw Fault
    /// for bytes that are not the device's. In a queue, the host's memory may change only when it is awaited.
    void read(const std::vector<ByteRange>& runs, Index offset, const DeviceCall& call);
    void write(const std::vector<ByteRange>& runs, Index offset, const DeviceCall& call);
    /// Tells the observer that the call may write the runs from now on. Bytes that are not the device's are left out.
    void expectWrite(std::vector<ByteRange> runs, const DeviceCall& call);
    /// Only throws as `read` and `write` do.
    void require(ByteRange addresses, const DeviceCall& call) { divide({addresses}, call); }
    /// Tells the observer, if there is one, of the host's side of such a copy.
    void noteHostBytes(ByteRange bytes, bool writes, const DeviceCall& call) const;

private:
    using Exposures = std::map<Address, Exposure>;

    Exposure& add(Exposures& exposures, Exposure exposure);
    /// Returns the device address of the range.
    Address addAllocation(const MappedRange& mapped, const std::string& name);
    void dropEnded();
    /// The runs, divided among their exposures.
    std::map<Exposure*, ByteSet> divide(std::vector<ByteRange> runs, const DeviceCall& call);

    DeviceAccessObserver* observer_ = nullptr;
    AliasObserver* aliasObserver_ = nullptr;
    std::atomic<bool> any_ = false;
    std::atomic<bool> ofGpu_ = false;
    /// Guards changes of `allocations_` against `mayHold`.
    mutable std::mutex mutex_;
    Exposures allocations_;
    /// Ranges whose copies the program has placed in parts of those allocations.
    Exposures supplied_;
    std::map<long, Address> addressBySerial_;
    /// For each alias that was given out but lies outside its exposure: where that exposure begins.
    std::map<Address, Address> outlying_;
    std::size_t nextCleanUp_ = 0;
};

} // namespace dvm
