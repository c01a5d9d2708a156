#include "compare/access/step_history.h"

#include "compare/data/mirror.h"
#include "core-runtime/index/hash.h"

#include <algorithm>

namespace dvm {
namespace {

/// Every execution is checked until a step has used this many accesses: about a tenth of a second.
constexpr Index allowance = Index{1} << 24;
/// Enough for arrays that take turns, and for the levels of a multigrid.
constexpr std::size_t footprintsKept = 64;

std::uint64_t contentsOf(const Operand& operand) {
    if (operand.view.base == 0)
        return 0;
    if (operand.view.dimensions.empty())
        return hashBytes(bytesAt(operand.view.base), operand.view.element->size);
    if (operand.storage == nullptr)
        return 0;
    return Mirror::of(*operand.storage).digest(operand.reach().value_or(operand.storage->range));
}

} // namespace

std::uint64_t signatureOf(const StepRun& step) {
    std::vector<Index> facts;
    for (const IterationSpace::Axis& axis : step.space.axes)
        facts.insert(facts.end(), {axis.first, axis.step, axis.count});
    for (const StepRun::Use& use : step.uses) {
        const Operand& operand = *use.operand;
        if (use.has(dvmh::InMemory) && operand.storage != nullptr) {
            facts.insert(facts.end(), {operand.view.base, operand.storage->range.begin, operand.storage->range.end});
            for (const ArrayView::Dimension& dimension : operand.view.dimensions)
                facts.insert(facts.end(), {dimension.lower, dimension.pitch});
        }
        if (use.has(dvmh::Steering))
            facts.push_back(static_cast<Index>(contentsOf(operand)));
    }
    return hashBytes(facts.data(), facts.size() * sizeof(Index));
}

const Footprint* StepHistory::recall(std::uint64_t signature) const {
    const auto known = std::ranges::find(footprints_, signature, [](const auto& entry) { return entry.first; });
    return spent_ < allowance || known == footprints_.end() ? nullptr : &known->second;
}

const Footprint& StepHistory::remember(std::uint64_t signature, Footprint footprint) {
    std::erase_if(footprints_, [&](const auto& entry) { return entry.first == signature; });
    if (footprints_.size() == footprintsKept)
        footprints_.pop_front();
    return footprints_.emplace_back(signature, std::move(footprint)).second;
}

void StepHistory::noteMismatch() {
    if (!std::exchange(distrusted_, true))
        footprints_.clear();
}

} // namespace dvm
