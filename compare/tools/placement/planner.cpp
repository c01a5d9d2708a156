#include "compare/tools/placement/planner.h"

#include "compare/tools/placement/joining.h"
#include "compare/tools/placement/lifted_buffers.h"

namespace dvm::placement {
namespace {

using flow::Touch;

class Planner {
public:
    Planner(const Demands& demands, Flows& flows) : demands_(demands), flows_(flows), data_(demands.data) {}

    Plan plan();

private:
    void addFetches(const DatumFlow& flow);
    void addSends(const DatumFlow& flow, const Transfers& joined, const FetchesWithin& within);
    void serve(const Node& access, const std::function<Transfers(const Node&)>& place);
    [[nodiscard]] bool isGuessWorthMaking(const Node& write, const DatumFlow& flow) const;

    const Demands& demands_;
    Flows& flows_;
    flow::Data data_; ///< A directive for one datum may also move another, which then needs directives too.
    Transfers fetches_;
    Transfers sends_;
    std::set<const flow::Use*> unserved_;
};

void Planner::serve(const Node& access, const std::function<Transfers(const Node&)>& place) {
    const std::unique_ptr<LiftedBuffer> lifted = liftBuffer(access, flows_);
    Transfers transfers = lifted ? place(lifted->node) : Transfers();
    if (transfers.empty())
        transfers = place(access);
    if (transfers.empty())
        unserved_.insert(access.use);
    for (Transfer& transfer : transfers) {
        transfer.uses = {access.use};
        data_.insert(transfer.data.begin(), transfer.data.end());
        Transfers& all = transfer.direction == Touch::Fetch ? fetches_ : sends_;
        const auto isSame = [&](const Transfer& other) {
            return other.standsWith(transfer) && other.uses == transfer.uses && other.data == transfer.data &&
                   std::ranges::equal(
                       other.footprint.extents, transfer.footprint.extents,
                       [](const auto& a, const auto& b) { return a.first == b.first && a.last == b.last; });
        };
        if (std::ranges::none_of(all, isSame))
            all.push_back(std::move(transfer));
    }
}

void Planner::addFetches(const DatumFlow& flow) {
    const auto served = flow.graph().after(
        [&](const Node& node) { return flow.isRemoved(node, Touch::Fetch); },
        [&](const Node& node) { return flow.updatesAll(node, Touch::Fetch) || flow.isSureBoundary(node); });
    for (const Node& node : flow.graph().nodes()) {
        if (!node.isOnHost(Touch::Read) || node.use->isOfPointer())
            continue;
        const bool isNeeded = (demands_.completes && flow.lacksFetch(node)) || (served(node) && flow.mayBeStale(node));
        if (demands_.uses.contains(node.use) || (isNeeded && flow.mayHaveCopy(node)))
            serve(node, [&](const Node& read) { return placeFetch(read, flows_); });
    }
}

/// An unknown procedure is taken to write its argument only if nothing is known of the call: no run has shown that it
/// reads, and the program has no directive for it.
bool Planner::isGuessWorthMaking(const Node& write, const DatumFlow& flow) const {
    const std::vector<flow::Use>& uses = flows_.context().effects.usesIn(*write.statement);
    const bool wasSeen = std::ranges::any_of(uses, [&](const flow::Use& use) { return demands_.uses.contains(&use); });
    return !wasSeen && (flow.lacksFetch(write) || !flow.mayBeStale(write));
}

void Planner::addSends(const DatumFlow& flow, const Transfers& joined, const FetchesWithin& within) {
    std::set<std::pair<const Statement*, Node::Kind>> newFetches;
    for (const Transfer& fetch : joined)
        if (flow::overlap(fetch.data, flow.graph().datum()))
            newFetches.emplace(fetch.statement, fetch.end());
    const auto isNewFetch = [&](const Node& node) { return newFetches.contains({node.statement, node.kind}); };
    // A fetch or a copy back would undo the host's write.
    const auto needsValues = [&](const Node& node) {
        return isNewFetch(node) || node.isOnDevice(Touch::Read) || flow.isKept(node, Touch::Fetch) ||
               flow.copiesBack(node);
    };
    const auto isSure = [&](const Node& node) {
        return flow.updatesAll(node, Touch::Send) || flow.isSureBoundary(node);
    };
    std::map<std::set<const flow::Use*>, flow::FlowGraph::Marks> marks;
    const auto unsent = [&](const Node& write) {
        const std::set<const flow::Use*> others = flow.updatesOfOtherPointers(*write.use);
        const auto isTrusted = [&](const Node& node) {
            return (flow.isKept(node, Touch::Send) && !others.contains(node.use)) || flow.isBoundary(node);
        };
        if (!marks.contains(others))
            marks.emplace(others, demands_.completes ? flow.graph().before(needsValues, isTrusted)
                                                     : flow.graph().before(isNewFetch, isTrusted));
        return marks.at(others)(write);
    };
    const auto needed = flow.graph().before(needsValues, isSure);
    const auto served =
        flow.graph().before([&](const Node& node) { return flow.isRemoved(node, Touch::Send); }, isSure);
    for (const Node& node : flow.graph().nodes()) {
        if (!node.isOnHost(Touch::Write) || node.use->isOfPointer())
            continue;
        const bool isNew = !flows_.premises().mappedAround.empty();
        const bool isNeeded = (served(node) && needed(node)) ||
                              (unsent(node) && (!node.use->isAssumed || isNew || isGuessWorthMaking(node, flow)));
        if (demands_.uses.contains(node.use) || (isNeeded && flow.mayHaveCopy(node)))
            serve(node, [&](const Node& write) { return placeSend(write, within, flows_); });
    }
}

Plan Planner::plan() {
    flow::Data fetched;
    Transfers joined;
    // A send may bring a fetch with it, which may call for more sends.
    for (std::size_t known = 0; known != fetches_.size() + data_.size();) {
        known = fetched.empty() ? 0 : fetches_.size() + data_.size();
        for (const flow::Datum datum : flow::Data(data_))
            if (fetched.insert(datum).second)
                addFetches(flows_.of(datum));
        joined = joinFetches(fetches_, sends_, flows_);
        const FetchesWithin within = findFetchesWithin(joined, flows_.context().effects);
        sends_.clear();
        for (const flow::Datum datum : fetched)
            addSends(flows_.of(datum), joined, within);
    }
    Transfers sends = joinSends(std::move(sends_), joined, flows_);
    std::ranges::move(sends, std::back_inserter(joined));
    // A directive lists its sections in the order in which the source uses them.
    std::ranges::stable_sort(joined, {}, [&](const Transfer& transfer) {
        const auto placeOf = [&](const flow::Use* use) {
            const flow::Effects& effects = flows_.context().effects;
            return std::tuple(std::string_view(effects.program().fileOf(*use->statement).name), use->statement->begin,
                              use - effects.usesIn(*use->statement).data());
        };
        return placeOf(std::ranges::min(transfer.uses, {}, placeOf));
    });
    return {std::move(joined), std::move(unserved_)};
}

} // namespace

Plan planTransfers(const Demands& demands, Flows& flows) {
    return Planner(demands, flows).plan();
}

} // namespace dvm::placement
