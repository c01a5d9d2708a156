#pragma once

#include "core-runtime/execution/region_run.h"

namespace dvm {

/// Events that comparison must know of, and that a normal run has no use for.
class RegionObserver {
public:
    /// Host code has reached a region or another directive.
    virtual void directiveReached() = 0;
    /// The region's operands have their storages, and nothing has been sent yet.
    virtual void regionBegins(const RegionRun& run) = 0;
    virtual void regionEnds(const RegionRun& run) = 0;

    /// Host code has had the chance to change these bytes, and a kernel comes next.
    virtual void hostRan(Storage& storage, ByteRange bytes) = 0;
    /// The same for all bytes of these storages.
    virtual void hostRanOnAll(std::span<Storage* const> storages) = 0;
    /// A directive or a reduction says that the host has written these bytes, whether or not they have a storage.
    virtual void hostWriteDeclared(ByteRange bytes) = 0;

    /// The operand's storage joins a region that has begun.
    virtual void storageAdded(const Operand& operand) = 0;
    /// A region's operands are about to be bound to other memory. The storages in `ending` do not survive that.
    virtual void beforeRebinding(std::span<const Storage* const> ending) = 0;
    virtual void afterRebinding(const RegionRun& run) = 0;

protected:
    ~RegionObserver() = default;
};

} // namespace dvm
