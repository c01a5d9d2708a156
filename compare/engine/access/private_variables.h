#pragma once

#include "compare/engine/access/carried_values.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <span>

namespace dvm {

/// The private variables that are alive in an instrumented kernel, as a stack, and which of their bytes are set. The
/// kernel pops them itself, so each call is told how many are still alive.
class PrivateVariables {
public:
    struct Variable {
        ByteRange range;
        const dvmh::Site* declaration = nullptr;
        int local = -1; ///< As in the declaration, which is a load further away.
        int start = dvmh::startsSet;
        std::vector<char> set;
        const dvmh::LaneLoop* loop = nullptr; ///< The innermost loop for lanes that it is declared in, if any.
        CarriedValues* carried = nullptr;     ///< Set if it `startsCopied`.

        void noteWrite(Address address, Index bytes) {
            if (start == dvmh::startsUnset)
                std::memset(&set[address - range.begin], 1, bytes);
        }

        /// Notes a write of one number, or tests a read. The variable must start unset.
        template <class Marks>
        bool accessNumber(Address address, bool write) {
            constexpr auto allSet = static_cast<Marks>(0x0101010101010101);
            char* marks = &set[address - range.begin];
            if (write)
                std::memcpy(marks, &allSet, sizeof allSet);
            return write || valueIn<Marks>(addressOf(marks)) == allSet;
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
        variable.local = declaration->local;
        variable.start = start;
        variable.loop = loop;
        variable.carried = start == dvmh::startsCopied ? &carried_[{alive, declaration}] : nullptr;
        if (variable.carried != nullptr)
            variable.carried->begin(range);
        if (start != dvmh::startsUnset)
            return;
        variable.set.assign(range.size(), 0);
        std::fill_n(bytesAt(range.begin), range.size(), std::byte{});
    }

    /// A loop begins, whose iterations have left nothing yet in the variables that they will declare.
    void loopBegins(Index alive) { carried_.erase(carried_.lower_bound({alive, nullptr}), carried_.end()); }
    void copyEnds(Index alive) { stack_[alive - 1].carried->end(); }

    /// The variable at this stack position, if it is alive and holds all the bytes; otherwise null.
    Variable* at(Index place, Index alive, Address address, Index bytes) {
        const bool holds =
            place < alive && stack_[place].range.begin <= address && address <= stack_[place].range.end - bytes;
        return holds ? &stack_[place] : nullptr;
    }

    /// Null if no variable holds all the bytes. `hint` is the stack position to try first, and is updated.
    Variable* find(Index alive, Address address, Index bytes, Index& hint) {
        if (Variable* hinted = at(hint, alive, address, bytes))
            return hinted;
        for (Index place = alive; place-- > 0;)
            if (at(place, alive, address, bytes) != nullptr)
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
    std::map<std::pair<Index, const dvmh::Site*>, CarriedValues> carried_; ///< By place on the stack and declaration.
};

} // namespace dvm
