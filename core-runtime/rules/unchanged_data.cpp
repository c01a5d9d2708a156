#include "core-runtime/rules/unchanged_data.h"

#include "core-runtime/index/hash.h"

namespace dvm {
namespace {

/// Data that keeps changing is hashed only now and then; twice in a row, to see whether it still does.
bool isWorthHashing(const Storage& storage) {
    constexpr unsigned firstTries = 4;
    constexpr unsigned period = 16;
    return storage.coherence.staleOnHost().empty() &&
           (storage.hashMisses < firstTries || storage.hashMisses % period < 2);
}

/// A hash of the hull of each part that is worth one.
std::vector<std::optional<std::uint64_t>> hashParts(std::span<const Part> parts, int threads) {
    constexpr Index bytesPerPiece = Index{256} << 10;
    struct Piece {
        std::size_t part;
        ByteRange bytes;
        std::uint64_t hash = 0;
    };
    std::vector<Piece> pieces;
    Index bytes = 0;
    for (std::size_t number = 0; number < parts.size(); ++number) {
        const ByteRange hull = isWorthHashing(parts[number].storage) ? parts[number].bytes.hull() : ByteRange{};
        for (Address begin = hull.begin; begin < hull.end; begin += bytesPerPiece)
            pieces.push_back({number, {begin, std::min(begin + bytesPerPiece, hull.end)}});
        bytes += hull.size();
    }
#pragma omp parallel for schedule(static) num_threads(threads) if (bytes > 4 * bytesPerPiece)
    for (Piece& piece : pieces)
        piece.hash = hashBytes(bytesAt(piece.bytes.begin), piece.bytes.size(), piece.bytes.begin);

    std::vector<std::optional<std::uint64_t>> hashes(parts.size());
    for (const Piece& piece : pieces)
        hashes[piece.part] = hashes[piece.part].value_or(0) + piece.hash;
    return hashes;
}

} // namespace

void assumeHostWrote(const Part& part, const DataEnvironment& data) {
    data.transfers().claimForHost(
        {part.storage, part.bytes - part.storage.coherence.staleOnHost(), part.operand, part.execution},
        HostWrite::Possible);
}

void outdateIfChanged(std::span<const Part> parts, const DataEnvironment& data) {
    if (parts.empty())
        return;
    const std::vector<std::optional<std::uint64_t>> hashes = hashParts(parts, data.process().threads);
    for (std::size_t number = 0; number < parts.size(); ++number) {
        Storage& storage = parts[number].storage;
        if (hashes[number] && hashes[number] == storage.coherence.sentHash) {
            storage.hashMisses = 0;
            continue;
        }
        ++storage.hashMisses;
        assumeHostWrote(parts[number], data);
        storage.coherence.sentHash = hashes[number];
    }
}

} // namespace dvm
