#pragma once

#include "core-runtime/distributed/cluster/world.h"
#include "core-runtime/execution/last_values.h"
#include "core-runtime/execution/step_run.h"

namespace dvm {

/// Makes the reductions of a mapped loop those of all processes. Its pieces work on the host's variables as any loop
/// does; in between, these hold only this process's share.
class SharedReductions {
public:
    explicit SharedReductions(const std::vector<BoundReduction>& reductions);

    /// `iterationOf` turns the number of an iteration in the piece into its number in the whole loop.
    void takePiece(const std::function<Index(Index)>& iterationOf);
    /// Of the processes that ran the same iterations, only one `counts`.
    /// Returns the doubtful ones for which this process's offer shows that the result is not the serial one.
    std::vector<const BoundReduction*> combine(World& world, bool counts);

private:
    /// Offsets into a record. With a location, the record holds the best offer.
    struct Layout {
        Index values, location, iteration;
    };

    [[nodiscard]] Assignments assignmentsIn(std::size_t number, const std::byte* record) const;
    [[nodiscard]] bool contradicts(std::size_t number, std::byte* offer, const std::byte* before);
    void mergeOffer(std::size_t number, std::byte* best, const std::byte* other) const;
    void read(std::size_t number, std::byte* record) const;
    void write(std::size_t number, const std::byte* record) const;

    const std::vector<BoundReduction>& reductions_;
    std::vector<Layout> layouts_;
    std::vector<std::byte> prior_;
    std::vector<std::byte> own_;
};

} // namespace dvm
