#pragma once

#include "core-runtime/index/byte_set.h"

namespace dvm {

/// The elements that one of gfortran's array descriptors selects.
class FortranArray {
public:
    struct Dimension {
        Index pitch;
        Index extent;
    };

    explicit FortranArray(const void* descriptor);

    /// The fastest dimension first.
    [[nodiscard]] const std::vector<Dimension>& dimensions() const { return dimensions_; }
    [[nodiscard]] Address base() const { return base_; }
    /// Makes the Fortran pointer at `pointer` select elements as the descriptor does, but from `base` on.
    static void pointLike(Address pointer, const void* descriptor, Address base);
    static bool isContiguous(const void* descriptor);
    /// Makes a copy of the descriptor whose last subscript is limited to these positions.
    static std::vector<Index> slice(const void* descriptor, Interval positions);

    [[nodiscard]] Index size() const;
    [[nodiscard]] Index elementBytes() const { return elementBytes_; }
    /// Elements are numbered from 0, in Fortran's order.
    [[nodiscard]] ByteRange element(Index number) const;
    [[nodiscard]] ByteRange hull() const;
    void forEachRun(const std::function<void(ByteRange)>& visit) const;

private:
    Address base_;
    Index elementBytes_;
    std::vector<Dimension> dimensions_;
};

} // namespace dvm
