#include "core-runtime/rules/unchanged_data.h"

#include "core-runtime/index/hash.h"

namespace dvm {
namespace {

struct HashedPiece {
    const Coherence* coherence;
    ByteRange bytes;
    std::uint64_t hash = 0;
    bool unchanged = false;
};

/// Data that keeps changing is hashed only now and then; twice in a row, to see whether it still does.
bool isWorthHashing(const Storage& storage) {
    constexpr unsigned firstTries = 4;
    constexpr unsigned period = 16;
    return storage.hashMisses < firstTries || storage.hashMisses % period < 2;
}

/// Leaves out the pieces that may be newer on the device, since the host's values of those are not sent.
void addPieces(const Part& part, std::vector<HashedPiece>& pieces) {
    const Coherence& coherence = part.storage.coherence;
    const ByteRange hull = part.bytes.hull();
    const ByteRange stale = (coherence.staleOnHost() & part.bytes).hull();
    for (ByteRange piece{0, hull.begin}; piece.end < hull.end;) {
        piece = {piece.end, std::min(roundUp(piece.end + 1, Coherence::pieceBytes), hull.end)};
        if (!piece.overlaps(stale))
            pieces.push_back({&coherence, piece});
    }
}

void hashPieces(std::vector<HashedPiece>& pieces, int threads) {
    constexpr Index bytesWorthThreads = Index{256} << 10;
    Index bytes = 0;
    for (const HashedPiece& piece : pieces)
        bytes += piece.bytes.size();
#pragma omp parallel for schedule(static) num_threads(threads) if (bytes >= bytesWorthThreads)
    for (HashedPiece& piece : pieces) {
        piece.hash = hashBytes(bytesAt(piece.bytes.begin), piece.bytes.size(), piece.bytes.begin);
        piece.unchanged = piece.coherence->wasSent(piece.bytes, piece.hash);
    }
}

/// Joined rows change as a whole, so that they stay one box.
ByteSet changedBytes(const Part& part, std::span<const HashedPiece> pieces) {
    const ByteRange hull = part.bytes.hull();
    std::vector<ByteRange> changed;
    Address next = hull.begin;
    for (const HashedPiece& piece : pieces) {
        if (!piece.unchanged)
            continue;
        if (next < piece.bytes.begin)
            changed.push_back({next, piece.bytes.begin});
        next = piece.bytes.end;
    }
    if (next < hull.end)
        changed.push_back({next, hull.end});
    if (changed.empty())
        return {};
    return part.bytes.size() < hull.size() || changed.front() == hull ? part.bytes : unite(changed);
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
    std::vector<HashedPiece> pieces;
    std::vector<std::size_t> firstPieces{0};
    for (const Part& part : parts) {
        if (isWorthHashing(part.storage))
            addPieces(part, pieces);
        firstPieces.push_back(pieces.size());
    }
    hashPieces(pieces, data.process().threads);

    for (std::size_t number = 0; number < parts.size(); ++number) {
        const Part& part = parts[number];
        const std::span own(pieces.data() + firstPieces[number], pieces.data() + firstPieces[number + 1]);
        const ByteSet changed = changedBytes(part, own);
        const bool savesAQuarter = 4 * changed.size() <= 3 * part.bytes.size();
        part.storage.hashMisses = savesAQuarter ? 0 : part.storage.hashMisses + 1;
        if (changed.empty())
            continue;
        assumeHostWrote({part.storage, changed, part.operand, part.execution}, data);
        for (const HashedPiece& piece : own)
            part.storage.coherence.noteSent(piece.bytes, piece.hash);
    }
}

} // namespace dvm
