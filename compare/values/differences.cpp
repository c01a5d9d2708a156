#include "compare/values/differences.h"

#include <cstring>

namespace dvm {
namespace {

constexpr Index bytesPerTask = Index{64} << 10;
constexpr Index bytesPerGlance = 512;
constexpr std::size_t samplesPerTask = 16;
constexpr std::size_t mostSamples = 256;

bool equalBytes(ByteRange bytes, Index offset) {
    return bytes.empty() || std::memcmp(bytesAt(bytes.begin), bytesAt(bytes.begin + offset), bytes.size()) == 0;
}

/// The device's value of a member of which only the bytes `known` are at hand; the host's stand in for the rest.
std::vector<std::byte> completed(ByteRange member, ByteRange known, Index offset) {
    std::vector<std::byte> value(bytesAt(member.begin), bytesAt(member.end));
    std::memcpy(value.data() + (known.begin - member.begin), bytesAt(known.begin + offset), known.size());
    return value;
}

std::vector<std::byte> valueAt(Address address, const Member& member) {
    return {bytesAt(address), bytesAt(address + member.type->size)};
}

} // namespace

template <class Visit>
bool Differences::differs(Index number, ByteRange bytes, Index offset, Spread& spread, const Visit& visit) const {
    const Operand& operand = elements_.operand();
    const Address element = operand.view.addressOfElement(number);
    bool any = false;
    forEachMember(*operand.view.element, [&](const Member& member) {
        const ByteRange place{element + member.offset, element + member.offset + member.type->size};
        const ByteRange known = place & bytes;
        if (equalBytes(known, offset))
            return true;
        const std::vector<std::byte> whole =
            known == place ? std::vector<std::byte>() : completed(place, known, offset);
        const Address device = whole.empty() ? place.begin + offset : addressOf(whole.data());
        spread.widen(*member.type, place.begin, device);
        if (agree(member, place.begin, device, tolerances_))
            return true;
        visit(member, place.begin, device);
        return any = spread.beyond = true;
    });
    return any;
}

Differences::Batch Differences::scan(Interval numbers, ByteRange bytes, Index offset) const {
    const ArrayView& view = elements_.operand().view;
    const Index glance = std::max<Index>(bytesPerGlance / view.element->size, 1);
    Batch found;
    const auto measure = [&](const Member& member, Address host, Address device) {
        const Gap gap = gapBetween(*member.type, host, device);
        const bool widest = gap.tolerance > found.gap.tolerance;
        found.gap = wider(found.gap, gap);
        if (!widest && found.samples.size() == samplesPerTask)
            return;
        found.samples.insert(widest ? found.samples.begin() : found.samples.end(),
                             {member, host, valueAt(host, member), valueAt(device, member)});
        if (found.samples.size() > samplesPerTask)
            found.samples.pop_back();
    };
    for (Index first = numbers.first; first <= numbers.last; first += glance) {
        const Index end = std::min(first + glance, numbers.last + 1);
        if (equalBytes(ByteRange{view.addressOfElement(first), view.addressOfElement(end)} & bytes, offset))
            continue;
        for (Index number = first; number < end; ++number) {
            if (!differs(number, bytes, offset, found.spread, measure))
                continue;
            if (found.runs.empty() || found.runs.back().last + 1 < number)
                found.runs.push_back({number, number});
            found.runs.back().last = number;
        }
    }
    return found;
}

void Differences::add(Batch batch) {
    for (const Interval run : batch.runs)
        elements_.add(run);
    std::ranges::move(batch.samples, std::inserter(samples_, batch.gap.tolerance > gap_.tolerance ? samples_.begin()
                                                                                                  : samples_.end()));
    samples_.erase(samples_.begin() + std::min(samples_.size(), mostSamples), samples_.end());
    gap_ = wider(gap_, batch.gap);
    spread_.widen(batch.spread);
}

void Differences::examine(ByteRange bytes, Index offset) {
    if (bytes.empty())
        return;
    const ArrayView& view = elements_.operand().view;
    const Interval numbers{view.elementAt(bytes.begin), view.elementAt(bytes.end - 1)};
    const Index perTask = std::max<Index>(bytesPerTask / view.element->size, 1);
    const Index tasks = roundUp(numbers.size(), perTask) / perTask;
    std::vector<Batch> found(tasks);
#pragma omp parallel for schedule(dynamic) num_threads(threads_) if (tasks > 2)
    for (Index task = 0; task < tasks; ++task) {
        const Index first = numbers.first + (task * perTask);
        found[task] = scan({first, std::min(first + perTask - 1, numbers.last)}, bytes, offset);
    }
    for (Batch& batch : found)
        add(std::move(batch));
    if (!empty() && example_.empty())
        describeFirst(bytes, offset);
}

void Differences::describeFirst(ByteRange bytes, Index offset) {
    const ArrayView& view = elements_.operand().view;
    differs(elements_.first(), bytes, offset, spread_, [&](const Member& member, Address host, Address device) {
        if (!example_.empty())
            return;
        example_ = view.spell(elements_.first()) + spellMember(*view.element, member) + " is " +
                   spellValue(member, host) + " on the CPU, " + spellValue(member, device) + " on the device";
    });
}

} // namespace dvm
