#include "compare/engine/instrumentation/last_writers.h"

#include <algorithm>
#include <limits>

namespace dvm {

LastWriters::LastWriters(const CallSites& sites)
    : sites_(sites), leaves_(static_cast<Number**>(reserveZeros(leafCount * sizeof(Number*)))),
      buckets_(static_cast<const CacheEntry**>(reserveZeros(bucketCount * sizeof(void*)))) {}

void LastWriters::watch(ByteRange range) {
    watched_.set(cellsOf(range));
    for (std::uint64_t leaf = range.begin / leafBytes; leaf <= (range.end - 1) / leafBytes; ++leaf)
        if (Number*& cells = leaves_[leaf % leafCount]; cells == nullptr)
            __atomic_store_n(&cells, static_cast<Number*>(reserveZeros(leafBytes / cellBytes * sizeof(Number))),
                             __ATOMIC_RELEASE);
}

/// A store to a cell that is empty would make its page take memory.
void LastWriters::erase(ByteRange range) {
    for (Address at = range.begin & -cellBytes; at < range.end; at += cellBytes)
        if (Number* const leaf = leafAt(at); leaf != nullptr && leaf[cellIn(at)] != none)
            leaf[cellIn(at)] = none;
}

LastWriters::Identity LastWriters::identify(Address instruction, Address stackPointer) {
    std::vector<UnwoundFrame> frames = unwindStack();
    frames.erase(frames.begin(), std::ranges::find(frames, instruction, &UnwoundFrame::instruction));

    const std::lock_guard lock(mutex_);
    const auto programFrame =
        std::ranges::find_if(frames, [&](UnwoundFrame frame) { return isInProgram(frame.instruction); });
    std::vector<Address> stack;
    std::ranges::transform(frames, std::back_inserter(stack), &UnwoundFrame::instruction);
    CacheEntry cached{instruction, stackPointer, nullptr, 0, numberOf(std::move(stack))};
    if (programFrame != frames.begin() && programFrame != frames.end()) {
        cached.returnSlot = reinterpret_cast<const Address*>(programFrame->stackPointer) - 1;
        cached.returnAddress = *cached.returnSlot;
    }
    const CacheEntry*& latest = buckets_[hashOf(instruction, stackPointer)];
    cached.earlier = latest;
    __atomic_store_n(&latest, &*cacheEntries_.insert(cached).first, __ATOMIC_RELEASE);
    return {cached.writer, isInProgram(instruction)};
}

LastWriters::Number LastWriters::identifyCaller(const CallStack* posting) {
    std::vector<Address> stack;
    std::ranges::transform(unwindStack(), std::back_inserter(stack), &UnwoundFrame::instruction);
    if (posting != nullptr) {
        stack.push_back(stackSeparator);
        stack.insert(stack.end(), posting->begin(), posting->end());
    }
    const std::lock_guard lock(mutex_);
    return numberOf(std::move(stack));
}

bool LastWriters::isInProgram(Address instruction) {
    const auto [entry, isNew] = inProgram_.try_emplace(instruction);
    if (isNew)
        entry->second = sites_.isInProgram(instruction);
    return entry->second;
}

/// Once the numbers have run out, all further stacks share the last number, which stands for an unknown writer.
LastWriters::Number LastWriters::numberOf(std::vector<Address> stack) {
    constexpr Number last = std::numeric_limits<Number>::max();
    if (numbers_.size() + 1 == last && !numbers_.contains(stack))
        return last;
    return numbers_.try_emplace(std::move(stack), numbers_.size() + 1).first->second;
}

std::set<LastWriters::Number> LastWriters::writersOf(const ByteSet& bytes) const {
    std::set<Number> writers;
    Number previous = none;
    bytes.forEachRun([&](ByteRange run) {
        for (Address at = run.begin & -cellBytes; at < run.end; at += cellBytes)
            if (const Number* leaf = leafAt(at); leaf != nullptr && leaf[cellIn(at)] != previous)
                writers.insert(previous = leaf[cellIn(at)]);
    });
    writers.erase(none);
    return writers;
}

std::vector<Address> LastWriters::stackOf(Number writer) const {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::find(numbers_, writer, [](const auto& entry) { return entry.second; });
    return found != numbers_.end() ? found->first : std::vector<Address>();
}

} // namespace dvm
