#include "compare/tools/placement/region_footprints.h"

#include "compare/tools/sections/union.h"

#include <boost/algorithm/string/predicate.hpp>

namespace dvm::placement {
namespace {

/// A footprint, and the statement at the region's top level that it belongs to.
struct StepFootprint {
    const Statement* step;
    bool writes;
    Footprint footprint;
};

std::optional<StepFootprint> hoistToRegion(const Node& node, const Statement& region, sections::Context& context) {
    std::optional<sections::Hoisting> hoisting = sections::Hoisting::from(*node.use, context);
    const Statement* step = nullptr;
    for (const flow::Spot around : flow::spotsAround(node.spot(), context.program)) {
        if (!hoisting)
            break;
        const Statement& inner = hoisting->statement();
        const bool isAtTop = context.program.siteOf(inner).parent == nullptr;
        const flow::Instance* callee = node.instance;
        while (isAtTop && callee->caller != around.instance)
            callee = callee->caller;
        if (!(isAtTop ? hoisting->toCaller(*callee) : hoisting->toParent()))
            break;
        const bool isOutside = around.statement->kind == Statement::Kind::Block || around.statement == &region;
        if (!isOutside || step == nullptr)
            step = isOutside ? &inner : nullptr;
        if (around.statement != &region)
            continue;
        if (hoisting->needsCaller())
            break;
        Footprint footprint = hoisting->footprint();
        tidy(footprint, region, context);
        return StepFootprint{step, node.is(flow::Touch::Write), std::move(footprint)};
    }
    return std::nullopt;
}

bool isAccessIn(const Node& node, const Statement& region, const flow::WholeProgram& program) {
    return (node.is(flow::Touch::Read) || node.is(flow::Touch::Write)) &&
           std::ranges::count(flow::spotsAround(node.spot(), program), &region, &flow::Spot::statement) > 0;
}

void addFootprint(std::vector<Footprint>& all, Footprint next, sections::Algebra& algebra) {
    for (auto other = all.begin(); other != all.end(); ++other) {
        // Of two that are equal, the one that is surely filled tells more.
        const bool isFilled = next.isExact && next.isCertain;
        if (std::optional<Footprint> both = isFilled ? unite(next, *other, algebra) : unite(*other, next, algebra)) {
            all.erase(other);
            addFootprint(all, std::move(*both), algebra);
            return;
        }
    }
    all.push_back(std::move(next));
}

} // namespace

std::optional<RegionFootprints> footprintsOf(const Statement& region, const flow::Expression& array, Flows& flows) {
    sections::Context& context = flows.context();
    std::vector<StepFootprint> steps;
    RegionFootprints footprints;
    for (const flow::Datum datum : context.effects.storage().listedBy(array))
        for (const Node& node : flows.of(datum).graph().nodes()) {
            if (!isAccessIn(node, region, context.program))
                continue;
            std::optional<StepFootprint> step = node.onDevice ? hoistToRegion(node, region, context) : std::nullopt;
            if (!step)
                return std::nullopt;
            if (context.algebra.isSame(step->footprint.array, array))
                steps.push_back(std::move(*step));
            else
                footprints.hasOtherName = true;
        }
    for (const StepFootprint& own : steps) {
        const auto defines = [&](const StepFootprint& other) {
            return other.writes && other.step->end < own.step->begin && other.footprint.isExact &&
                   other.footprint.isCertain && covers(other.footprint, own.footprint, context.algebra);
        };
        if (own.writes || std::ranges::none_of(steps, defines))
            addFootprint(own.writes ? footprints.outputs : footprints.inputs, own.footprint, context.algebra);
    }
    return footprints;
}

const flow::Expression* findArray(const Statement& region, const std::string& variable,
                                  const flow::WholeProgram& program) {
    const bool isFortran = program.routineOf(region).isFortran();
    const flow::Expression* found = nullptr;
    flow::forEachStatement(region, [&](const Statement& statement) {
        flow::forEachExpression(statement, [&](const flow::Expression& part) {
            if (found != nullptr || !flow::isNamed(part) || !flow::isAddress(part))
                return;
            const std::string name = sections::spell(part, program, isFortran);
            found = name == variable || (isFortran && boost::iequals(name, variable)) ? &part : nullptr;
        });
    });
    return found;
}

} // namespace dvm::placement
