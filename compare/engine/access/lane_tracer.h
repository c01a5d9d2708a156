#pragma once

#include "compare/engine/access/atomic_order.h"
#include "compare/engine/findings/lane_conflict.h"

#include <map>

namespace dvm {

/// Finds conflicts between the iterations of the loops that the lanes of a gang share. Each execution of such a loop is
/// judged by itself, since the lanes wait for each other at its end.
class LaneTracer {
public:
    struct Access {
        Address address; ///< As the kernel has it.
        Index bytes;
        AccessRecord record;
        std::string_view name;
        const Operand* operand = nullptr;
        Index shift = 0; ///< From the host's address to the kernel's.
        /// For a private variable, its place among those that are alive.
        Index privatePlace = -1;
    };

    [[nodiscard]] bool isInLoop() const { return depth_ > 0; }
    /// Null outside such loops.
    [[nodiscard]] const dvmh::LaneLoop* innermost() const { return isInLoop() ? levels_[depth_ - 1].loop : nullptr; }

    void begin(const dvmh::LaneLoop& loop);
    /// `privates` counts the private variables that are alive, which the iteration shares with the others.
    void nextIteration(Index index, Index privates);
    void end() { --depth_; }
    void note(const Access& access);

    /// Those of inner loops come first.
    [[nodiscard]] std::vector<LaneConflict> conflicts() const;
    [[nodiscard]] const AtomicOrder& atomicOrder() const { return atomicOrder_; }

private:
    /// What the current execution of a loop has done at one address.
    struct Entry {
        Address address = 0;
        Index execution = 0;
        LaneConflict::Side writer; ///< The last one.
        LaneConflict::Side reader; ///< One that read what it had not written: the first, unless that was atomic.
        bool readBack = false;
    };

    struct Level {
        const dvmh::LaneLoop* loop = nullptr;
        Index execution = 0;
        Index index = 0;
        Index sharedPrivates = 0;
        /// A hash table with open addressing, in which the entries of earlier executions count as free.
        std::vector<Entry> entries;
        std::size_t used = 0;

        Entry& at(Address address);
    };

    void note(Level& level, Address address, const Access& access);
    void addConflict(const Level& level, const Entry& entry, const LaneConflict::Side& other, const Access& access);

    std::vector<Level> levels_;
    std::size_t depth_ = 0;
    std::map<std::pair<const dvmh::LaneLoop*, std::string_view>, LaneConflict> conflicts_;
    AtomicOrder atomicOrder_;
};

} // namespace dvm
