#include "compare/tools/placement/flows.h"

namespace dvm::placement {

const DatumFlow& Flows::of(flow::Datum datum) {
    return flows_.try_emplace(datum, context_.effects, datum, premises_).first->second;
}

DatumFlow::Activity Flows::activityIn(const Statement& statement, const flow::Data& data) {
    DatumFlow::Activity all;
    for (const flow::Datum datum : data) {
        const DatumFlow::Activity own = of(datum).activityIn(statement);
        all.deviceReads |= own.deviceReads;
        all.deviceWrites |= own.deviceWrites;
        all.isFetched |= own.isFetched;
        all.isRemapped |= own.isRemapped;
    }
    return all;
}

bool Flows::holdsAt(const Statement& statement, Node::Kind end, const flow::Data& data,
                    const std::function<bool(const DatumFlow&, const Node&)>& test) {
    return std::ranges::any_of(data, [&](flow::Datum datum) {
        const DatumFlow& own = of(datum);
        return std::ranges::any_of(own.graph().nodesOf(statement, end),
                                   [&](const Node* node) { return test(own, *node); });
    });
}

flow::Data Flows::dataOf(const Footprint& footprint, const flow::Use& use) const {
    const flow::Storage& storage = context_.effects.storage();
    flow::Data data = storage.listedBy(footprint.array);
    data.merge(storage.behind(data));
    std::erase_if(data, [&](flow::Datum datum) { return !flow::overlap(use.data, {datum.object}); });
    return data.empty() ? use.data : data;
}

} // namespace dvm::placement
