#pragma once

#include "core-runtime/execution/control/active_region.h"

#include <deque>

namespace dvm {

/// The regions that have begun and not ended. Only one kind of nesting is allowed: a host section may call a function
/// that has a parallel loop outside regions.
class RegionStack {
public:
    /// Throws Fault if the region may not begin here.
    void requireRoomFor(const dvmh::Region& region) const {
        if (regions_.empty() || (region.implicit && regions_.back().inHostSection()))
            return;
        const dvmh::Place& outer = regions_.back().run().region().place;
        throw Fault(region.place, std::string("regions cannot be nested, but this ") +
                                      (region.implicit ? "loop" : "region") + " was reached from the one at " +
                                      outer.file + ":" + std::to_string(outer.line));
    }

    void begin(LinkedRegion& region, DirectiveWords given, const ActiveRegion::Services& services) {
        regions_.emplace_back(region, std::move(given), services);
    }

    void end() {
        regions_.back().end();
        regions_.pop_back();
    }

    [[nodiscard]] ActiveRegion& innermost() { return regions_.back(); }
    [[nodiscard]] const ActiveRegion& innermost() const { return regions_.back(); }
    [[nodiscard]] bool empty() const { return regions_.empty(); }
    [[nodiscard]] bool inStep() const { return !regions_.empty() && regions_.back().step() != nullptr; }

private:
    std::deque<ActiveRegion> regions_;
};

} // namespace dvm
