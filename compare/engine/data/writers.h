#pragma once

#include "core-runtime/data/operand.h"
#include "core-runtime/data/part.h"

#include <list>
#include <map>

namespace dvm {

/// A region that has left the newest values of some bytes on the device.
struct Writer {
    Execution execution; ///< The region's latest execution.
    Operand operand;
    bool nameable;  ///< A directive next to the region can name the operand.
    ByteRange hull; ///< The hull of all bytes that the region has claimed.
    ByteSet bytes;  ///< The bytes that have been neither fetched nor claimed by another region since.
    /// The execution did not write the values, but ended their mapping without copying them back.
    bool dropped = false;

    [[nodiscard]] bool hasValuesOnDevice() const { return !dropped && !bytes.empty(); }
};

/// The writers of one storage. A region that is called for each row of a block makes thousands, so they are indexed.
class Writers {
public:
    using Position = std::list<Writer>::iterator;

    Writers() = default;
    Writers(const Writers&) = delete;
    Writers& operator=(const Writers&) = delete;

    /// The most recent is last.
    [[nodiscard]] const std::list<Writer>& all() const { return all_; }
    /// Those whose hulls overlap the range, in no particular order.
    [[nodiscard]] std::vector<Position> overlapping(ByteRange range) const;

    void addFirst(Writer writer) { insert(all_.begin(), std::move(writer)); }
    void addLast(Writer writer) { insert(all_.end(), std::move(writer)); }
    /// Removes an earlier execution that the writer continues, and adds its bytes and hull to the writer's.
    void absorbEarlier(Writer& writer);
    /// Takes the bytes from all writers.
    void drop(const ByteSet& bytes);

private:
    void insert(Position before, Writer writer);
    void erase(Position writer);

    std::list<Writer> all_;
    /// By the number of bits in the hull's size, and then by its first byte.
    std::map<int, std::multimap<Address, Position>> index_;
};

} // namespace dvm
