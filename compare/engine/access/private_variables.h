#pragma once

#include "core-runtime/include/dvmh_site.h"
#include "core-runtime/index/byte_set.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace dvm {

/// The private variables that are alive in an instrumented kernel, as a stack, and which of their bytes are set. The
/// kernel pops them itself, so each call is told how many are still alive.
class PrivateVariables {
public:
    struct Variable {
        ByteRange range;
        const dvmh::Site* declaration = nullptr;
        int start = dvmh::startsSet;
        std::vector<char> set;
        const dvmh::LaneLoop* loop = nullptr; ///< The innermost loop for lanes that it is declared in, if any.

        void noteWrite(Address address, Index bytes) {
            if (start == dvmh::startsUnset)
                std::memset(&set[address - range.begin], 1, bytes);
        }

        /// An object that is copied whole may have padding and unused members, so any set byte suffices.
        [[nodiscard]] bool mayRead(Address address, Index bytes, bool copied) const {
            if (start != dvmh::startsUnset)
                return true;
            const char* marks = &set[address - range.begin];
            return copied ? std::memchr(marks, 1, bytes) != nullptr : std::memchr(marks, 0, bytes) == nullptr;
        }
    };

    /// An unset variable is zeroed, so that a run does not depend on what the stack held.
    void push(Index alive, ByteRange range, int start, const dvmh::Site* declaration, const dvmh::LaneLoop* loop) {
        Variable& variable = alive < std::ssize(stack_) ? stack_[alive] : stack_.emplace_back();
        variable.range = range;
        variable.declaration = declaration;
        variable.start = start;
        variable.loop = loop;
        if (start != dvmh::startsUnset)
            return;
        variable.set.assign(range.size(), 0);
        std::fill_n(bytesAt(range.begin), range.size(), std::byte{});
    }

    /// Null if no variable holds all the bytes. `hint` is the stack position to try first, and is updated.
    Variable* find(Index alive, Address address, Index bytes, Index& hint) {
        const auto holds = [&](Index place) {
            return stack_[place].range.begin <= address && address <= stack_[place].range.end - bytes;
        };
        if (hint < alive && holds(hint))
            return &stack_[hint];
        for (Index place = alive; place-- > 0;)
            if (holds(place))
                return &stack_[hint = place];
        return nullptr;
    }

    [[nodiscard]] Index placeOf(const Variable& variable) const { return &variable - stack_.data(); }
    [[nodiscard]] std::span<const Variable> first(Index alive) const { return std::span(stack_).first(alive); }

    /// The nearest variable that begins at or below the address, where an overrun most likely started.
    [[nodiscard]] const Variable* below(Index alive, Address address) const {
        const Variable* nearest = nullptr;
        for (Index place = 0; place < alive; ++place)
            if (const Variable& variable = stack_[place];
                variable.range.begin <= address && (nearest == nullptr || variable.range.begin > nearest->range.begin))
                nearest = &variable;
        return nearest;
    }

private:
    std::vector<Variable> stack_;
};

} // namespace dvm
