#include "compare/engine/instrumentation/call_stacks.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <unwind.h>
#include <utility>

namespace dvm {
namespace {

constexpr std::size_t mostFrames = 40;
// Recursion can give one statement any number of stacks. Only the latest few are looked for, and beyond the second
// limit a stack has only its innermost frame.
constexpr std::size_t mostStacksOfCall = 16;
constexpr std::size_t mostStacksInAll = 1 << 14;

} // namespace

std::vector<UnwoundFrame> unwindStack() {
    std::vector<UnwoundFrame> frames;
    const auto callback = [](_Unwind_Context* context, void* data) {
        auto& all = *static_cast<decltype(frames)*>(data);
        int interrupted = 0;
        const auto next = static_cast<Address>(_Unwind_GetIPInfo(context, &interrupted));
        all.push_back({interrupted != 0 ? next : next - 1, static_cast<Address>(_Unwind_GetCFA(context))});
        return all.size() < mostFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(callback, &frames);
    return frames;
}

const CallStack& CallStacks::from(const void* returnAddress) {
    const std::pair key{returnAddress, static_cast<const void*>(__builtin_frame_address(0))};
    const auto [first, end] = seen_.equal_range(key);
    // While the inner calls are the same, the slot of the next one is sure to lie on the stack.
    const auto isUnchanged = [](const auto& slot) { return *slot.first == slot.second; };
    for (const auto& [own, seen] : std::ranges::subrange(first, end))
        if (std::ranges::all_of(seen.returnSlots, isUnchanged))
            return *seen.stack;
    const Address call = addressOf(returnAddress) - 1;
    if (std::max(seen_.size(), stacks_.size()) >= mostStacksInAll)
        return *stacks_.insert({call}).first;

    const std::vector<UnwoundFrame> frames = unwindStack();
    CallStack stack = {call};
    Seen seen;
    const auto own = std::ranges::find(frames, call, &UnwoundFrame::instruction);
    for (const UnwoundFrame& frame : std::span(own, frames.end()) | std::views::drop(1)) {
        stack.push_back(frame.instruction);
        if (const Address* slot = reinterpret_cast<const Address*>(frame.stackPointer) - 1;
            *slot == frame.instruction + 1)
            seen.returnSlots.emplace_back(slot, *slot);
    }
    seen.stack = &*stacks_.insert(std::move(stack)).first;
    const auto added = seen_.emplace_hint(first, key, std::move(seen));
    if (std::cmp_greater(std::distance(added, end), mostStacksOfCall))
        seen_.erase(std::prev(end));
    return *added->second.stack;
}

} // namespace dvm
