#include "core-runtime/entry/openacc/program_addresses.h"

#include "core-runtime/devices/cuda/driver.h"
#include "core-runtime/distributed/mpi_presence.h"
#include "core-runtime/entry/runtime.h"

#include <fmt/format.h>

#include <csignal>

namespace dvm {
namespace {

struct sigaction formerAction;

/// Any other crash happens again when this returns, and goes to the program's own handler.
void explainCrash(int signal, siginfo_t* info, void* /*context*/) {
    sigaction(signal, &formerAction, nullptr);
    if (const Exposure* exposure = DeviceAddresses::ofProgram().allocationAt(addressOf(info->si_addr)))
        guarded([&] {
            currentPlace = nullptr;
            throw Fault(fmt::format("host code accessed the device address of {}; dvm cmph shows the statement",
                                    exposure->description()));
        });
}

void runAsCall(const DeviceCall& call, const std::function<void()>& action) {
    Runtime::get().runCall(call.returnAddress, call.function, Activity::Mapping, noQueue,
                           [&](MappedData&, Execution) { action(); });
}

/// Libraries of CUDA may work on the memory from now on, on this thread's current GPU.
void prepareForUse(Device& device) {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    if (device.isGpu() && !addresses.areAliases())
        cuda::Driver::get().offerContext(Runtime::get().deviceNumber());
    if (addresses.exclusively != nullptr)
        return;
    addresses.exclusively = runAsCall;
    mpi::hookAndDeliver();
    if (!device.isGpu() || addresses.areAliases())
        return;
    struct sigaction action = {};
    action.sa_sigaction = explainCrash;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGSEGV, &action, &formerAction);
}

std::string nameOf(const MappedRange& mapped, const std::string& name) {
    return name.empty() ? mapped.operand.view.name : name;
}

} // namespace

Address deviceAddressOf(const MappedRange& mapped, Address host, const std::string& name) {
    prepareForUse(mapped.storage->copy.device());
    return DeviceAddresses::ofProgram().expose(mapped, host, nameOf(mapped, name));
}

void mapOnto(ByteRange host, Address onDevice, MappedData& data, Execution execution, const DeviceCall& call) {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    const Exposure* allocation = addresses.exposureAt(onDevice, call.function);
    if (allocation != nullptr && onDevice + host.size() > allocation->addresses.end)
        throw Fault(*execution.place, fmt::format("{} bytes cannot be mapped onto the last {} of {}", host.size(),
                                                  allocation->addresses.end - onDevice, allocation->description()));
    if (allocation == nullptr && !addresses.allowsForeign(*data.device()))
        throw Fault(*execution.place, addresses.describeUnknown(call.function, onDevice));
    prepareForUse(*data.device());
    const MappedRange& mapped = data.mapForGood(host, onDevice, execution);
    if (allocation != nullptr)
        addresses.shareValues(*allocation->mapped(), onDevice + allocation->toHost(), mapped, host.begin, host.size(),
                              call);
    addresses.exposeSupplied(mapped, onDevice);
}

void unmapFrom(MappedRange& mapped, MappedData& data, Execution execution, const DeviceCall& call) {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    const Exposure* allocation = addresses.allocationAt(mapped.suppliedMemory);
    if (const MappedRange* owner = allocation != nullptr ? allocation->mapped() : nullptr;
        owner != nullptr && owner != &mapped)
        addresses.shareValues(mapped, mapped.range.begin, *owner, mapped.suppliedMemory + allocation->toHost(),
                              mapped.range.size(), call);
    data.unmap(mapped, execution);
}

} // namespace dvm
