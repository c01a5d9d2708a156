#include "compare/engine/mapped/wrong_scalars.h"

#include "compare/engine/mapped/mapping_wording.h"
#include "core-runtime/rules/openacc/region_data.h"

#include <algorithm>

namespace dvm {
namespace {

std::vector<std::byte> valueAt(ByteRange bytes) {
    return {bytesAt(bytes.begin), bytesAt(bytes.end)};
}

/// The parallel loop whose iterations set the variable; null if other statements do.
const dvmh::Step* loopThatSets(const Operand& operand, const RegionRun& run) {
    const auto number = &operand - run.operands.data();
    const dvmh::List<dvmh::Step> steps = run.region().steps;
    const dvmh::Step* found = std::ranges::find_if(steps, [&](const dvmh::Step& step) {
        return std::ranges::count(step.lastValues, number, &dvmh::LastValue::variable) > 0;
    });
    return found != steps.end() ? found : nullptr;
}

} // namespace

WrongScalars::WrongScalars(ProcessJournal& journal, HostGuards& guards) : journal_(journal), guards_(guards) {
    guards.addListener([this](const GuardedAccess& access) { touched(access); });
}

void WrongScalars::regionBegins(const RegionRun& run) {
    beforeRegion_.clear();
    for (const Operand& operand : run.operands)
        if (operand.holding == Holding::Private && isMeantAsResult(operand))
            beforeRegion_.emplace(operand.view.base, valueAt(operand.view.declared()));
}

void WrongScalars::regionEnds(const RegionRun& run) {
    for (const Operand& operand : run.operands) {
        auto before = beforeRegion_.extract(operand.holding == Holding::Private ? operand.view.base : 0);
        if (before.empty() || before.mapped() == valueAt(operand.view.declared()))
            continue;
        const dvmh::Step* loop = loopThatSets(operand, run);
        const bool isPresent = PresentTable::ofProgram().holding(operand.view.declared()) != nullptr;
        Finding finding = losesResult(operand, run, loop, isPresent);
        // The program can only have meant the device's copy.
        if (isPresent)
            journal_.record(std::move(finding));
        else
            add(before.key(), std::move(before.mapped()), std::move(finding), loop == nullptr);
    }
}

void WrongScalars::copiesToHost(const ByteSet& bytes, const Operand& operand, Execution execution) {
    PresentTable& table = PresentTable::ofProgram();
    const ByteRange hull = bytes.hull();
    const auto end = table.attachments().lower_bound(hull.end);
    for (auto entry = table.attachments().lower_bound(hull.begin); entry != end; ++entry) {
        const ByteRange pointer{entry->first, entry->first + Index{sizeof(Address)}};
        if (const MappedRange* target = table.targetOf(pointer.begin);
            target != nullptr && !(bytes & ByteSet(pointer)).empty())
            add(pointer.begin, valueAt(pointer), fetchesAttached(operand, *target, execution), false);
    }
}

void WrongScalars::add(Address place, std::vector<std::byte> value, Finding finding, bool standsAtReader) {
    const ByteRange bytes{place, place + std::ssize(value)};
    forget(bytes);
    scalars_.emplace(place, Scalar{std::move(value), StackFrame::holding(place), std::move(finding), standsAtReader});
    guards_.set(ByteSet(bytes), true);
}

std::map<Address, WrongScalars::Scalar> WrongScalars::take(ByteRange bytes) {
    std::map<Address, Scalar> taken;
    auto entry = scalars_.upper_bound(bytes.begin);
    if (entry != scalars_.begin())
        --entry;
    while (entry != scalars_.end() && entry->first < bytes.end) {
        const auto current = entry++;
        if (const ByteRange own{current->first, current->first + std::ssize(current->second.value)};
            own.overlaps(bytes)) {
            guards_.clear(own);
            taken.insert(scalars_.extract(current));
        }
    }
    return taken;
}

void WrongScalars::forget(ByteRange bytes) {
    take(bytes);
}

void WrongScalars::reads(ByteRange bytes, const dvmh::Place& reader) {
    for (auto& [place, scalar] : take(bytes)) {
        if ((scalar.frame && scalar.frame->hasReturned()) ||
            scalar.value != valueAt({place, place + std::ssize(scalar.value)}))
            continue;
        addReader(scalar.finding, reader, scalar.standsAtReader);
        journal_.record(std::move(scalar.finding));
    }
}

void WrongScalars::touched(const GuardedAccess& access) {
    if (access.writes || scalars_.empty()) {
        forget(access.bytes);
        return;
    }
    Operand operand = operandOfCall(access.bytes, dvmh::Direction::ToDevice, AddressSpace::ofProgram());
    const auto next = scalars_.lower_bound(access.bytes.begin);
    const Finding& nearest = (next != scalars_.end() ? next : std::prev(next))->second.finding;
    operand.view.name = nearest.variable;
    const CallSite& site = access.locate(operand).site;
    reads(access.bytes, {site.file.c_str(), site.statement.line, site.statement.firstLine.c_str(), site.path.c_str()});
}

} // namespace dvm
