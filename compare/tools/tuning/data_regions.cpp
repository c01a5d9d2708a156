#include "compare/tools/tuning/data_regions.h"

#include "compare/tools/flow/jumps.h"
#include "compare/tools/placement/mapped_bounds.h"
#include "compare/tools/placement/planner.h"
#include "compare/tools/placement/positions.h"
#include "compare/tools/placement/to_remedies.h"
#include "compare/tools/sections/translation.h"
#include "compare/tools/tuning/clauses.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

namespace dvm::tuning {
namespace {

using flow::Expression;
using flow::Touch;
using placement::Footprint;

/// The trial of a data construct around one loop.
class Enclosure {
public:
    Enclosure(flow::Spot loop, flow::Data data, Survey& survey)
        : loop_(loop), data_(std::move(data)), survey_(survey), context_(survey.context()) {}

    std::optional<Saving> findSaving();

private:
    [[nodiscard]] bool isInside(const Node& node) const;
    bool addName(const Node& node);
    Expression nameAtLoop(Expression array, const flow::Instance* instance, const flow::Instance* outer);
    [[nodiscard]] bool hasValueAtLoop(const Expression& array) const;
    bool findNames();
    bool addExtent(Footprint& name);
    sections::Extent allocatedExtent(const Footprint& name);
    [[nodiscard]] long repeatedBytes() const;

