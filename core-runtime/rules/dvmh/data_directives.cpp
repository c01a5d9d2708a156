#include "core-runtime/rules/dvmh/data_directives.h"

#include "core-runtime/data/follow_pointers.h"
#include "core-runtime/rules/tracking_rules.h"

#include <limits>

namespace dvm {
namespace {

constexpr ByteRange allMemory{0, std::numeric_limits<Address>::max() / 2};

ByteSet listedBytes(const LocatedVariable& variable, const dvmh::Place& place) {
    ByteSet bytes;
    // Memory of unknown extent has no lasting copy, so there is nothing to do for it.
    for (const LocatedVariable::Section& section : variable.sections)
        bytes |= variable.select(section, place).value_or(ByteSet());
    return bytes;
}

/// Visits the parts that a directive lists, and then the parts that the pointers in them lead to. Each operand's listed
/// bytes are left in its `in`.
template <class VisitListed, class VisitReached>
void forEachListedPart(std::vector<Operand>& operands, Execution execution, const DataEnvironment& data,
                       const VisitListed& visitListed, const VisitReached& visitReached) {
    std::vector<const Operand*> holders;
    for (Operand& operand : operands) {
        operand.locate(data.space());
        operand.in = listedBytes(operand, *execution.place);
        data.forEachPart(operand.in, {&operand, nullptr, execution}, visitListed);
        if (operand.view.element->holdsPointers && data.space().hasStorage())
            holders.push_back(&operand);
    }
    for (const Operand& operand : followPointers(holders, {}, data.space()).operands)
        data.forEachPart(operand.in, {&operand, nullptr, execution}, visitReached);
}

} // namespace

void runGetActual(std::vector<Operand>& operands, Execution execution, const DataEnvironment& data) {
    if (operands.empty())
        for (Storage* storage : data.space().takeClaimed())
            data.fetch(ByteSet(storage->range), {nullptr, nullptr, execution}, FetchReason::Included);
    forEachListedPart(
        operands, execution, data, [&](const Part& part) { data.transfers().fetch({&part, 1}, FetchReason::Named); },
        [&](const Part& part) { data.transfers().fetch({&part, 1}, FetchReason::Included); });
    for (const Operand& operand : operands)
        data.fetch(operand.shadows(), {&operand, nullptr, execution}, FetchReason::Precaution);
}

void runActual(std::vector<Operand>& operands, Execution execution, const DataEnvironment& data) {
    if (operands.empty()) {
        data.claimForHost(ByteSet(allMemory), {nullptr, nullptr, execution}, HostWrite::Declared);
        data.noteHostWriteDeclared(allMemory);
    }
    forEachListedPart(
        operands, execution, data, [&](const Part& part) { data.transfers().claimForHost(part, HostWrite::Declared); },
        [&](const Part& part) { assumeHostWrote(part, data); });
    for (const Operand& operand : operands)
        data.noteHostWriteDeclared(operand.in.hull());
}

} // namespace dvm
