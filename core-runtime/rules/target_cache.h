#pragma once

#include "core-runtime/data/known_targets.h"
#include "core-runtime/execution/region_run.h"

#include <list>

namespace dvm {

/// Remembers what the stored pointers of each region lead to, so that an execution need only compare their values.
class TargetCache {
public:
    using Key = std::vector<Index>;

    explicit TargetCache(int threads) : threads_(threads) {}

    /// The region, its queue, and the memory in which the walk over its pointers begins.
    static Key keyOf(const RegionRun& run);

    /// Null unless an entry's pointers are unchanged, and `holds` accepts it. That is asked first.
    std::shared_ptr<KnownTargets> find(const Key& key, const std::function<bool(const KnownTargets&)>& holds);
    void add(Key key, std::shared_ptr<KnownTargets> known);
    void clear();

private:
    void drop(const KnownTargets& known);
    void dropOutdated();

    int threads_;
    std::map<Key, std::list<std::shared_ptr<KnownTargets>>> entries_; ///< The latest used comes first.
    long generation_ = 0;
    Index weight_ = 0;
};

/// Takes from the region the pointers that it has followed, and the reached operands that `becomesTarget` accepts. They
/// must have their storages.
std::shared_ptr<KnownTargets> takeTargets(RegionRun& run, const std::function<bool(const Operand&)>& becomesTarget);

/// Gives the region what an earlier execution has found, in place of following its pointers.
void giveTargets(RegionRun& run, std::shared_ptr<KnownTargets> known);

/// Visits the targets that the host may have fetched or replaced since they were settled; at first, all.
template <class Visit>
void forEachUnsettled(const KnownTargets& known, const Visit& visit) {
    if (known.settledAt == Coherence::hostAccesses)
        return;
    for (const std::vector<KnownTargets::Target>* targets : {&known.lasting, &known.rechecked})
        for (const KnownTargets::Target& target : *targets)
            if (target.storage->coherence.lastHostAccess > known.settledAt)
                visit(target, targets == &known.rechecked);
}

} // namespace dvm
