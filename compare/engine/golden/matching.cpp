#include "compare/engine/golden/matching.h"

#include "compare/report/where.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace dvm::golden {
namespace {

constexpr std::size_t paired = SIZE_MAX;

Region describe(const dvmh::Region& region) {
    std::set<std::string_view> names;
    for (const dvmh::Variable& variable : region.operands.variables)
        names.insert(variable.name);
    // Only ASCII is sure to survive a round trip through JSON.
    std::string directive = squeezed(region.place.text != nullptr ? region.place.text : "");
    std::erase_if(directive, [](unsigned char c) { return c >= 0x80; });
    return {.file = region.place.file,
            .line = region.place.line,
            .directive = directive,
            .variables = fmt::to_string(fmt::join(names, ",")),
            .procedure = region.place.procedure,
            .isFortran = region.place.language == dvmh::Language::Fortran};
}

using Numbers = std::vector<std::size_t>;
using MatchKey = std::string (*)(const Region&);

Numbers inFile(const std::vector<Region>& regions, const Path& name) {
    Numbers numbers;
    for (std::size_t number = 0; number < regions.size(); ++number)
        if (Path(regions[number].file).filename() == name)
            numbers.push_back(number);
    return numbers;
}

} // namespace

RegionCatalogue::RegionCatalogue(const Program& program) {
    for (const LinkedUnit& unit : program.units())
        for (const dvmh::Region& region : unit.unit->regions)
            if (!region.implicit)
                linked.push_back(&region);
    std::ranges::stable_sort(linked, {}, [](const dvmh::Region* region) {
        return std::pair(std::string_view(region->place.file), region->place.line);
    });
    for (const dvmh::Region* region : linked)
        regions.push_back(describe(*region));
}

std::optional<std::size_t> counterpartOf(std::size_t number, const std::vector<Region>& present,
                                         const std::vector<Region>& recorded) {
    const Path name = Path(present[number].file).filename();
    Numbers unpairedPresent = inFile(present, name);
    Numbers unpairedRecorded = inFile(recorded, name);
    for (const MatchKey keyOf : std::initializer_list<MatchKey>{
             [](const Region& r) { return r.directive + " " + r.variables; },
             [](const Region& r) { return r.variables; }, [](const Region& r) { return r.directive; },
             [](const Region&) { return std::string(); }}) {
        std::map<std::string, std::pair<std::vector<std::size_t*>, std::vector<std::size_t*>>> alike;
        for (std::size_t& own : unpairedPresent)
            alike[keyOf(present[own])].first.push_back(&own);
        for (std::size_t& other : unpairedRecorded)
            alike[keyOf(recorded[other])].second.push_back(&other);
        for (const auto& [key, sides] : alike)
            for (std::size_t i = 0; sides.first.size() == sides.second.size() && i < sides.first.size(); ++i) {
                if (*sides.first[i] == number)
                    return *sides.second[i];
                *sides.first[i] = *sides.second[i] = paired;
            }
        std::erase(unpairedPresent, paired);
        std::erase(unpairedRecorded, paired);
    }
    return std::nullopt;
}

} // namespace dvm::golden
