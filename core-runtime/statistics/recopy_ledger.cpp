#include "core-runtime/statistics/recopy_ledger.h"

namespace dvm {
namespace {

Recopying reasonFor(const Operand& operand) {
    if (operand.holding != Holding::Tracked)
        return Recopying::Unmapped;
    if (!operand.reachedFrom.empty() || operand.has(dvmh::Followed))
        return Recopying::StoredPointers;
    if (operand.block)
        return operand.block->keptCurrent() ? Recopying::Automatic : Recopying::BeforePointer;
    // A local array of C is known as a block only if its address is taken.
    const bool isLocalArray = operand.view.language == dvmh::Language::C && operand.form == dvmh::Form::Array;
    return isLocalArray ? Recopying::Automatic : Recopying::UnknownExtent;
}

} // namespace

void RecopyLedger::moving(const Part& part, const ByteSet& bytes) {
    const Operand* operand = part.operand;
    if (operand == nullptr || bytes.empty())
        return;
    // A known target has no operand, and goes by the variable that leads to it.
    const bool isTarget =
        operand->has(dvmh::Followed) && part.storage.isKnownTarget && &part.storage != operand->storage;
    // Only the operands of a region on a device have a storage.
    if (!isTarget && (operand->storage == nullptr || operand->form == dvmh::Form::Scalar ||
                      operand->holding == Holding::Private || operand->kept.empty()))
        return;
    const Index moved = isTarget ? bytes.size() : (bytes & operand->kept).size();
    if (moved == 0)
        return;
    const dvmh::Place& place = *part.execution.place;
    const Recopying reason = reasonFor(*operand);
    const auto [found, isNew] = entries_.try_emplace({&place, reason});
    auto& [data, latestExecution] = found->second;
    if (isNew)
        data = {SourceLine::of(place), reason};
    data.variables.insert(operand->name());
    data.bytes += moved;
    if (std::exchange(latestExecution, part.execution.number) != part.execution.number)
        ++data.executions;
}

std::vector<RecopiedData> RecopyLedger::entries() const {
    std::vector<RecopiedData> all;
    all.reserve(entries_.size());
    for (const auto& [key, entry] : entries_)
        all.push_back(entry.data);
    return all;
}

} // namespace dvm
