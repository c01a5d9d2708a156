#include "translator/constructs/planning/explanation.h"

#include "translator/constructs/planning/loop_checks.h"
#include "translator/model/variable_uses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace dvm::constructs {
namespace {

using namespace model;
using dvmh::Direction;

/// Null for a direction that no such region has.
const char* treatmentOf(Direction direction) {
    static const std::map<Direction, const char*> treatments = {
        {Direction::MapToFrom, "copied in and out, unless present"},
        {Direction::MapTo, "copied in, unless present"},
        {Direction::MapFrom, "copied out, unless present"},
        {Direction::MapOnly, "allocated, unless present"},
        {Direction::MustBeMapped, "must be present"},
        {Direction::IfMapped, "used on the device only if present"},
        {Direction::Attach, "attached"},
        {Direction::IsDeviceAddress, "addresses on the device"},
        {Direction::Private, "each gang's own, with no first value"},
        {Direction::Out, "each gang's own, so the value that it gets is lost"},
        {Direction::FirstPrivate, "each gang's own, with the host's value"}};
    return treatments.contains(direction) ? treatments.at(direction) : nullptr;
}

Direction defaultOf(const Variable& variable, const Region& region) {
    if (variable.form == dvmh::Form::Scalar && isScalar(variable) && !variable.member)
        return region.kind == dvmh::RegionKind::Kernels ? Direction::MapToFrom : Direction::FirstPrivate;
    return region.defaultMapped ? Direction::MustBeMapped : Direction::MapToFrom;
}

void addData(const Region& region, std::vector<Remark>& remarks) {
    std::map<std::pair<bool, Direction>, std::vector<std::string>> names; // By whether no clause lists them.
    VariableSet listed;
    for (const Section& section : region.operands.sections) {
        // Such a section is only a hint for a comparison.
        if (treatmentOf(section.direction) == nullptr)
            continue;
        listed.insert(section.variable);
        names[{section.implicit, section.direction}].push_back(section.variable->name);
    }
    VariableSet used;
    for (const Step& step : region.steps) {
        used.merge(namedIn(*step.body.code));
        for (const Reduction& reduction : step.reductions)
            used.insert(reduction.variable);
        for (const auto& [copy, original] : step.firstPrivates)
            used.insert(original);
    }
    for (const Variable* variable : region.operands.variables)
        if (used.contains(variable) && !listed.contains(variable))
            names[{true, defaultOf(*variable, region)}].push_back(variable->name);
    for (const auto& [key, list] : names)
        if (const char* treatment = treatmentOf(key.second); treatment != nullptr)
            remarks.push_back({region.place.position, fmt::format("{}: {}{}", fmt::join(list, ", "), treatment,
                                                                  key.first ? " (implicit)" : "")});
}

std::string explain(const Step& step, bool hasLanes) {
    if (step.axes.empty())
        return fmt::format("one {} runs the statements from here", hasLanes ? "gang" : "thread");
    std::vector<std::string> indices;
    for (const Axis& axis : step.axes)
        indices.push_back(axis.index->name);
    std::string text =
        step.wholeOnHost ? "the array statement" : fmt::format("the loop over {}", fmt::join(indices, ", "));
    text += " is divided among " + describe({.gang = true, .vector = !hasLanes});
    std::vector<std::string> reduced;
    for (const Reduction& reduction : step.reductions)
        reduced.push_back(reduction.variable->name + (reduction.inferred ? " (no clause)" : ""));
    if (!reduced.empty())
        text += fmt::format("; it reduces {}", fmt::join(reduced, ", "));
    std::vector<std::string> privates;
    for (const Variable* variable : step.privates)
        privates.push_back(variable->name);
    return privates.empty() ? text : fmt::format("{}; each iteration has its own {}", text, fmt::join(privates, ", "));
}

std::string print(std::vector<Remark> remarks) {
    std::ranges::stable_sort(remarks, {}, [](const Remark& remark) { return remark.position.line; });
    std::string text;
    for (const auto& [position, remark] : remarks)
        text += fmt::format("{}:{}: info: {}\n", position.file, position.line, remark);
    return text;
}

} // namespace

std::string explain(const Unit& unit, const analysis::UnitFacts& facts) {
    std::vector<Remark> remarks;
    for (const Function& function : unit.functions)
        remarks.insert(remarks.end(), function.remarks.begin(), function.remarks.end());
    for (std::size_t number = 0; number < unit.regions.size(); ++number) {
        const Region& region = unit.regions[number];
        if (region.kind == dvmh::RegionKind::Tracked)
            continue;
        addData(region, remarks);
        for (std::size_t step = 0; step < region.steps.size(); ++step)
            if (region.steps[step].kind == StepKind::Kernel)
                remarks.push_back({region.steps[step].place.position,
                                   explain(region.steps[step], facts.regions[number].steps[step].effects.hasLanes)});
        remarks.insert(remarks.end(), region.remarks.begin(), region.remarks.end());
    }
    return print(std::move(remarks));
}

} // namespace dvm::constructs
