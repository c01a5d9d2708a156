#pragma once

#include "core-runtime/index/index_set.h"

#include <cstddef>
#include <cstring>

namespace dvm {

/// A host address as an integer, for arithmetic on sets of addresses.
using Address = Index;

inline Address addressOf(const void* pointer) {
    return reinterpret_cast<Address>(pointer);
}

inline std::byte* bytesAt(Address address) {
    return reinterpret_cast<std::byte*>(address); // NOLINT(performance-no-int-to-ptr): the purpose of this function
}

/// Loads a value from an address that need not be aligned.
template <class T>
T valueIn(Address address) {
    T value;
    std::memcpy(&value, bytesAt(address), sizeof value);
    return value;
}

/// The bytes from `begin` up to but not including `end`.
struct ByteRange {
    Address begin = 0;
    Address end = 0;

    [[nodiscard]] bool empty() const { return end <= begin; }
    [[nodiscard]] Index size() const { return empty() ? 0 : end - begin; }
    [[nodiscard]] bool contains(Address address) const { return begin <= address && address < end; }
    [[nodiscard]] bool overlaps(ByteRange other) const { return !(*this & other).empty(); }
    ByteRange operator&(ByteRange other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
    bool operator==(const ByteRange&) const = default;
};

/// Equal runs of bytes arranged in rows and planes, which one copy operation can move.
struct StridedBytes {
    Address begin = 0;
    Index run = 0;
    Index rows = 1;
    Index rowPitch = 0;
    Index planes = 1;
    Index planePitch = 0;

    [[nodiscard]] Index size() const { return run * rows * planes; }
    [[nodiscard]] bool contiguous() const { return rows == 1 && planes == 1; }
    /// Distance from `begin` to the start of a run; runs are numbered through all planes.
    [[nodiscard]] Index offsetOfRun(Index number) const {
        return (number / rows * planePitch) + (number % rows * rowPitch);
    }
};

/// Maps addresses to coordinates, as an array's shape does. The last coordinate counts bytes.
struct Folding {
    Address origin = 0;
    std::vector<Index> pitches{1};

    bool operator==(const Folding&) const = default;
};

/// A set of bytes of host memory.
///
/// The set is stored in the coordinates of the array that it came from, so a face or an interior is one box. Sets with
/// different foldings can be combined, so that one block can be seen under several shapes: the set with fewer runs is
/// converted to the other's folding. Most sets are empty or one range, and those allocate no memory.
class ByteSet {
public:
    ByteSet() = default;
    explicit ByteSet(ByteRange range) : range_(range.empty() ? ByteRange() : range) {}
    ByteSet(Folding folding, const Box& box);

    [[nodiscard]] bool empty() const { return range_.empty() && points_.empty(); }
    [[nodiscard]] Index size() const { return range_.empty() ? points_.count() : range_.size(); }
    [[nodiscard]] ByteRange hull() const;
    /// Visits the maximal contiguous runs, in ascending order.
    void forEachRun(const std::function<void(ByteRange)>& visit) const;
    /// Visits disjoint pieces that make up the set.
    void forEachPiece(const std::function<void(const StridedBytes&)>& visit) const;

    friend ByteSet operator|(const ByteSet& a, const ByteSet& b);
    friend ByteSet operator&(const ByteSet& a, const ByteSet& b);
    friend ByteSet operator-(const ByteSet& a, const ByteSet& b);
    ByteSet& operator|=(const ByteSet& other);
    ByteSet& operator-=(const ByteSet& other);

private:
    friend class ByteSetBuilder;
    template <class Operation>
    static ByteSet combine(const ByteSet& a, const ByteSet& b, Operation operation);
    [[nodiscard]] IndexSet foldedAs(const Folding& folding) const;
    [[nodiscard]] const Folding& folding() const;
    [[nodiscard]] IndexSet points() const;
    void setFolding(Folding folding);

    ByteRange range_; ///< If it is not empty, it is the whole set, and the other members are empty.
    std::shared_ptr<const Folding> folding_; ///< Null for the default one.
    IndexSet points_;
};

/// Makes a set from ranges given in ascending order.
class ByteSetBuilder {
public:
    explicit ByteSetBuilder(Folding folding = {});

    void add(ByteRange range) { points_.add(range.begin - folding_.origin, range.end - folding_.origin); }
    ByteSet finish();

private:
    Folding folding_;
    IndexSetBuilder points_;
};

/// The union of ranges that are sorted by their beginnings. They may overlap.
ByteSet unite(const std::vector<ByteRange>& ranges);

} // namespace dvm
