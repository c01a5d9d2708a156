#pragma once

namespace dvm::model {

/// The levels of a device's threads that share a loop's iterations. A gang is made of workers, and a worker of lanes.
struct Levels {
    bool gang = false;
    bool worker = false;
    bool vector = false;

    [[nodiscard]] bool any() const { return gang || worker || vector; }
    bool operator==(const Levels&) const = default;
};

} // namespace dvm::model
