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

/// Whether a step that `counts` changes the region's own copy of the variable.
template <class Counts>
bool someStepSets(const Operand& operand, const RegionRun& run, const Counts& counts) {
    const auto number = &operand - run.operands.data();
    return std::ranges::any_of(run.region().steps, [&](const dvmh::Step& step) {
        const dvmh::Use* use = std::ranges::find(step.uses, number, &dvmh::Use::variable);
        return counts(step) && use != step.uses.end() && (use->access & dvmh::Written) != 0;
    });
}

} // namespace

WrongScalars::WrongScalars(ProcessJournal& journal, HostGuards& guards) : journal_(journal), guards_(guards) {
    guards.addListener([this](const GuardedAccess& access) { touched(access); });
}

void WrongScalars::regionBegins(const RegionRun& run) {
    beforeRegion_.clear();
    for (const Operand& operand : run.operands)
        if (const std::optional<dvmh::Direction> hint = hintOf(operand);
            hint && hint != dvmh::Direction::In && operand.view.base != 0 && operand.isTracked())
            beforeRegion_.emplace(&operand - run.operands.data(), valueAt(operand.view.declared()));
}

void WrongScalars::regionEnds(const RegionRun& run) {
    for (auto& [number, before] : std::exchange(beforeRegion_, {}))
        judgeLoss(run.operands[number], std::move(before), run);
}

void WrongScalars::judgeLoss(const Operand& operand, std::vector<std::byte> before, const RegionRun& run) {
    const bool changed = operand.holding == Holding::Private && before != valueAt(operand.view.declared());
    const dvmh::Step* loop = loopThatSets(operand, run);
    const Address place = operand.view.base;
    if (hintOf(operand) == dvmh::Direction::Out) {
        if (!changed)
            return;
        const bool isPresent = PresentTable::ofProgram().holding(operand.view.declared()) != nullptr;
        Finding finding = losesResult(operand, run, loop, isPresent);
        // The program can only have meant the device's copy.
        if (isPresent)
            journal_.record(std::move(finding));
        else
            add(place, std::move(before), std::move(finding), loop == nullptr);
        return;
    }
    // Iterations that share the scalar are reported by the access checker.
    if (someStepSets(operand, run, [](const dvmh::Step& step) { return step.axes.count > 0; }))
        return;
    const bool onlyInCopies = hintOf(operand) != dvmh::Direction::Plain && loop == nullptr && !run.reduces(operand) &&
                              !someStepSets(operand, run, [](const dvmh::Step&) { return true; });
    if (!changed && !onlyInCopies)
        return;
    Finding finding = losesTemporary(operand, run);
    // Gangs that each adjust the host's value can only mean their own copies.
    if (hintOf(operand) == dvmh::Direction::InLocal && run.region().kind == dvmh::RegionKind::Gangs)
        finding.severity = Severity::Warning;
    add(place, std::move(before), std::move(finding), true, !changed);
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

void WrongScalars::add(Address place, std::vector<std::byte> value, Finding finding, bool standsAtReader,
                       bool isTemporary) {
    const ByteRange bytes{place, place + std::ssize(value)};
    forget(bytes);
    scalars_.emplace(
        place, Scalar{std::move(value), StackFrame::holding(place), std::move(finding), standsAtReader, isTemporary});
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

void WrongScalars::sends(ByteRange bytes, const dvmh::Place& directive) {
    if (const auto scalar = scalars_.find(bytes.begin); scalar != scalars_.end() && scalar->second.isTemporary)
        forget(bytes);
    reads(bytes, directive);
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
