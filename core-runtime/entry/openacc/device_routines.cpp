// The functions of openacc.h that choose devices and ask about them.
#include "core-runtime/entry/openacc/library_call.h"

#include <unistd.h>

using dvm::Execution;
using dvm::Runtime;

namespace {

/// Null if there is no such device.
const dvm::DeviceProperties* propertiesOf(Runtime& runtime, int number, acc_device_t named) {
    static const auto* const host =
        new dvm::DeviceProperties{.name = "the host's CPU",
                                  .vendor = "",
                                  .driver = "",
                                  .memoryBytes = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)};
    const acc_device_t type = runtime.deviceType(named);
    if (type == acc_device_host)
        return number == 0 ? host : nullptr;
    const bool exists = type == acc_device_nvidia && number >= 0 && number < std::ssize(runtime.devices());
    return exists ? &runtime.devices()[number] : nullptr;
}

std::size_t freeBytesOf(Runtime& runtime, int number, acc_device_t named) {
    if (runtime.deviceType(named) == acc_device_host)
        return sysconf(_SC_AVPHYS_PAGES) * sysconf(_SC_PAGESIZE);
    dvm::Device* device = runtime.openedDevice(number);
    return device != nullptr ? device->freeBytes() : runtime.devices()[number].memoryBytes;
}

using Change = void (Runtime::*)(acc_device_t, std::optional<dvm::Index>, Execution);

void change(Change how, acc_device_t type, std::optional<dvm::Index> number, dvm::LibraryCall call) {
    Runtime::callLocked([&](Runtime& runtime) {
        (runtime.*how)(type, number, runtime.executionOfCall(call.returnAddress, call.function));
    });
}

} // namespace

extern "C" {

int acc_get_num_devices(acc_device_t type) {
    return Runtime::callLocked([&](Runtime& runtime) {
        const acc_device_t meant = runtime.deviceType(type);
        if (meant == acc_device_nvidia && type != acc_device_none)
            return static_cast<int>(runtime.devices().size());
        return meant == acc_device_host && type != acc_device_none ? 1 : 0;
    });
}

acc_device_t acc_get_device_type(void) {
    return Runtime::callLocked([](Runtime& runtime) { return runtime.deviceType(acc_device_current); });
}

int acc_get_device_num(acc_device_t type) {
    return Runtime::callLocked(
        [&](Runtime& runtime) { return runtime.deviceType(type) == acc_device_nvidia ? runtime.deviceNumber() : 0; });
}

size_t acc_get_property(int number, acc_device_t type, acc_device_property_t property) {
    return Runtime::callLocked([&](Runtime& runtime) -> std::size_t {
        const dvm::DeviceProperties* properties = propertiesOf(runtime, number, type);
        if (properties == nullptr)
            return 0;
        if (property == acc_property_memory)
            return properties->memoryBytes;
        if (property == acc_property_free_memory)
            return freeBytesOf(runtime, number, type);
        return property == acc_property_shared_memory_support && runtime.deviceType(type) == acc_device_host ? 1 : 0;
    });
}

const char* acc_get_property_string(int number, acc_device_t type, acc_device_property_t property) {
    return Runtime::callLocked([&](Runtime& runtime) -> const char* {
        const dvm::DeviceProperties* properties = propertiesOf(runtime, number, type);
        if (properties == nullptr)
            return nullptr;
        if (property == acc_property_name)
            return properties->name.c_str();
        if (property == acc_property_vendor)
            return properties->vendor.c_str();
        return property == acc_property_driver ? properties->driver.c_str() : nullptr;
    });
}

int acc_on_device(acc_device_t type) {
    if (Runtime::runsDeviceCode())
        return type == acc_device_nvidia || type == acc_device_not_host ? 1 : 0;
    return type == acc_device_host ? 1 : 0;
}

void acc_set_device_type(acc_device_t type) {
    change(&Runtime::selectDevice, type, std::nullopt, DVMH_THIS_CALL);
}
void acc_set_device_num(int number, acc_device_t type) {
    change(&Runtime::selectDevice, type, number, DVMH_THIS_CALL);
}
void acc_init(acc_device_t type) {
    change(&Runtime::startDevice, type, std::nullopt, DVMH_THIS_CALL);
}
void acc_init_device(int number, acc_device_t type) {
    change(&Runtime::startDevice, type, number, DVMH_THIS_CALL);
}
void acc_shutdown(acc_device_t type) {
    change(&Runtime::stopDevice, type, std::nullopt, DVMH_THIS_CALL);
}
void acc_shutdown_device(int number, acc_device_t type) {
    change(&Runtime::stopDevice, type, number, DVMH_THIS_CALL);
}
}
