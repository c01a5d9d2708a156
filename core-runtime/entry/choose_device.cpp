#include "core-runtime/entry/choose_device.h"

#include "core-runtime/devices/cuda/cuda_device.h"
#include "core-runtime/devices/cuda/driver.h"
#include "core-runtime/devices/emulated_device.h"

#include <fmt/format.h>

namespace dvm {
namespace {

bool mayUseGpu(const Process& process) {
    return gpusAskedFor(process.settings, process.placement) != 0 && process.settings.device != DeviceChoice::Emulated;
}

bool startsGpu(const Process& process) {
    try {
        startCuda(process);
        return true;
    } catch (const Fault&) {
        return false;
    }
}

} // namespace

bool expectsGpu(const Process& process) {
    if (!mayUseGpu(process))
        return false;
    // Such a program may set CUDA_VISIBLE_DEVICES before it starts the driver.
    if (cuda::Driver::usedByProgram())
        return true;
    // A library that starts before main is still there for the program's exit handlers.
    return startsGpu(process);
}

std::vector<DeviceProperties> listDevices(const Process& process) {
    const Settings& settings = process.settings;
    if (mayUseGpu(process) && startsGpu(process))
        return listGpus();
    const bool asksForEmulated =
        settings.device == DeviceChoice::Emulated && gpusAskedFor(settings, process.placement) != 0;
    if (asksForEmulated || settings.compare)
        return {emulatedDeviceProperties(settings.deviceMemory)};
    return {};
}

int defaultDeviceNumber(const Process& process) {
    return mayUseGpu(process) && startsGpu(process) ? defaultGpuNumber(process) : 0;
}

std::unique_ptr<Device> chooseDevice(const Process& process, std::optional<int> number) {
    const Settings& settings = process.settings;
    const std::optional<int> gpus = gpusAskedFor(settings, process.placement);
    const auto emulated = [&] { return makeEmulatedDevice(process.threads, settings.deviceMemory); };

    if (gpus == 0 && !settings.compare)
        return nullptr;
    if (gpus == 0 && settings.device == DeviceChoice::Cuda)
        throw SetupFault("DVMH_DEVICE=cuda asks to compare with a GPU, but DVMH_NUM_CUDAS gives this process none");
    if (gpus == 0 || settings.device == DeviceChoice::Emulated)
        return emulated();

    try {
        auto device = makeCudaDevice(process, number);
        if (gpus > 1)
            process.log.notice(fmt::format("DVMH_NUM_CUDAS asks for {} GPUs, but a process uses only one", *gpus));
        return device;
    } catch (const Fault& fault) {
        if (settings.device == DeviceChoice::Cuda || gpus)
            throw SetupFault(fmt::format("{} asks for a GPU, but {}",
                                         settings.device == DeviceChoice::Cuda ? "DVMH_DEVICE=cuda" : "DVMH_NUM_CUDAS",
                                         fault.what()));
        // On a machine that was meant to have a GPU, going without one must not pass unnoticed.
        if (cuda::Driver::installed() && process.placement.rankOnNode == 0)
            process.log.notice(fmt::format("no GPU is used: {}", fault.what()));
        return settings.compare ? emulated() : nullptr;
    }
}

} // namespace dvm
