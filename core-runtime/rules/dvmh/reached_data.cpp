#include "core-runtime/rules/dvmh/reached_data.h"

#include "core-runtime/data/present_table.h"
#include "core-runtime/data/scalar_bytes.h"
#include "core-runtime/rules/unchanged_data.h"

#include <algorithm>

namespace dvm {
namespace {

/// Scalars, automatic arrays, and the tables and structures that hold the pointers are always kept current.
bool mayBeResident(const Operand& operand) {
    if (operand.leadsOn || !operand.hasLastingStorage())
        return false;
    const Block& block = *operand.block;
    return block.is(Block::onHeap) ||
           (block.range.size() > operand.view.element->size && scalarsIn(block.range).empty());
}

Part partOf(const KnownTargets::Target& target, bool rechecked, const RegionRun& run) {
    return {*target.storage, target.bytes, rechecked ? &run.operands[target.root] : nullptr, run.execution()};
}

} // namespace

/// If a pointer may lead to the variable of a reduction, the executor must see that from the operands.
bool ReachedData::usesCache(const RegionRun& run) const {
    const auto isStoredResult = [&](const Operand& operand) {
        return operand.form == dvmh::Form::Scalar && run.reduces(operand) &&
               !data_.space().storagesIn(operand.view.declared()).empty();
    };
    return !data_.isObserved() && run.target.device != nullptr && !run.target.apart &&
           std::ranges::any_of(run.operands, [](const Operand& operand) { return operand.has(dvmh::Followed); }) &&
           std::ranges::none_of(run.operands, isStoredResult);
}

/// Nothing announces the end of a block that has no lasting storage, or the start of a new block.
bool ReachedData::stillHolds(const KnownTargets& known) const {
    const auto isLiving = [&](const Operand& operand) {
        const std::optional<Block> block =
            operand.storage != nullptr ? operand.block : data_.space().blockAt(operand.block->range.begin);
        return block && block->range == operand.block->range && block->traits == operand.block->traits;
    };
    return std::ranges::all_of(known.operands, isLiving) &&
           std::ranges::none_of(known.strayPointers,
                                [&](Address stray) { return data_.space().blockAt(stray).has_value(); });
}

void ReachedData::find(RegionRun& run) {
    if (usesCache(run)) {
        const auto holds = [this](const KnownTargets& known) { return stillHolds(known); };
        if (std::shared_ptr<KnownTargets> known = cache_.find(TargetCache::keyOf(run), holds)) {
            giveTargets(run, std::move(known));
            return;
        }
    }
    run.followStoredPointers(data_.space());
    if (!run.reached().empty())
        makeResident(run);
}

void ReachedData::makeResident(RegionRun& run) const {
    AddressSpace& space = data_.space();
    std::map<std::string, const Operand*> roots;
    for (const Operand* root : run.pointerHolders())
        if (run.listsAsResident(*root) || (data_.isObserved() && data_.process().settings.resident))
            roots.emplace(root->view.name, root);
    bool anyNew = false;
    for (const Operand& operand : run.reached()) {
        const auto root = roots.find(operand.reachedFrom);
        if (root == roots.end() || !mayBeResident(operand) || operand.block->is(Block::resident) ||
            run.target.device == nullptr)
            continue;
        // Until now the host could change the block with no directive.
        data_.forEachPart(operand.in, Requester::in(run, operand), [&](const Part& part) {
            assumeHostWrote(part, data_);
            part.storage.outdateKnownTargets();
        });
        space.makeResident(operand.block->range);
        anyNew = true;
        const int number = static_cast<int>(root->second - run.operands.data());
        if (!run.listsAsResident(*root->second) && std::ranges::count(run.assumedResident, number) == 0)
            run.assumedResident.push_back(number);
    }
    for (Operand& operand : run.reached()) {
        if (!mayBeResident(operand))
            continue;
        if (const std::optional<Block> now = anyNew ? space.blockAt(operand.block->range.begin) : std::nullopt)
            operand.block->traits = now->traits;
        if (operand.block->is(Block::resident))
            operand.kept = {};
    }
}

void ReachedData::remember(RegionRun& run) {
    if (run.knownTargets || !usesCache(run))
        return;
    // Only operands can tell which block a host section has freed. That is worth a walk if the blocks are copied too.
    const auto isResident = [](const Operand& operand) { return operand.kept.empty(); };
    if (run.region().hostSections.count > 0 && std::ranges::none_of(run.reached(), isResident))
        return;
    Index recopiedBytes = 0;
    std::set<std::string> recopiedRoots;
    for (const Operand& operand : run.reached())
        if (mayBeResident(operand) && !isResident(operand)) {
            recopiedBytes += operand.kept.size();
            recopiedRoots.insert(operand.reachedFrom);
        }
    // Data that OpenACC has mapped is refused later, by its operand.
    const std::shared_ptr<KnownTargets> known = takeTargets(run, [&](const Operand& operand) {
        return (isResident(operand) || operand.out.empty()) &&
               PresentTable::ofProgram().firstIn(operand.block->range) == nullptr;
    });
    known->recopiedBytes = recopiedBytes;
    known->recopiedRoots.assign(recopiedRoots.begin(), recopiedRoots.end());
    cache_.add(TargetCache::keyOf(run), known);
}

void ReachedData::sendChanges(const RegionRun& run) const {
    if (!run.knownTargets)
        return;
    std::vector<Part> parts;
    parts.reserve(run.knownTargets->rechecked.size());
    for (const KnownTargets::Target& target : run.knownTargets->rechecked)
        parts.push_back(partOf(target, true, run));
    outdateIfChanged(parts, data_);
    send(run);
}

void ReachedData::send(const RegionRun& run) const {
    std::vector<Part> parts;
    forEachUnsettled(*run.knownTargets, [&](const KnownTargets::Target& target, bool rechecked) {
        parts.push_back(partOf(target, rechecked, run));
    });
    if (!parts.empty())
        data_.transfers().send(parts);
}

void ReachedData::settle(const RegionRun& run) const {
    if (!run.knownTargets)
        return;
    send(run);
    forEachUnsettled(*run.knownTargets, [&](const KnownTargets::Target& target, bool rechecked) {
        if (target.written)
            data_.claimForDevice(partOf(target, rechecked, run));
    });
    run.knownTargets->settledAt = Coherence::hostAccesses;
}

void ReachedData::takeToHost(const RegionRun& run) const {
    if (!run.knownTargets)
        return;
    for (const auto* targets : {&run.knownTargets->lasting, &run.knownTargets->rechecked})
        for (const KnownTargets::Target& target : *targets) {
            const Part part = partOf(target, false, run);
            data_.transfers().fetch({&part, 1}, FetchReason::Included);
            if (target.written)
                data_.transfers().claimForHost(part, HostWrite::Possible);
        }
}

} // namespace dvm
