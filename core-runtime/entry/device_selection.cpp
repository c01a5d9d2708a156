// The program's own choice of a device. A process uses one GPU at a time, or the host.
#include "core-runtime/entry/choose_device.h"
#include "core-runtime/entry/runtime.h"

#include <fmt/format.h>

namespace dvm {

void Runtime::chooseDeviceByEnvironment() {
    const Settings& settings = process_.settings;
    const DeviceRequest request = readDeviceRequest(settings);
    if (!deviceChosen_)
        deviceNumber_ = request.number;
    // DVMH_DEVICE comes first, and a comparison needs a device whatever the program would use.
    if (settings.device != DeviceChoice::Auto || settings.compare)
        return;
    hostChosen_ = request.type == DeviceRequest::Type::Host;
    if (request.type != DeviceRequest::Type::Gpu || gpusAskedFor(settings, process_.placement) == 0)
        return;
    if (devices().empty())
        throw SetupFault(
            "ACC_DEVICE_TYPE asks for a GPU, but none can be used; DVMH_DEVICE=emulated runs the program without one");
}

const std::vector<DeviceProperties>& Runtime::devices() {
    if (!devices_)
        devices_ = listDevices(process_);
    if (deviceChosen_ && !device_)
        devices_->clear();
    return *devices_;
}

acc_device_t Runtime::deviceType(acc_device_t named) {
    openAcc();
    if (named == acc_device_not_host)
        return acc_device_nvidia;
    if (named == acc_device_default)
        return devices().empty() ? acc_device_host : acc_device_nvidia;
    if (named == acc_device_current || named == acc_device_none)
        return hostChosen_ || devices().empty() ? acc_device_host : acc_device_nvidia;
    return named;
}

/// Ranks often ask for the GPU of their own number, so numbers wrap around.
int Runtime::deviceNumber() {
    const auto count = static_cast<int>(devices().size());
    return deviceNumber_ && count > 0 ? *deviceNumber_ % count : defaultDeviceNumber(process_);
}

Device* Runtime::openedDevice(int number) {
    return device_ && deviceNumber() == number ? device_.get() : nullptr;
}

MappedData& Runtime::dataOnDevice() {
    MappedData& data = openAcc().mappedData();
    if (!data.table().empty())
        data.useDevice(device_.get());
    return data;
}

void Runtime::selectDevice(acc_device_t named, std::optional<Index> number, Execution execution) {
    const acc_device_t type = deviceType(named);
    if (type != acc_device_host && type != acc_device_nvidia)
        throw Fault(*execution.place, fmt::format("there is no device of the type {}", static_cast<int>(named)));
    if (MappedData& data = openAcc().mappedData(); type == acc_device_host && data.device() != nullptr)
        data.transfers().await(allQueues, noQueue, execution);
    hostChosen_ = type == acc_device_host;
    if (hostChosen_ || !number || devices().empty())
        return;
    const int before = deviceNumber();
    deviceNumber_ = *number >= 0 ? std::optional(static_cast<int>(*number)) : std::nullopt;
    if (!device_ || deviceNumber() == before)
        return;
    MappedData& data = dataOnDevice();
    const bool held = data.holdsData();
    data.shutDown(execution);
    if (held || device_->bytesInUse() > 0)
        throw Fault(*execution.place,
                    fmt::format("GPU {} cannot be chosen while GPU {} holds data: a process uses one GPU at a time, so "
                                "start one process for each",
                                deviceNumber(), before));
    device_->finish();
    openDevice();
}

void Runtime::startDevice(acc_device_t named, std::optional<Index> number, Execution execution) {
    if (deviceType(named) != acc_device_nvidia || devices().empty())
        return;
    selectDevice(named, number, execution);
    openAccOnDevice();
}

void Runtime::stopDevice(acc_device_t named, std::optional<Index> number, Execution execution) {
    if (deviceType(named) == acc_device_nvidia && device_ &&
        (!number || *number < 0 || *number % std::ssize(devices()) == deviceNumber()))
        dataOnDevice().shutDown(execution);
}

void Runtime::runDeviceDirective(dvmh::Action action, const RunTimeClauses& clauses, Execution execution) {
    if (!clauses.condition)
        return;
    if (clauses.defaultQueue)
        openAcc().mappedData().setDefaultQueue(*clauses.defaultQueue);
    std::vector<Index> types = clauses.deviceTypes;
    if (types.empty())
        types.push_back(acc_device_current);
    for (const Index word : types) {
        const auto type = static_cast<acc_device_t>(word);
        if (action == dvmh::Action::StartDevice)
            startDevice(type, clauses.deviceNumber, execution);
        else if (action == dvmh::Action::StopDevice)
            stopDevice(type, clauses.deviceNumber, execution);
        else
            selectDevice(type, clauses.deviceNumber, execution);
    }
}

} // namespace dvm
