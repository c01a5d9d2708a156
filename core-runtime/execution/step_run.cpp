#include "core-runtime/execution/step_run.h"

#include "core-runtime/process/fault.h"

#include <fmt/format.h>

#include <algorithm>

namespace dvm {

StepRun::StepRun(RegionRun& within, int number) : region(within), step(within.region().steps[number]), number_(number) {
    uses.reserve(step.uses.count + globals().size());
    for (const dvmh::Use& use : step.uses)
        uses.push_back({&region.operands[use.variable], use.access});
    for (const GlobalUse& use : globals())
        uses.push_back({&region.operandOf(use), use.access});
    addReachedBlocks();
    for (const dvmh::Reduction& reduction : step.reductions)
        reductions.push_back(BoundReduction::bind(reduction, region.operands, step.place));
    for (const dvmh::LastValue& last : step.lastValues)
        reductions.push_back(BoundReduction::bind(last, region.operands, step.place));
}

void StepRun::addReachedBlocks() {
    unsigned roots = 0;
    for (const Use& use : uses)
        roots |= use.has(dvmh::Followed) ? use.access : 0;
    if (roots == 0)
        return;
    const unsigned allowed = dvmh::InMemory | ((roots & dvmh::WrittenBeyond) != 0 ? dvmh::Written : 0);
    for (const Operand& operand : region.reached()) {
        const unsigned followed = operand.view.element->holdsPointers ? dvmh::Followed : 0;
        uses.push_back({&operand, (operand.access & allowed) | followed | (roots & dvmh::AffectsSubscripts)});
    }
}

void StepRun::readHeader(WordReader& reader) {
    if (step.axes.count == 0)
        return;
    space = IterationSpace::read(step, reader);
    findFinalIndices();
    for (BoundReduction& reduction : reductions)
        reduction.settleFit();
    for (dvmh::HeaderClause clause{};
         (clause = static_cast<dvmh::HeaderClause>(reader.take())) != dvmh::HeaderClause::End;)
        readClause(clause, reader);
    findDependences();
}

void StepRun::readClause(dvmh::HeaderClause clause, WordReader& reader) {
    switch (clause) {
    case dvmh::HeaderClause::BlockShape:
        for (Index& size : blockHint)
            size = reader.take();
        break;
    case dvmh::HeaderClause::DependenceLengths:
        for (const dvmh::CarriedDependence& carried : step.carried)
            readDependenceLengths(carried, reader);
        break;
    case dvmh::HeaderClause::End: break;
    }
}

/// A loop within an empty one never sets its index.
void StepRun::findFinalIndices() {
    for (int number = 0; number < step.axes.count; ++number) {
        const IterationSpace::Axis& axis = space.axes[number];
        if (const int variable = step.axes[number].variable; variable >= 0)
            finalIndices.emplace_back(&region.operands[variable], axis.valueAt(axis.count));
        if (axis.count == 0)
            break;
    }
}

void StepRun::narrowTo(IterationSpace piece) {
    cpuLoop.reset();
    space = std::move(piece);
    findDependences();
}

void StepRun::readDependenceLengths(const dvmh::CarriedDependence& carried, WordReader& words) {
    const Operand& array = region.operands[carried.variable];
    for (DependenceLengths& lengths : dependenceLengths.emplace_back(carried.dimensions.count)) {
        lengths = {words.take(), words.take()};
        if (const Index least = std::min(lengths.low, lengths.high); least < 0)
            throw Fault(step.place, fmt::format("{} gives '{}' a negative length: {}", region.terms.carriedDependence,
                                                array.view.name, least));
    }
}

void StepRun::findDependences() {
    dependences = {};
    for (int number = 0; number < step.carried.count && space.iterations > 0; ++number) {
        const dvmh::CarriedDependence& carried = step.carried[number];
        // Code that dvm has not seen may use the array too.
        dependences.add(carried, dependenceLengths[number], space,
                        isAliased(region.operands[carried.variable]) || !region.linked.noDevice.empty());
    }
}

bool StepRun::isAliased(const Operand& operand) const {
    const auto isAccess = [](const Use& use) { return use.has(dvmh::InMemory) && use.operand->view.base != 0; };
    const auto named = std::ranges::find(uses, &operand, &Use::operand);
    if (region.knownTargets && operand.storage != nullptr && operand.storage->isKnownTarget)
        return true;
    const std::optional<ByteRange> mine = operand.reach();
    for (auto other = uses.begin(); named != uses.end() && other != uses.end(); ++other) {
        if (other == named || !isAccess(*other) || !(named->has(dvmh::Written) || other->has(dvmh::Written)))
            continue;
        const std::optional<ByteRange> theirs = other->operand->reach();
        if (mine && theirs ? mine->overlaps(*theirs) : operand.storage == other->operand->storage)
            return true;
    }
    return false;
}

std::vector<Storage*> StepRun::writtenStorages() const {
    std::vector<Storage*> storages;
    for (const Use& use : uses)
        if (use.has(dvmh::Written) && use.operand->storage != nullptr)
            storages.push_back(use.operand->storage);
    sortUnique(storages);
    return storages;
}

std::vector<std::pair<Storage*, std::vector<const Operand*>>> StepRun::writtenNames() const {
    std::vector<std::pair<Storage*, std::vector<const Operand*>>> names;
    const std::vector<Storage*> storages = writtenStorages();
    names.reserve(storages.size());
    for (Storage* storage : storages)
        names.push_back({storage, {}});
    for (const Use& use : uses)
        if (Storage* storage = use.operand->storage; use.has(dvmh::Written) && storage != nullptr) {
            const auto first = std::ranges::lower_bound(storages, storage->begin(), {}, &Storage::begin);
            names[std::find(first, storages.end(), storage) - storages.begin()].second.push_back(use.operand);
        }
    return names;
}

std::vector<const Operand*> StepRun::namesOf(const Storage& storage, dvmh::Access access) const {
    std::vector<const Operand*> names;
    for (const Use& use : uses)
        if (use.operand->storage == &storage && use.has(access))
            names.push_back(use.operand);
    return names;
}

CpuPlan StepRun::planFor(int threads) const {
    if (region.isHostCode())
        return {.inOrder = true};
    const Index row = locatesByRows ? space.axes.back().count : CpuPlan::unlimited;
    // Comparison may be unable to check a loop with host code, so that gets threads only if the program asks for them.
    const bool hasHostCode =
        !region.linked.noDevice.empty() && (step.emulated.run == nullptr || step.callees.count > 0);
    const bool meantForDevice = !region.region().implicit && region.region().allowedDevices != dvmh::Targets::HostOnly;
    // With no device to compare with, nothing would show that an unproven reduction has gone wrong.
    const bool unchecked = !region.linked.suitsDevice() && std::ranges::any_of(reductions, &BoundReduction::unproven);
    if (region.linked.ordered || (hasHostCode && meantForDevice) || unchecked)
        return {.inOrder = true, .longestTile = row};
    const bool oneThread = region.region().oneThread;
    return {.threads = oneThread ? 1 : threads, .longestTile = std::min(accurateTile(reductions), row)};
}

int StepRun::startOnCpu(const CpuPlan& plan) {
    if (space.axes.empty())
        return 1;
    const CpuPlan inOnePiece{.inOrder = true, .afterTile = plan.afterTile};
    return cpuLoop
        .emplace(space, dependences, reductions, step.wholeOnHost ? inOnePiece : plan,
                 region.linked.paceOfStep[number_])
        .team();
}

void StepRun::finishOnCpu() {
    if (cpuLoop)
        cpuLoop->deliverReductions();
}

} // namespace dvm
