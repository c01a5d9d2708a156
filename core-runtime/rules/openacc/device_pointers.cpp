// The pointers of a compute construct that hold device addresses. The runtime knows data by its host addresses, so such
// a pointer is bound to the mapped range whose copy it leads into.
#include "core-runtime/data/device_addresses.h"
#include "core-runtime/rules/openacc/region_data.h"

#include <fmt/format.h>

namespace dvm {

bool RegionData::bindDevicePointer(Operand& operand, bool isListed) {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    const Exposure* exposure = addresses.any() ? addresses.reachedFrom(operand.view.base) : nullptr;
    if (exposure == nullptr && !isListed)
        return false;
    if (exposure == nullptr && data_.space().objectAt(operand.view.base)) {
        data_.transfers().reportAbsent(
            {Absence::Kind::Unmapped,
             {&operand, dvmh::Direction::IsDeviceAddress, run_.execution()},
             {operand.view.base, operand.view.base},
             nullptr,
             fmt::format("'{}' is listed in deviceptr, but holds an address on the host", operand.view.name)});
        holdAbsent(operand);
        return true;
    }
    refuseUseOnHost(operand);
    if (exposure == nullptr) {
        const std::string user = fmt::format("deviceptr({})", operand.view.name);
        addresses.exposureAt(operand.view.base, user);
        if (addresses.areAliases())
            throw Fault(run_.region().place, addresses.describeUnknown(user, operand.view.base));
        operand.holding = Holding::DeviceAddress;
        return true;
    }
    operand.view.base += exposure->toHost();
    for (Operand::Section& section : operand.sections)
        section.storedPointer = {}; // A member that holds a device address needs no attachment.
    operand.block.reset();
    operand.whole.reset();
    operand.locate(data_.space());
    holdMapped(operand, *exposure->mapped());
    noteAlias(*exposure);
    return true;
}

/// Host code still has the device's address, so it would crash with a GPU.
void RegionData::refuseUseOnHost(const Operand& operand) const {
    const std::string& name = operand.view.name;
    if (run_.target.device == nullptr || run_.target.apart)
        throw Fault(run_.region().place,
                    fmt::format("the construct runs on the CPU, which cannot use the device address in '{}'", name));
    const auto number = &operand - run_.operands.data();
    for (const dvmh::Step& step : run_.region().steps)
        for (const dvmh::Use& use : step.uses)
            if (use.variable == number && (use.access & dvmh::OnHost) != 0)
                throw Fault(step.place, fmt::format("the bounds and conditions around parallel loops are evaluated on "
                                                    "the host, so they cannot read through the device address in '{}'",
                                                    name));
}

std::optional<Block> RegionData::findAliasedTarget(StoredPointer& pointer) {
    DeviceAddresses& addresses = DeviceAddresses::ofProgram();
    const Exposure* exposure =
        addresses.areAliases() && addresses.any() ? addresses.reachedFrom(pointer.value) : nullptr;
    if (exposure == nullptr)
        return std::nullopt;
    if (run_.target.device == nullptr || run_.target.apart)
        refuseUseOnHost(pointer.root);
    pointer.value += exposure->toHost();
    noteAlias(*exposure);
    return Block{exposure->host};
}

void RegionData::noteAlias(const Exposure& exposure) {
    if (DeviceAddresses::ofProgram().areAliases() && std::ranges::find(run_.aliases, &exposure) == run_.aliases.end())
        run_.aliases.push_back(&exposure);
}

} // namespace dvm
