// The fast path of an access check. The program's vector registers are not saved for this code, so it is compiled not
// to use them, and it makes no calls.
#include "compare/engine/instrumentation/state.h"

using namespace dvm::instrumentation;

namespace {

struct alignas(64) LastAccess {
    dvm::Address address;
};

/// The table of last accesses is indexed by a hash of the site and the thread's stack pointer.
constexpr int hashBits = 9;
LastAccess lastAccesses[1 << hashBits];

/// The checks defeat the processor's own prefetching, so a loop over a face of an array would wait for memory in each
/// iteration. This function prefetches what the loop will need if it keeps its stride.
[[gnu::always_inline]] inline void prefetchByStride(const CallOutSite& site, const StubFrame* frame) {
    constexpr dvm::Index iterations = 8;
    constexpr dvm::Index lineBytes = 64;
    const std::uint64_t key = reinterpret_cast<std::uint64_t>(&site) + reinterpret_cast<std::uint64_t>(frame);
    dvm::Address& last = lastAccesses[key * 0x9E3779B97F4A7C15 >> (64 - hashBits)].address;
    const dvm::Index stride = frame->operand - __atomic_load_n(&last, __ATOMIC_RELAXED);
    __atomic_store_n(&last, frame->operand, __ATOMIC_RELAXED);
    if (stride > -lineBytes && stride < lineBytes)
        return;
    const dvm::Address ahead = frame->operand + (iterations * stride);
    dvm::prefetchLine(reinterpret_cast<const void*>(ahead));
    state->tables.outdated->prefetch(ahead);
    if (site.writes)
        state->tables.writers->prefetch(ahead);
}

[[gnu::always_inline]] inline bool isGuarded(const Guards& guards, const CallOutSite& site, dvm::Address address) {
    return (site.reads && (guards.reads.bitsAt(address, site.bytes) & site.usedBytes) != 0) ||
           (site.writes && guards.writes.bitsAt(address, site.bytes) != 0);
}

} // namespace

/// Handles the common accesses near watched memory, and returns whether this access needs the full call-out.
bool dvmh_screen_access(const StubFrame* frame) {
    const CallOutSite& site = CallOutSite::calledFrom(frame->returnAddress);
    const dvm::Address address = frame->operand;
    const auto [outdated, writers, guards] = state->tables;
    prefetchByStride(site, frame);
    if (guards != nullptr && isGuarded(*guards, site, address))
        return true;
    if (state->forbidden != nullptr && state->forbidden->bits.bitsAt(address, site.bytes) != 0)
        return true;
    const std::uint64_t bits = outdated->bitsAt(address, site.bytes);
    if (site.reads && (bits & site.usedBytes) != 0)
        return true;
    if (!site.writes)
        return false;
    const bool recordsWriter = writers->watches(address, site.bytes);
    if (site.kind == CallOutSite::Kind::MaskedAccess)
        return recordsWriter || bits != 0;
    if (bits != 0)
        outdated->clearBits(address, bits);
    if (!recordsWriter)
        return false;

    const auto stackPointer = reinterpret_cast<dvm::Address>(&frame->operand) + frameBytes;
    const auto writer =
        site.writer != dvm::LastWriters::none ? site.writer : writers->lookUp(site.instruction, stackPointer);
    if (writer == dvm::LastWriters::none)
        return true;
    writers->note({address, address + site.bytes}, writer);
    state->writeTimes.note(address, address + site.bytes);
    return false;
}
