#pragma once

#include "compare/engine/instrumentation/call_sites.h"
#include "compare/engine/instrumentation/call_stacks.h"
#include "compare/engine/instrumentation/sparse_bits.h"

#include <mutex>
#include <set>

namespace dvm {

/// Records which host code last wrote each four-byte cell of the watched memory. A writer is a numbered call stack. It
/// is resolved to a source line only for a finding, because reading debugging information is slow. Any thread may call
/// these functions.
class LastWriters {
public:
    using Number = std::uint16_t;
    static constexpr Number none = 0;
    /// In the stack of a call that completes a transfer, it precedes the stack of the call that has started it.
    static constexpr Address stackSeparator = 0;

    explicit LastWriters(const CallSites& sites);

    /// Only one thread at a time may call `watch`.
    void watch(ByteRange range);
    void forget(ByteRange range) { watched_.clear(cellsOf(range)); }
    /// Forgets who has written the range so far. It must be watched.
    void erase(ByteRange range);
    [[nodiscard]] bool watchesAny(ByteRange range) const { return watched_.hasAny(cellsOf(range)); }

    // The next four functions make no calls and use no vector registers, so the fast path of a check can use them.
    [[nodiscard, gnu::always_inline]] bool watches(Address address, Index bytes) const {
        const ByteRange cells = cellsOf({address, address + bytes});
        return watched_.bitsAt(cells.begin, cells.end - cells.begin) != 0;
    }
    [[gnu::always_inline]] void note(ByteRange bytes, Number writer) {
        for (Address at = bytes.begin & -cellBytes; at < bytes.end; at += cellBytes)
            if (Number* const leaf = leafAt(at))
                __atomic_store_n(&leaf[cellIn(at)], writer, __ATOMIC_RELAXED);
    }
    [[gnu::always_inline]] void prefetch(Address address) const {
        watched_.prefetch(address / cellBytes);
        if (const Number* const leaf = leafAt(address))
            prefetchLine(&leaf[cellIn(address)]);
    }
    /// The cached result of `identify` for this instruction and stack pointer, provided that the program's call that
    /// led here is still the same. Otherwise `none`.
    [[nodiscard, gnu::always_inline]] Number lookUp(Address instruction, Address stackPointer) const {
        const CacheEntry* entry = __atomic_load_n(&buckets_[hashOf(instruction, stackPointer)], __ATOMIC_ACQUIRE);
        for (int tries = 0; entry != nullptr && tries < mostTries; entry = entry->earlier, ++tries)
            if (entry->instruction == instruction && entry->stackPointer == stackPointer &&
                (entry->returnSlot == nullptr || *entry->returnSlot == entry->returnAddress))
                return entry->writer;
        return none;
    }

    struct Identity {
        Number writer;
        bool inProgram; ///< The instruction is the program's own, so its callers do not change the writer.
    };
    /// Unwinds the stack to identify the writer. The instruction must be on the present stack.
    Identity identify(Address instruction, Address stackPointer);
    /// Identifies the writer as the present call stack, for writes that the runtime is told of, such as MPI's.
    Number identifyCaller(const CallStack* posting = nullptr);

    [[nodiscard]] std::set<Number> writersOf(const ByteSet& bytes) const;
    /// The writer's call stack, innermost call first; empty if it is not known.
    [[nodiscard]] std::vector<Address> stackOf(Number writer) const;

private:
    /// A cached result of `identify`: an instruction, and for a library's the program's call that led to it.
    struct CacheEntry {
        Address instruction;
        Address stackPointer;
        const Address* returnSlot;
        Address returnAddress;
        Number writer;
        const CacheEntry* earlier = nullptr; ///< The previous entry with the same hash.

        bool operator<(const CacheEntry& other) const {
            return std::tie(instruction, stackPointer, returnAddress, writer) <
                   std::tie(other.instruction, other.stackPointer, other.returnAddress, other.writer);
        }
    };

    static constexpr int mostTries = 16;
    static constexpr Index cellBytes = 4;
    static constexpr std::uint64_t leafBytes = std::uint64_t{1} << 26;
    static constexpr std::uint64_t leafCount = std::uint64_t{1} << 22;
    static constexpr std::uint64_t bucketCount = 1 << 14;

    [[gnu::always_inline]] static ByteRange cellsOf(ByteRange bytes) {
        return {bytes.begin / cellBytes, (bytes.end + cellBytes - 1) / cellBytes};
    }
    [[gnu::always_inline]] static std::uint64_t cellIn(std::uint64_t address) {
        return address % leafBytes / cellBytes;
    }
    [[gnu::always_inline]] static std::uint64_t hashOf(std::uint64_t instruction, std::uint64_t stackPointer) {
        return ((instruction ^ (stackPointer << 16)) * 0x9E3779B97F4A7C15 >> 40) % bucketCount;
    }
    [[nodiscard, gnu::always_inline]] Number* leafAt(std::uint64_t address) const {
        return __atomic_load_n(&leaves_[address / leafBytes % leafCount], __ATOMIC_ACQUIRE);
    }

    bool isInProgram(Address instruction);
    Number numberOf(std::vector<Address> stack);

    const CallSites& sites_;
    /// One bit for each cell. This is exact because libraries write their own data next to arrays, and each new writer
    /// costs a stack unwinding.
    SparseBits watched_;
    Number** leaves_;
    const CacheEntry** buckets_;
    mutable std::mutex mutex_;
    std::set<CacheEntry> cacheEntries_;
    std::unordered_map<Address, bool> inProgram_;
    std::map<std::vector<Address>, Number> numbers_;
};

} // namespace dvm
