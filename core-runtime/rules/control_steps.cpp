#include "core-runtime/rules/control_steps.h"

#include "core-runtime/data/follow_pointers.h"

namespace dvm {
namespace {

/// Calls `visit(operand, bytes)` for what the step may access under this name, with the blocks behind its pointers.
template <class Visit>
void forAccessed(const StepRun::Use& use, bool named, bool reached, AddressSpace& space, const Visit& visit) {
    const Operand& operand = *use.operand;
    if (operand.view.base == 0 || !operand.isTracked())
        return;
    const std::optional<ByteRange> reach = operand.reach();
    if (named)
        visit(operand, reach ? ByteSet(*reach) : operand.in | operand.out | operand.local);
    // The walk from a variable covers all blocks that it leads to.
    if (!reached || !operand.reachedFrom.empty() || !space.hasStorage())
        return;
    Operand holder = operand;
    holder.locate(space);
    holder.in = ByteSet(holder.reach().value_or(operand.in.hull()));
    for (const Operand& block : followPointers({&holder}, {}, space).operands)
        visit(block, block.in);
}

} // namespace

/// Under comparison, the reads of the host code itself tell which of the fetched bytes matter.
void fetchForControl(const StepRun& step, const DataEnvironment& data) {
    if (!data.space().hasStorage() && step.region.transients.empty())
        return;
    for (const StepRun::Use& use : step.uses)
        forAccessed(use, use.has(dvmh::OnHost) || use.has(dvmh::InMemory), use.has(dvmh::Followed), data.space(),
                    [&](const Operand& operand, const ByteSet& bytes) {
                        data.fetch(bytes, Requester::in(step.region, operand), FetchReason::Precaution);
                    });
}

void publishAfterControl(const StepRun& step, const DataEnvironment& data) {
    for (const StepRun::Use& use : step.uses)
        forAccessed(use, use.has(dvmh::Written), use.has(dvmh::WrittenBeyond), data.space(),
                    [&](const Operand& operand, const ByteSet& bytes) {
                        data.publishIfHeld(bytes, Requester::in(step.region, operand), HostWrite::Possible);
                    });
}

} // namespace dvm
