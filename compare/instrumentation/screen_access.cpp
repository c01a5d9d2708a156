// The program's vector registers are not saved for this code. So it is compiled not to use them, and calls nothing.
#include "compare/instrumentation/state.h"

using namespace dvm::instrumentation;

/// Settles the common accesses near watched memory, and returns whether this one needs the call-out.
bool dvmh_screen_access(const Frame* frame) {
    const Site& site = Site::calledFrom(frame->returnAddress);
    const dvm::Address address = frame->operand;
    const auto [outdated, writers] = state->tables;
    const std::uint64_t bits = outdated->bitsAt(address, site.bytes);
    if (site.reads && (bits & site.usedBytes) != 0)
        return true;
    if (!site.writes)
        return false;
    const bool named = writers->watches(address, site.bytes);
    if (site.kind == Site::Kind::MaskedAccess)
        return named || bits != 0;
    if (bits != 0)
        outdated->clearBits(address, bits);
    if (!named)
        return false;

    const auto stackPointer = reinterpret_cast<dvm::Address>(&frame->operand) + frameBytes;
    const auto writer =
        site.writer != dvm::LastWriters::none ? site.writer : writers->recall(site.instruction, stackPointer);
    if (writer == dvm::LastWriters::none)
        return true;
    writers->note({address, address + site.bytes}, writer);
    state->filter.markWritten(address);
    return false;
}