    flow::Spot loop_;
    flow::Data data_;
    Survey& survey_;
    sections::Context& context_;
    std::vector<Footprint> names_; ///< Pointers that are swapped in the loop give the data several names.
    bool isWritten_ = false;
    bool isQueued_ = false;
};

bool Enclosure::isInside(const Node& node) const {
    return node.statement != nullptr && std::ranges::count(flow::spotsAround(node.spot(), context_.program),
                                                           loop_.statement, &flow::Spot::statement) > 0;
}

/// Absent unless each call passes a whole array.
Expression Enclosure::nameAtLoop(Expression array, const flow::Instance* instance, const flow::Instance* outer) {
    for (; instance != outer && !flow::isAbsent(array); instance = instance->caller)
        array = instance->isShared
                    ? Expression()
                    : context_.names.in(*instance->caller->routine, withArguments(array, *instance, context_.algebra));
    if (!flow::isNamed(array))
        return {};
    // The variable of a pointer may change in the loop, since the construct maps what it points to at the start.
    flow::Data inputs = context_.effects.inputsOfPlace(array);
    return flow::overlap(context_.effects.changedBy(*loop_.statement), inputs) ? Expression() : array;
}

/// A local pointer may be set only in the loop, or only under a condition.
bool Enclosure::hasValueAtLoop(const Expression& array) const {
    if (array.type != outline::Type::Pointer || array.kind != Expression::Kind::Variable ||
        context_.program.variable(array.value).kind != outline::Variable::Kind::Local)
        return true;
    const auto sets = [&](const flow::Use& use) {
        return use.touch == Touch::Write && use.isCertain && *use.expression == array;
    };
    for (const Statement* at = loop_.statement; at != nullptr; at = context_.program.siteOf(*at).parent)
        for (const Statement& earlier : std::span(context_.program.siteOf(*at).list->data(), at))
            if (std::ranges::any_of(context_.effects.usesIn(earlier), sets))
                return true;
    return false;
}

bool Enclosure::addName(const Node& node) {
    const std::vector<flow::Spot> around = flow::spotsAround(node.spot(), context_.program);
    const flow::Spot loop = *std::ranges::find(around, loop_.statement, &flow::Spot::statement);
    const std::optional<Footprint> used = sections::footprintOf(*node.use->expression, context_.program);
    if (!used || used->extents.size() > context_.program.variable(used->array.value).bounds.size())
        return false;
    Footprint name{nameAtLoop(used->array, node.instance, loop.instance)};
    if (!flow::isAddress(name.array) || !hasValueAtLoop(name.array))
        return false;
    auto known = std::ranges::find_if(
        names_, [&](const Footprint& other) { return context_.algebra.isSame(other.array, name.array); });
    if (known == names_.end())
        known = names_.insert(known, name);
    if (node.use->listing == nullptr || name.array.type != outline::Type::Pointer || used->extents.empty())
        return true;
    // All clauses must give a pointer the same section, or one of them would be only partly present.
    name.extents = used->extents;
    for (sections::Extent& extent : name.extents)
        for (Expression* bound : {&extent.first, &extent.last})
            *bound = translate(*bound, node.spot(), loop, loop_.statement, context_);
    if (name.knownBounds() < used->knownBounds())
        return false;
    if (known->extents.empty())
        known->extents = name.extents;
    const auto agree = [&](const sections::Extent& a, const sections::Extent& b) {
        return context_.algebra.difference(a.first, b.first) == 0 && context_.algebra.difference(a.last, b.last) == 0;
    };
    return agree(known->extents[0], name.extents[0]);
}

bool Enclosure::findNames() {
    for (const flow::Datum datum : data_) {
        const placement::DatumFlow& own = survey_.flows().of(datum);
        for (const Node& node : own.graph().nodes()) {
            if (!isInside(node) || (node.use == nullptr && !node.isRenewal))
                continue;
            const Statement::Kind kind = node.statement->kind;
            const bool isStructured = kind == Statement::Kind::Region || kind == Statement::Kind::DataRegion;
            const bool isDirective =
                node.is(Touch::Map) || node.is(Touch::Unmap) || node.is(Touch::Fetch) || node.is(Touch::Send);
            if (node.isRenewal || (isDirective && !isStructured) || ((isDirective || node.onDevice) && !addName(node)))
                return false;
            isWritten_ |= node.isOnDevice(Touch::Write);
            isQueued_ |= node.isQueued;
        }
        if (std::ranges::any_of(own.graph().nodesOf(*loop_.statement, Node::Kind::Enter), [&](const Node* node) {
                return own.mayHaveCopy(*node) || !placement::canHoldDirective(node->spot(), survey_.flows());
            }))
            return false;
    }
    return !names_.empty() && std::ranges::all_of(names_, [&](Footprint& name) { return addExtent(name); });
}

/// All blocks that the pointer may lead to must have one size, and it must point to their beginning.
sections::Extent Enclosure::allocatedExtent(const Footprint& name) {
    using namespace sections;
    const outline::Variable& pointer = context_.program.variable(name.array.value);
    Expression item = number(pointer.elementBytes);
    for (const auto& bounds : pointer.bounds | std::views::drop(1))
        item = item * (bounds.last + number(1));
    Expression length;
    for (const flow::Datum datum : context_.effects.storage().targetsOf(name.array)) {
        const std::vector<const flow::Use*> uses = context_.effects.usesOf(datum);
        const auto call = std::ranges::find_if(
            uses, [](const flow::Use* use) { return use->touch == Touch::Renew && flow::isCall(*use->expression); });
        if (call == uses.end() || context_.effects.storage().hasInteriorPointers(datum))
            return {};
        const std::string function = flow::libraryName(*(*call)->expression);
        const std::vector<Expression>& arguments = (*call)->expression->operands;
        if (function != "malloc" && function != "calloc")
            return {};
        const Expression bytes = function == "malloc" ? arguments[0] : arguments[0] * arguments[1];
        const Expression own =
            context_.definitions.carried(context_.algebra.quotient(bytes, item), *(*call)->statement, *loop_.statement);
        if (flow::isAbsent(own) || (!flow::isAbsent(length) && context_.algebra.difference(own, length) != 0))
            return {};
        length = own;
    }
    return {number(0), length - number(1)};
}

bool Enclosure::addExtent(Footprint& name) {
    const outline::Variable& variable = context_.program.variable(name.array.value);
    if (name.array.type == outline::Type::Pointer && name.extents.empty()) {
        name.extents.resize(variable.bounds.size());
        name.extents[0] = allocatedExtent(name);
    }
    tidy(name, *loop_.statement, context_);
    if (name.array.type == outline::Type::Pointer)
        return !flow::isAbsent(name.extents[0].last);
    const bool isAssumedSize = !variable.bounds.empty() && variable.bounds.back().last.kind == Expression::Kind::Other;
    return !isAssumedSize && !variable.isPointer && variable.elementType != outline::Type::Record &&
           variable.elementType != outline::Type::Pointer;
}

long Enclosure::repeatedBytes() const {
    std::set<const Statement*> inside;
    for (const flow::Datum datum : data_)
        for (const Node& node : survey_.flows().of(datum).graph().nodes())
            if (node.kind == Node::Kind::Enter && isInside(node))
                inside.insert(node.statement);
    long bytes = 0;
    long once = 0;
    for (const Movement& movement : survey_.movements())
        if (inside.contains(movement.directive) && flow::overlap(movement.data, data_)) {
            bytes += movement.bytes;
            once = std::max(once, movement.bytes / std::max(movement.copies, 1L));
        }
    return bytes - once * std::ssize(names_) * (isWritten_ ? 2 : 1);
}

std::optional<Saving> Enclosure::findSaving() {
    const Statement& loop = *loop_.statement;
    if (!loop.canBePreceded || !loop.canBeFollowed || flow::canBeLeft(loop) ||
        flow::canBeEntered(loop, context_.program) || !findNames())
        return std::nullopt;
    for (const Footprint& name : names_)
        if (!std::ranges::includes(data_, context_.effects.storage().listedBy(name.array)))
            return std::nullopt;
    placement::Flows flows(context_, {.dialect = survey_.dialect(), .mappedAround = {{&loop, {data_, names_}}}});
    const placement::Plan plan = planTransfers({.data = data_}, flows);
    const bool isContained = std::ranges::all_of(plan.transfers, [&](const placement::Transfer& transfer) {
        return survey_.isFullyKnown(transfer.data) && !survey_.isTaken(transfer.data);
    });
    if (!plan.unserved.empty() || !isContained || repeatedBytes() <= 0)
        return std::nullopt;

    const bool copiesBack = isWritten_ && std::ranges::any_of(data_, [&](flow::Datum datum) {
                                return isUsedAfter(flows.of(datum), [&](const Node& node) {
                                    return node.statement == &loop && node.kind == Node::Kind::Leave;
                                });
                            });
    const Anchor anchor = placement::anchorOf(loop, context_.program);
    Remedies remedies;
    std::vector<std::string> spelled;
    for (const Footprint& name : names_) {
        const remedy::Listed listed{copiesBack ? dvmh::Direction::MapToFrom : dvmh::Direction::MapTo,
                                    placement::sectionOf(name, loop, context_)};
        remedies.push_back({remedy::MapAround{listed}, anchor, remedy::Position::AroundStatements});
        spelled.push_back(listed.section.variable);
    }
    if (isQueued_)
        remedies.push_back({remedy::AwaitQueues{}, anchor, remedy::Position::AfterStatement});
    for (const placement::Transfer& transfer : plan.transfers) {
        extend(remedies, remediesFor(transfer, flows));
        survey_.take(transfer.data);
    }
    survey_.take(data_);
    Saving saving = survey_.savingAt(
        loop, fmt::format("{} can stay on the device for all of this loop", fmt::join(spelled, " and ")));
    saving.bytes = repeatedBytes();
    saving.isUpperBound = !plan.transfers.empty();
    saving.remedies = std::move(remedies);
    return saving;
}

/// The host's loops around the directive, outermost first.
std::vector<flow::Spot> loopsAround(const Node& directive, const flow::WholeProgram& program) {
    std::vector<flow::Spot> loops = flow::spotsAround(directive.spot(), program);
    std::erase_if(loops, [](flow::Spot spot) { return !flow::isLoop(*spot.statement); });
    std::ranges::reverse(loops);
    return loops;
}

/// The data that the name at the loop stands for: more than the datum, if pointers are swapped.
flow::Data withAliases(flow::Datum datum, Survey& survey) {
    flow::Data data = {datum};
    for (const flow::Use* use : survey.context().effects.usesOf(datum))
        if (use->parameter < 0)
            data.insert(use->data.begin(), use->data.end());
    for (const Statement* call : survey.context().effects.callsPassing(datum))
        for (const Expression* called : survey.context().effects.callsIn(*call))
            for (const Expression& argument : called->operands)
                if (flow::Data own = survey.context().effects.storage().listedBy(argument);
                    flow::overlap(own, datum) &&
                    survey.context().effects.parameterBehind(argument, survey.context().program.routineOf(*call)) < 0)
                    data.merge(own);
    return data;
}

} // namespace

std::vector<Saving> tuneRepeatedMappings(Survey& survey) {
    std::vector<Saving> savings;
    std::set<std::pair<const Statement*, flow::Data>> tried;
    for (const Movement& movement : survey.movements())
        for (const flow::Datum datum :
             movement.copies > 1 && !movement.directive->lists.empty() ? movement.data : flow::Data()) {
            const flow::Data data = withAliases(datum, survey);
            for (const Node* node : survey.flows().of(datum).graph().nodesOf(*movement.directive, Node::Kind::Enter))
                for (const flow::Spot loop : loopsAround(*node, survey.context().program)) {
                    if (survey.isTaken(data) || !tried.emplace(loop.statement, data).second ||
                        !survey.isFullyKnown(data))
                        continue;
                    if (std::optional<Saving> saving = Enclosure(loop, data, survey).findSaving())
                        savings.push_back(std::move(*saving));
                }
        }
    return savings;
}

} // namespace dvm::tuning
