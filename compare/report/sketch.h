// A coarse picture of where in an array a set of elements lies.
#pragma once

#include "core-runtime/index/strided_boxes.h"

#include <string>

namespace dvm {

/// Dimensions are held slowest first, with the bounds of the declaration. The last two are drawn, and the others cut
/// the array into a few slices.
struct Sketch {
    static constexpr char empty = '0';
    static constexpr char full = '9';

    Box frame;
    std::vector<Index> cells; ///< Into how many each dimension of the frame is cut.
    std::string shades;       ///< For each cell, row by row: how much of it the set fills, from `empty` to `full`.

    /// The indices that a cell spans in one dimension.
    [[nodiscard]] Interval span(std::size_t dimension, Index cell) const;
    /// Whether the members fit each other, as those that were read from a file may not.
    [[nodiscard]] bool isSound() const;
    bool operator==(const Sketch&) const = default;
};

/// The smallest box that holds them all. There must be one.
Box hullOf(const std::vector<StridedBox>& boxes);

class SketchBuilder {
public:
    /// `bounds` are the array's, or empty if they are not known; `hull` holds the whole set.
    SketchBuilder(const Box& bounds, const Box& hull);

    /// The boxes must be disjoint.
    void add(const StridedBox& box) { add(box, 0, 0, 1); }
    /// Some of the elements of a box that is one row; `countWithin` tells how many lie in a part of it.
    void addRow(const Box& row, const std::function<Index(Interval)>& countWithin);
    Sketch finish();

private:
    void add(const StridedBox& box, std::size_t dimension, Index cell, double elements);

    /// The cell that holds an index.
    [[nodiscard]] Index cellOf(std::size_t dimension, Index index) const;

    Sketch sketch_;
    std::vector<std::vector<Interval>> spans_; ///< Of each cell, in each dimension.
    std::vector<double> elements_;
};

} // namespace dvm
