#pragma once

#include "core-runtime/index/byte_set.h"

namespace dvm {

/// The elements that one of gfortran's array descriptors selects.
class FortranArray {
public:
    explicit FortranArray(const void* descriptor);

    [[nodiscard]] Index size() const;
    [[nodiscard]] Index elementBytes() const { return elementBytes_; }
    /// Elements are numbered from 0, in Fortran's order.
    [[nodiscard]] ByteRange element(Index number) const;
    [[nodiscard]] ByteRange hull() const;
    void forEachRun(const std::function<void(ByteRange)>& visit) const;

private:
    struct Dimension {
        Index pitch;
        Index extent;
    };

    Address base_;
    Index elementBytes_;
    std::vector<Dimension> dimensions_;
};

} // namespace dvm
