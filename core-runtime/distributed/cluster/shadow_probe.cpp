#include "core-runtime/distributed/cluster/shadow_probe.h"

namespace dvm {
namespace {

ByteSet differingElements(const LocalPart& part, const LocalPart& truth) {
    const Index size = part.slab().elementBytes;
    ByteSetBuilder differing;
    const std::byte* right = bytesAt(truth.base());
    part.slab().forEachRun(truth.box(), [&](ByteRange run) {
        for (Address at = run.begin; at < run.end; at += size, right += size)
            if (std::memcmp(bytesAt(at), right, size) != 0)
                differing.add({at, at + size});
    });
    return differing.finish();
}

} // namespace

/// Under comparison the host's copy is always the newest, and asking for it would hide a missing `get_actual`.
void probeShadows(const StepRun& step, const LoopClauses& clauses, MpiCluster& cluster, ClusterObserver& observer) {
    for (const StepRun::Use& use : step.uses) {
        const Operand& operand = *use.operand;
        const auto isRenewed = [&](const Renewal& renewal) {
            return renewal.key == operand.key && renewal.corners && !renewal.widths;
        };
        if (operand.spread != dvmh::Spread::Array || !use.has(dvmh::InMemory) ||
            std::ranges::any_of(clauses.renewals, isRenewed) ||
            std::ranges::count(clauses.relayedOperands, &operand) > 0)
            continue;
        DistributedArray& array = cluster.arrays.named(operand.key, operand.name());
        const Routes& routes = cluster.shadowRoutes(array, array.shadows, true);
        Exchange exchange(cluster.world);
        std::vector<LocalPart> truths;
        for (const Route& route : routes.receives)
            exchange.receive(route, truths.emplace_back(route.box, *array.element).slab(), {});
        for (const Route& route : routes.sends)
            exchange.send(route, array.part.slab());
        exchange.finish();
        ByteSet stale;
        for (const LocalPart& truth : truths)
            stale |= differingElements(array.part, truth);
        if (!stale.empty())
            observer.shadowsAreStale(step, operand, stale);
    }
}

} // namespace dvm
