#include "compare/policy/policy.h"

#include <algorithm>
#include <tuple>

namespace dvm {
namespace {

bool selects(const Where& where, const dvmh::Place& place) {
    return where.selects({place.file, place.line, place.text != nullptr ? place.text : "", place.procedure,
                          place.language == dvmh::Language::Fortran});
}

auto narrownessOf(const ToleranceRule& rule) {
    return std::tuple(!rule.variable.empty(), rule.region.narrowness(), rule.realBytes != 0);
}

template <class Setting>
void replaceIfSet(Setting& setting, const Setting& stronger) {
    if (stronger != Setting())
        setting = stronger;
}

} // namespace

bool ToleranceRule::covers(const dvmh::Place& place, const std::string& name, dvmh::Language language) const {
    return matchesName(variable, name, language == dvmh::Language::C) && selects(region, place);
}

void Policy::overlay(Policy stronger) {
    std::ranges::stable_sort(stronger.tolerances, {}, narrownessOf);
    std::ranges::move(stronger.tolerances, std::back_inserter(tolerances));
    std::ranges::move(stronger.waivers, std::back_inserter(waivers));
    replaceIfSet(file, stronger.file);
    replaceIfSet(include, stronger.include);
    replaceIfSet(exclude, stronger.exclude);
    replaceIfSet(failOn, stronger.failOn);
    replaceIfSet(stop, stronger.stop);
    replaceIfSet(requireAll, stronger.requireAll);
    replaceIfSet(check, stronger.check);
    replaceIfSet(sample, stronger.sample);
    replaceIfSet(measureAll, stronger.measureAll);
    replaceIfSet(recordLimit, stronger.recordLimit);
    if (!stronger.record.empty() || !stronger.against.empty()) {
        record = stronger.record;
        against = stronger.against;
    }
}

Tolerances Policy::tolerancesFor(const dvmh::Place& region, const std::string& variable,
                                 dvmh::Language language) const {
    Tolerances chosen;
    for (const ToleranceRule& rule : tolerances) {
        if (!rule.covers(region, variable, language))
            continue;
        for (const auto& [bytes, tolerance] :
             {std::pair(sizeof(float), &chosen.floats), std::pair(sizeof(double), &chosen.doubles),
              std::pair(sizeof(long double), &chosen.longDoubles)})
            if (rule.realBytes == 0 || rule.realBytes == static_cast<int>(bytes))
                *tolerance = rule.tolerance;
    }
    return chosen;
}

bool Policy::leavesOut(const dvmh::Place& region) const {
    const auto selectsIt = [&](const Where& where) { return selects(where, region); };
    return std::ranges::any_of(exclude, selectsIt) || (!include.empty() && std::ranges::none_of(include, selectsIt));
}

Gate Policy::gate() const {
    return {.file = file, .failOn = failOn, .requireAll = requireAll.value_or(false), .waivers = waivers};
}

bool isSampled(long execution, long first) {
    long next = first;
    while (next < execution)
        next = (2 * next) + (next % 2 == 0 ? 1 : 0);
    return execution <= first || execution == next;
}

} // namespace dvm
