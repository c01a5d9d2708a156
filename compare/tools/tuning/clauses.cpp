#include "compare/tools/tuning/clauses.h"

#include "compare/tools/placement/region_clauses.h"
#include "compare/tools/placement/to_remedies.h"
#include "compare/tools/sections/translation.h"
#include "compare/tools/sections/union.h"

#include <fmt/format.h>

namespace dvm::tuning {
namespace {

using dvmh::Direction;
using flow::Expression;
using flow::Touch;
using placement::Footprint;

bool isFilled(const Footprint& footprint) {
    return footprint.isExact && footprint.isCertain;
}

std::optional<Saving> tuneRegionClause(const Movement& movement, Survey& survey) {
    sections::Context& context = survey.context();
    const Statement& region = *movement.directive;
    const Expression* array = placement::findArray(region, movement.variable, context.program);
    if (array == nullptr || context.program.variable(array->value).isOverlaid)
        return std::nullopt;
    const std::vector<const outline::Listing*> old = placement::listingsOf(region, *array, context);
    const auto isChosen = [](const outline::Listing* listing) {
        return listing->direction == Direction::Out || listing->direction == Direction::Local;
    };
    const auto footprints = placement::footprintsOf(region, *array, survey.flows());
    if (std::ranges::any_of(old, isChosen) || !footprints || !footprints->inputs.empty() ||
        footprints->outputs.size() != 1 || !isFilled(footprints->outputs[0]) ||
        (footprints->outputs[0].isWhole() && array->type == outline::Type::Pointer))
        return std::nullopt;
    const bool isScratch = std::ranges::count(old, Direction::InLocal, &outline::Listing::direction) > 0;
    Saving saving = survey.savingAt(region, fmt::format("the region overwrites what it uses of {}", movement.variable));
    saving.bytes = movement.bytes;
    // Another region may need the elements that this one leaves alone.
    saving.isUpperBound = !footprints->outputs[0].isWhole();
    saving.remedies =
        placement::replaceListings(region, old, clausesFor(*footprints, isScratch, region, context), context.program);
    return saving;
}

/// Whether the region, which the node begins, overwrites all that the mapping holds before it reads any of it.
bool overwrites(const Node& entry, const Node& mapping, const placement::DatumFlow& flow, Survey& survey) {
    sections::Context& context = survey.context();
    const Statement& region = *entry.statement;
    const flow::Datum datum = flow.graph().datum();
    const Node* write = nullptr;
    flow::forEachStatement(region, [&](const Statement& inner) {
        for (const Node* node : flow.graph().nodesOf(inner, Node::Kind::Use))
            write = node->is(Touch::Write) && node->instance == entry.instance && node->isSure ? node : write;
    });
    const auto written =
        write != nullptr ? sections::footprintOf(*write->use->expression, context.program) : std::nullopt;
    auto mapped = sections::footprintOf(*mapping.use->expression, context.program);
    if (!written || !mapped || context.effects.storage().hasInteriorPointers(datum))
        return false;
    const auto footprints = placement::footprintsOf(region, written->array, survey.flows());
    // A dummy argument may be smaller than the array.
    if (!footprints || footprints->hasOtherName || !footprints->inputs.empty() ||
        (!context.algebra.isSame(mapped->array, written->array) && mapped->array.type != outline::Type::Pointer))
        return false;
    const bool isOwn = mapping.statement == &region;
    for (sections::Extent& extent : mapped->extents)
        for (Expression* bound : {&extent.first, &extent.last})
            if (!flow::isAbsent(*bound) && !isOwn)
                *bound = translate(*bound, mapping.spot(), entry.spot(),
                                   mapping.statement->lists.empty() ? nullptr : mapping.statement, context);
    mapped->array = written->array;
    return std::ranges::any_of(footprints->outputs, [&](const Footprint& output) {
        return isFilled(output) && covers(output, *mapped, context.algebra);
    });
}

/// Whether anything may use the values that the mapping copies to the device.
bool isCopyInUsed(const flow::Use& use, const placement::DatumFlow& flow, Survey& survey) {
    for (const Node* mapping : flow.graph().nodesOf(*use.statement, Node::Kind::Use)) {
        if (mapping->use != &use)
            continue;
        const auto isRegion = [](const Node& node) {
            return node.kind == Node::Kind::Enter && node.statement->kind == Statement::Kind::Region;
        };
        if (use.statement->kind == Statement::Kind::Region) {
            if (!overwrites(*mapping, *mapping, flow, survey))
                return true;
            continue;
        }
        const auto reached = flow.graph().after([&](const Node& node) { return &node == mapping; },
                                                [&](const Node& node) {
                                                    return flow.isSureBoundary(node) ||
                                                           (isRegion(node) && overwrites(node, *mapping, flow, survey));
                                                });
        if (std::ranges::any_of(flow.graph().nodes(), [&](const Node& node) {
                return reached(node) &&
                       (node.isOnDevice(Touch::Read) || node.is(Touch::Fetch) || flow.copiesBack(node));
            }))
            return true;
    }
    return false;
}

bool isCopyBackUsed(const flow::Use& use, const placement::DatumFlow& flow) {
    const auto isEnd = [&](const Node& node) { return node.use == &use; };
    const bool isCopiedIn = use.listing->direction == Direction::MapToFrom;
    const bool isChanged = std::ranges::any_of(flow.graph().nodes(),
                                               [&](const Node& node) { return isEnd(node) && flow.mayBeStale(node); });
    return (isChanged || !isCopiedIn) && isUsedAfter(flow, isEnd);
}

std::optional<Saving> tuneMapping(const flow::Use& use, const Movement& movement, Survey& survey) {
    const Direction from = use.listing->direction;
    if (use.touch != (movement.toDevice ? Touch::Map : Touch::Unmap) || !flow::overlap(use.data, movement.data) ||
        (from != Direction::MapToFrom && from != (movement.toDevice ? Direction::MapTo : Direction::MapFrom)) ||
        survey.isTaken(use.data) || !survey.isFullyKnown(use.data))
        return std::nullopt;
    if (std::ranges::any_of(use.data, [&](flow::Datum datum) {
            const placement::DatumFlow& own = survey.flows().of(datum);
            return movement.toDevice ? isCopyInUsed(use, own, survey) : isCopyBackUsed(use, own);
        }))
        return std::nullopt;
    Direction to = use.statement->kind == Statement::Kind::ExitData ? Direction::Unmap : Direction::MapOnly;
    if (from == Direction::MapToFrom)
        to = movement.toDevice ? Direction::MapFrom : Direction::MapTo;
    const char* reason = movement.toDevice ? "the device uses none of the values that are copied into {}"
                                           : "the host uses nothing new that is copied back into {}";
    Saving saving = survey.savingAt(*use.statement, fmt::format(fmt::runtime(reason), movement.variable));
    saving.bytes = movement.bytes;
    const remedy::Section section{.variable = movement.variable, .text = use.listing->text};
    saving.remedies = {placement::relist(*use.statement, *use.listing, {{to, section}}, survey.context().program)};
    survey.take(use.data);
    return saving;
}

} // namespace

bool isUsedAfter(const placement::DatumFlow& flow, const flow::FlowGraph::Test& ends) {
    const auto later = flow.graph().after(ends, [](const Node& node) { return node.isRenewal && node.isSure; });
    return std::ranges::any_of(flow.graph().nodes(), [&](const Node& node) {
        return later(node) && (node.is(Touch::Read) || node.is(Touch::Send));
    });
}

std::vector<Saving> tuneRegionClauses(Survey& survey) {
    std::vector<Saving> savings;
    for (const Movement& movement : survey.movements())
        if (movement.toDevice && movement.directive->kind == Statement::Kind::Region)
            if (std::optional<Saving> saving = tuneRegionClause(movement, survey))
                savings.push_back(std::move(*saving));
    return savings;
}

std::vector<Saving> tuneMappings(Survey& survey) {
    std::vector<Saving> savings;
    for (const Movement& movement : survey.movements())
        for (const flow::Use& use : survey.context().effects.usesIn(*movement.directive))
            if (std::optional<Saving> saving =
                    use.listing != nullptr ? tuneMapping(use, movement, survey) : std::nullopt)
                savings.push_back(std::move(*saving));
    return savings;
}

} // namespace dvm::tuning
