#include "core-runtime/statistics/traffic_ledger.h"

#include "core-runtime/statistics/storage_notes.h"

#include <utility>

namespace dvm {
namespace {

/// The name under which these bytes were first copied. Scalars, and the many blocks that stored pointers may lead to,
/// go by the variable's name.
std::string_view arrayOf(const Part& part, const ByteSet& bytes) {
    const Operand* operand = part.operand;
    if (operand != nullptr &&
        (operand->form == dvmh::Form::Scalar || !operand->reachedFrom.empty() || operand->has(dvmh::Followed)))
        return operand->name();
    auto& arrays = StatisticsNotes::of(part.storage).arrays;
    const ByteRange moved = bytes.hull();
    const auto known = std::ranges::find_if(arrays, [&](const auto& array) { return array.first.overlaps(moved); });
    if (known != arrays.end())
        return known->second;
    if (operand == nullptr)
        return "";
    const bool isInArray = operand->whole && operand->whole->overlaps(moved);
    return arrays.emplace_back(isInArray ? *operand->whole : part.storage.range, operand->name()).second;
}

} // namespace

void TrafficLedger::moving(const Part& part, const ByteSet& bytes, bool toDevice) {
    if (bytes.empty() || part.execution.place == nullptr)
        return;
    const std::string_view variable = part.operand != nullptr ? part.operand->name() : std::string_view();
    const std::string_view array = arrayOf(part, bytes);
    std::vector<Entry>& entries = byPlaceAndDirection_[{part.execution.place, toDevice}];
    auto entry = std::ranges::find_if(
        entries, [&](const Entry& own) { return own.traffic.variable == variable && own.traffic.array == array; });
    if (entry == entries.end()) {
        entry = entries.emplace(entry);
        entry->traffic = {SourceLine::of(*part.execution.place), std::string(variable), std::string(array), toDevice};
    }
    entry->traffic.bytes += bytes.size();
    if (std::exchange(entry->latestExecution, part.execution.number) != part.execution.number)
        ++entry->traffic.copies;
}

std::vector<Traffic> TrafficLedger::entries() const {
    std::vector<Traffic> all;
    for (const auto& [key, entries] : byPlaceAndDirection_)
        for (const Entry& entry : entries)
            all.push_back(entry.traffic);
    return all;
}

} // namespace dvm
