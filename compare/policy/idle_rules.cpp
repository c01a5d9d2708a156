#include "compare/policy/idle_rules.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm {
namespace {

/// The functions that a region calls may use the globals of any file.
bool coversVariable(const ToleranceRule& rule, const dvmh::Region& region, const dvmh_unit& unit,
                    const Program& program) {
    const auto isCovered = [&](const dvmh::Variable& variable) {
        return rule.covers(region.place, variable.name, unit.language);
    };
    return std::ranges::any_of(region.operands.variables, isCovered) ||
           std::ranges::any_of(program.units(), [&](const LinkedUnit& other) {
               return std::ranges::any_of(other.unit->globals, isCovered);
           });
}

bool isUsed(const ToleranceRule& rule, const Program& program) {
    for (const LinkedUnit& linked : program.units())
        for (const dvmh::Region& region : linked.unit->regions)
            if (!region.implicit && (rule.variable.empty() ? rule.covers(region.place, "", linked.unit->language)
                                                           : coversVariable(rule, region, *linked.unit, program)))
                return true;
    return false;
}

/// A parallel loop outside regions counts as a region.
bool selectsRegion(const Where& where, const Program& program) {
    const ToleranceRule rule{.region = where};
    return std::ranges::any_of(program.units(), [&](const LinkedUnit& linked) {
        return std::ranges::any_of(linked.unit->regions, [&](const dvmh::Region& region) {
            return rule.covers(region.place, "", linked.unit->language);
        });
    });
}

/// The user may have meant a procedure, and written it as a file or as the text of a line.
std::string hintFor(const Where& where, const Program& program) {
    std::string name = where.spelling().substr(where.spelling().rfind(':') + 1);
    name += name.ends_with("()") ? "" : "()";
    return selectsRegion(Where(name), program) ? fmt::format("; did you mean {}?", name) : "";
}

} // namespace

std::vector<std::string> describeIdleRules(const Policy& policy, const Program& program) {
    std::vector<std::string> sentences;
    for (const auto& [key, places] : {std::pair("include", &policy.include), std::pair("exclude", &policy.exclude)})
        for (const Where& place : *places)
            if (!selectsRegion(place, program))
                sentences.push_back(
                    fmt::format("unused {}: no region is at {}{}", key, place.spelling(), hintFor(place, program)));
    for (const ToleranceRule& rule : policy.tolerances) {
        if ((rule.variable.empty() && rule.region.empty()) || isUsed(rule, program))
            continue;
        const std::string place = rule.region.empty() ? "" : " at " + rule.region.spelling();
        sentences.push_back(rule.variable.empty()
                                ? "unused tolerance: no region is" + place + hintFor(rule.region, program)
                                : fmt::format("unused tolerance: no region{} has a variable {}", place, rule.variable));
    }
    return sentences;
}

} // namespace dvm
