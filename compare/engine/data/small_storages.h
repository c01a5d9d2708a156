// A table of rows has thousands of small storages. One by one, each would get a single thread, and would wait for the
// device by itself, so they are hashed and fetched together.
#pragma once

#include "core-runtime/data/storage.h"

namespace dvm {

/// Sending this many extra bytes takes about as long as one more request to the device. A storage of at most this size
/// is *small*.
constexpr Index bytesWorthOneCopy = Index{256} << 10;

/// The small ones among the storages, in their order; none if they are too few to gain from being together.
std::vector<Storage*> manySmallAmong(std::span<Storage* const> storages);

/// The present hashes of the chunks of several storages.
class StorageHashes {
public:
    StorageHashes() = default;
    /// The thread that has hashed a storage then calls `alsoDo` with its number, if that is given.
    StorageHashes(std::span<Storage* const> storages, int threads, const std::function<void(Index)>& alsoDo = {});

    [[nodiscard]] std::span<const std::uint64_t> operator[](Index number) const {
        return std::span(hashes_).subspan(starts_[number], starts_[number + 1] - starts_[number]);
    }

private:
    std::vector<Index> starts_{0};
    std::vector<std::uint64_t> hashes_;
};

/// The device's values of a storage, in the host's memory.
struct FetchedCopy {
    Index offset; ///< From the storage's bytes to those values.
    bool equal;
    std::span<const std::uint64_t> hashes; ///< Of the host's values.
    CopyList& corrections;                 ///< For bytes that the device is to get from the host.
};

/// Fetches the device's copies of many small storages, in batches.
class FetchedCopies {
public:
    FetchedCopies(std::span<Storage* const> storages, int threads)
        : storages_(manySmallAmong(storages)), threads_(threads) {}

    /// Call for each of the storages in turn. Gives nothing for one that is not fetched with others. The result lasts
    /// until the next call.
    std::optional<FetchedCopy> take(const Storage& storage);
    /// Call after the last `take`.
    void sendCorrections() { std::exchange(corrections_, {}).upload(); }

private:
    void fetchBatch();

    std::vector<Storage*> storages_;
    int threads_;
    Index next_ = 0;
    Index firstOfBatch_ = 0;
    std::vector<Index> offsets_;
    std::vector<char> equal_;
    StorageHashes hashes_;
    CopyList corrections_;
};

} // namespace dvm
