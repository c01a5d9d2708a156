#pragma once

#include "core-runtime/execution/map_transfers.h"
#include "core-runtime/execution/transfers.h"

namespace dvm {

/// Told of a normal run's copies just before they are made.
class CopyObserver {
public:
    /// `copied` are the bytes of the part that really move.
    virtual void sending(const Part& part, const ByteSet& copied) = 0;
    virtual void fetching(const Part& part, const ByteSet& copied, FetchReason reason) = 0;
    /// A directive is about to outdate the device's copy of the part.
    virtual void hostWriteDeclared(const Part& part) = 0;
    virtual void copyingMapped(const Part& part, bool toDevice, CopyReason reason) = 0;

protected:
    ~CopyObserver() = default;
};

} // namespace dvm
