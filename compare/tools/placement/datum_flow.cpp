#include "compare/tools/placement/datum_flow.h"

namespace dvm::placement {
namespace {

using flow::Touch;

bool isDeclaredData(const flow::Effects& effects, flow::Datum datum) {
    return std::ranges::any_of(effects.program().units(), [&](const outline::Unit& unit) {
        return std::ranges::any_of(unit.declaredData, [&](const outline::Listing& listing) {
            return flow::overlap(effects.storage().listedBy(listing.data), datum);
        });
    });
}

bool isStructured(const Node& node) {
    return node.statement->kind == Statement::Kind::Region || node.statement->kind == Statement::Kind::DataRegion;
}

bool isDeviceWrite(const Node& node) {
    return node.isOnDevice(Touch::Write);
}

} // namespace

DatumFlow::DatumFlow(const flow::Effects& effects, flow::Datum datum, const Premises& premises)
    : effects_(effects), premises_(premises), graph_(effects, datum, effects.waits()),
      isDeclared_(isDeclaredData(effects, datum)), lasting_(findLastingCopies()),
      stale_(graph_.after(isDeviceWrite,
                          [&](const Node& node) { return updatesAll(node, Touch::Fetch) || isSureBoundary(node); })),
      queued_(graph_.after([](const Node& node) { return node.use != nullptr && node.isQueued; },
                           [&](const Node& node) { return std::ranges::count(effects.waits(), node.statement) > 0; })) {
    findActivity();
    for (const flow::Use* use : effects.usesOf(datum))
        if ((use->touch == Touch::Fetch || use->touch == Touch::Send) && use->data.size() > 1)
            ambiguous_.push_back(use);
}

std::set<const flow::Use*> DatumFlow::updatesOfOtherPointers(const flow::Use& access) const {
    const flow::WholeProgram& program = effects_.program();
    const auto arrayOf = [&](const flow::Use& use) {
        const std::optional<sections::Start> start = sections::startOf(*use.expression, program);
        return start ? start->array.value : -1;
    };
    std::set<const flow::Use*> others;
    for (const flow::Use* update : ambiguous_)
        if (&program.routineOf(*update->statement) == &program.routineOf(*access.statement) &&
            arrayOf(*update) != arrayOf(access))
            others.insert(update);
    return others;
}

bool DatumFlow::lacksFetch(const Node& access) const {
    const std::set<const flow::Use*> others = updatesOfOtherPointers(*access.use);
    if (!unfetched_.contains(others))
        unfetched_.emplace(others, graph_.after(isDeviceWrite, [&](const Node& node) {
            return (isKept(node, Touch::Fetch) && !others.contains(node.use)) || isBoundary(node);
        }));
    return unfetched_.at(others)(access);
}

bool DatumFlow::isNewMapping(const Node& node, Node::Kind end) const {
    const auto mapped = node.kind == end ? premises_.mappedAround.find(node.statement) : premises_.mappedAround.end();
    return mapped != premises_.mappedAround.end() && flow::overlap(mapped->second.data, graph_.datum());
}

DatumFlow::Marks DatumFlow::findLastingCopies() const {
    if (premises_.dialect == dvmh::Dialect::Dvmh)
        return graph_.after([](const Node& node) { return node.use != nullptr && node.onDevice; },
                            [](const Node& node) { return node.isRenewal && node.isSure; });
    return graph_.after(
        [&](const Node& node) {
            return (node.is(Touch::Map) && !isStructured(node)) || isNewMapping(node, Node::Kind::Enter);
        },
        [&](const Node& node) {
            return (node.is(Touch::Unmap) && !isStructured(node) && node.use->isCertain) ||
                   (node.isRenewal && node.isSure) || isNewMapping(node, Node::Kind::Leave);
        });
}

void DatumFlow::findActivity() {
    const auto mark = [&](bool Activity::* flag, const flow::FlowGraph::Test& test) {
        std::set<const Statement*> marked;
        std::set<const Statement*> shared; // A shared instance knows only the first call that leads to it.
        for (const Node& node : graph_.nodes()) {
            if (node.statement == nullptr || !test(node))
                continue;
            marked.insert(node.statement);
            for (const flow::Spot around : flow::spotsAround(node.spot(), effects_.program())) {
                marked.insert(around.statement);
                if (around.instance->isShared)
                    effects_.markEnclosing(*node.statement, shared);
            }
        }
        marked.merge(shared);
        for (const Statement* statement : marked)
            activity_[statement].*flag = true;
    };
    mark(&Activity::deviceReads, [](const Node& node) { return node.isOnDevice(Touch::Read); });
    mark(&Activity::deviceWrites, isDeviceWrite);
    mark(&Activity::isFetched, [&](const Node& node) { return isKept(node, Touch::Fetch); });
    mark(&Activity::isRemapped, [&](const Node& node) {
        return node.isRenewal || node.is(Touch::Map) || node.is(Touch::Unmap) || isNewMapping(node, Node::Kind::Enter);
    });
}

DatumFlow::Activity DatumFlow::activityIn(const Statement& statement) const {
    const auto found = activity_.find(&statement);
    return found == activity_.end() ? Activity() : found->second;
}

bool DatumFlow::isKept(const Node& node, Touch direction) const {
    return node.is(direction) && !premises_.removed.contains(node.use->listing);
}

bool DatumFlow::isRemoved(const Node& node, Touch direction) const {
    return node.is(direction) && premises_.removed.contains(node.use->listing);
}

bool DatumFlow::updatesAll(const Node& node, Touch direction) const {
    if (!isKept(node, direction) || !node.isSure || !node.use->isCertain || node.use->listing == nullptr)
        return false;
    const flow::Expression& listed = *node.use->expression;
    return flow::isAbsent(listed) || effects_.storage().standsForAll(listed, graph_.datum());
}

bool DatumFlow::isBoundary(const Node& node) const {
    if (node.isRenewal || isNewMapping(node, Node::Kind::Enter) || isNewMapping(node, Node::Kind::Leave))
        return true;
    if ((!node.is(Touch::Map) && !node.is(Touch::Unmap)) || node.mappings > 0 || isDeclared_ || !node.use->isCertain)
        return false;
    return !lasting_(node) || (node.is(Touch::Unmap) && !isStructured(node));
}

bool DatumFlow::copiesBack(const Node& node) const {
    if (!node.is(Touch::Unmap))
        return isNewMapping(node, Node::Kind::Leave);
    const outline::Listing* listing = node.use->listing;
    return isBoundary(node) && (listing == nullptr || listing->direction == dvmh::Direction::MapFrom ||
                                listing->direction == dvmh::Direction::MapToFrom);
}

bool DatumFlow::mayHaveCopy(const Node& node) const {
    return isDeclared_ || node.mappings > 0 || lasting_(node);
}

} // namespace dvm::placement
