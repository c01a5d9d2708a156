// The `host_data` construct.
#include "core-runtime/entry/openacc/program_addresses.h"
#include "core-runtime/entry/runtime.h"

#include <fmt/format.h>

namespace dvm {
namespace {

/// Returns the host's address if the variable is not on the device.
Address addressOnDevice(Operand& operand, const Operand::Section& section, bool mayBeAbsent, MappedData& data,
                        Execution execution) {
    const Address host = operand.view.firstElement();
    if (operand.view.base == 0 || DeviceAddresses::ofProgram().exposureAt(host) != nullptr)
        return host;
    const ByteSet bytes = data.newList(execution).select(operand, section).value_or(ByteSet());
    const ByteRange hull = bytes.empty() ? ByteRange{host, host} : bytes.hull();
    const MappedRange* mapped = hull.empty() ? data.table().holding(hull) : data.table().firstIn(hull);
    if (mapped != nullptr)
        return deviceAddressOf(*mapped, host, operand.view.name);
    if (!mayBeAbsent && !hull.empty())
        data.transfers().reportAbsent({Absence::Kind::Unmapped,
                                       {&operand, section.direction, execution},
                                       hull,
                                       nullptr,
                                       fmt::format("'{}' is not present on the device", operand.view.name)});
    return host;
}

} // namespace

void Runtime::findDeviceAddresses(const dvmh_unit* unit, int number, const dvmh_word* words, dvmh_word* addresses) {
    const dvmh::DataDirective& directive = unit->directives[number];
    refuseInsideLoop(directive.place);
    const std::lock_guard lock(mutex_);
    currentPlace = &directive.place;
    const Timed timed(Activity::Directive, false);
    MappedData& data = openAccOnDevice().mappedData();
    beforeDirective();
    DirectiveWords given = DirectiveWords::read(directive, unit->language, words);
    const Execution execution{&directive.place, ++directiveRuns_[&directive]};
    std::vector<std::size_t> sectionsSeen(given.operands.size());
    data.beginWork(noQueue);
    for (const dvmh::Section& listed : directive.operands.sections) {
        Operand& operand = given.operands[listed.variable];
        const Operand::Section& section = operand.sections[sectionsSeen[listed.variable]++];
        *addresses++ = data.device() != nullptr && given.clauses.condition
                           ? addressOnDevice(operand, section, given.clauses.ifPresent, data, execution)
                           : operand.view.firstElement();
    }
    data.endWork();
}

} // namespace dvm

void dvmh_device_addresses(const dvmh_unit* unit, int directive, const dvmh_word* words, dvmh_word* addresses) {
    dvm::Runtime::call([&](dvm::Runtime& runtime) { runtime.findDeviceAddresses(unit, directive, words, addresses); });
}
