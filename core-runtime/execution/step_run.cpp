#include "core-runtime/execution/step_run.h"

#include "core-runtime/process/fault.h"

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
        uses.push_back({&operand, (operand.access & allowed) | followed | (roots & dvmh::Steering)});
    }
}

void StepRun::readHeader(const dvmh_word* words) {
    if (step.axes.count == 0)
        return;
    WordReader reader(words);
    space = IterationSpace::read(step, reader);
    for (Index& size : blockHint)
        size = reader.take();
    for (const dvmh::Across& across : step.across)
        for (Lengths& lengths : acrossLengths.emplace_back(across.dimensions.count)) {
            lengths = {reader.take(), reader.take()};
            if (lengths.low < 0 || lengths.high < 0)
                throw Fault(step.place,
                            "across gives '" + region.operands[across.variable].view.name +
                                "' a negative length: " + std::to_string(std::min(lengths.low, lengths.high)));
        }
    if (step.across.count > 0 && region.venue.device != nullptr)
        throw Fault(step.place, "'across' does not run on a device in this version of dvm");
}

std::vector<Storage*> StepRun::writtenStorages() const {
    std::vector<Storage*> storages;
    for (const Use& use : uses)
        if (use.has(dvmh::Written) && use.operand->storage != nullptr)
            storages.push_back(use.operand->storage);
    sortAndThin(storages);
    return storages;
}

std::vector<const Operand*> StepRun::namesOf(const Storage& storage, dvmh::Access access) const {
    std::vector<const Operand*> names;
    for (const Use& use : uses)
        if (use.operand->storage == &storage && use.has(access))
            names.push_back(use.operand);
    return names;
}

CpuPlan StepRun::planFor(int threads) const {
    if (region.linked.ordered || step.across.count > 0)
        return {.inOrder = true};
    return {.threads = threads, .longestTile = accurateTile(reductions)};
}

int StepRun::startOnCpu(const CpuPlan& plan) {
    if (space.axes.empty())
        return 1;
    return cpuLoop.emplace(space, reductions, plan, region.linked.paceOfStep[number_]).team();
}

void StepRun::finishOnCpu() {
    if (cpuLoop)
        cpuLoop->deliverReductions();
}

} // namespace dvm
