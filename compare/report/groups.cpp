#include "compare/report/groups.h"

#include "compare/report/merge.h"
#include "compare/report/notation.h"
#include "compare/report/text.h"

#include <boost/pending/disjoint_sets.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

namespace dvm {
namespace {

/// Puts the items with equal keys together, in the order in which the keys first appear.
template <class Item, class KeyOf>
std::vector<std::vector<Item>> gatheredBy(const std::vector<Item>& items, const KeyOf& keyOf) {
    std::map<decltype(keyOf(items.front())), std::size_t> numbers;
    std::vector<std::vector<Item>> groups;
    for (const Item& item : items) {
        const auto [entry, isNew] = numbers.try_emplace(keyOf(item), groups.size());
        (isNew ? groups.emplace_back() : groups[entry->second]).push_back(item);
    }
    return groups;
}

auto readingOrderOf(const Finding* finding) {
    const bool isAdvice = finding->cause == Cause::LooseTolerance || finding->cause == Cause::Recopied;
    return std::tuple(finding->severity, isAdvice, isAboutValues(finding->cause), finding->moment);
}

/// A variable whose storage is unknown, such as a scalar, is known by its name alone.
std::pair<bool, std::string> arrayKeyOf(const Finding& finding) {
    if (!finding.storage.empty())
        return {true, finding.storage};
    return {false, finding.language == dvmh::Language::C ? finding.variable : squeezed(finding.variable)};
}

/// Each process has its own key for an array, so keys belong together if one fault has both.
std::vector<ArrayGroup> groupByArray(const std::vector<const Finding*>& ofOneKind) {
    const auto faults = gatheredBy(ofOneKind, [](const Finding* finding) { return faultOf(*finding); });
    boost::disjoint_sets_with_storage<> sets(faults.size());
    std::map<std::pair<bool, std::string>, std::size_t> firstFaultOfKey;
    for (std::size_t number = 0; number < faults.size(); ++number)
        for (const Finding* finding : faults[number])
            sets.union_set(number, firstFaultOfKey.try_emplace(arrayKeyOf(*finding), number).first->second);

    std::vector<ArrayGroup> arrays;
    std::map<std::size_t, std::size_t> arrayOfSet;
    for (std::size_t number = 0; number < faults.size(); ++number) {
        const auto [entry, isNew] = arrayOfSet.try_emplace(sets.find_set(number), arrays.size());
        (isNew ? arrays.emplace_back() : arrays[entry->second]).faults.push_back({faults[number]});
    }
    return arrays;
}

std::vector<int> ranksOf(std::span<const Finding* const> findings) {
    std::set<int> ranks;
    for (const Finding* finding : findings)
        ranks.insert(finding->ranks.begin(), finding->ranks.end());
    return {ranks.begin(), ranks.end()};
}

std::vector<std::string> elementsOfEach(std::span<const Finding* const> findings, int processes, std::size_t most) {
    const auto where = [&](const std::vector<int>& ranks) {
        return processes > 1 ? "on " + spellRanks(ranks) : "in one run";
    };
    std::vector<std::string> lines;
    for (const Finding* finding : findings.first(std::min(most, findings.size())))
        if (const std::string elements = describeElements(*finding); !elements.empty())
            lines.push_back(fmt::format("{}, {}", where(finding->ranks), elements));
    if (findings.size() > most && !lines.empty())
        lines.push_back(fmt::format("{}, other elements", where(ranksOf(findings.subspan(most)))));
    return lines;
}

} // namespace

Finding DistinctFault::joined(int processes, std::size_t mostSets) const {
    Finding whole = first();
    if (findings.size() == 1)
        return whole;
    for (const Finding* other : std::span(findings).subspan(1))
        addRepeats(whole, *other);
    const std::vector<std::string> elements = elementsOfEach(findings, processes, mostSets);
    whole.details.insert(whole.details.begin(), elements.begin(), elements.end());
    whole.indices.reset();
    return whole;
}

std::vector<KindGroup> groupFindings(std::span<const Finding> findings) {
    std::vector<const Finding*> ordered;
    for (const Finding& finding : findings)
        ordered.push_back(&finding);
    std::ranges::stable_sort(ordered, {}, readingOrderOf);
    const auto keyOf = [](const Finding* finding) { return std::pair(finding->severity, kindOf(*finding)); };
    std::vector<KindGroup> kinds;
    for (const auto& ofOneKind : gatheredBy(ordered, keyOf))
        kinds.push_back({groupByArray(ofOneKind)});
    return kinds;
}

long countFaults(std::span<const ArrayGroup> arrays) {
    long count = 0;
    for (const ArrayGroup& array : arrays)
        count += std::ssize(array.faults);
    return count;
}

long countFaults(std::span<const KindGroup> kinds) {
    long count = 0;
    for (const KindGroup& kind : kinds)
        count += countFaults(kind.arrays);
    return count;
}

} // namespace dvm
