#include "core-runtime/distributed/buffer_rules.h"

#include "core-runtime/distributed/datatypes.h"

#include <numeric>

namespace dvm::mpi {
namespace {

using Buffers = std::vector<MessageBuffer>;
/// The indices of a buffer's pieces that go to or come from a real process, as opposed to MPI_PROC_NULL.
using Peers = std::vector<int>;

/// A buffer that has one piece for each peer.
struct SplitBuffer {
    std::function<MessageBuffer(int peer)> data;
    /// The elements of the count and displacement arrays that describe a piece.
    std::function<Buffers(int peer)> description = [](int) { return Buffers(); };
};

/// The count and displacement arrays are the two arguments after the buffer, which is argument number `place`.
template <class Offset>
std::function<Buffers(int)> describedBy(int place, Counts counts, const Offset* offsets) {
    return [=](int peer) {
        return Buffers{arrayAt(place + 1, counts + peer, 1),
                       arrayAt(place + 2, offsets + peer, counts[peer] > 0 ? 1 : 0)};
    };
}

/// An argument of the call that is a buffer.
struct Argument {
    BufferAddress base;
    int place;

    [[nodiscard]] MessageBuffer at(Index offset, Index count, Type type) const {
        MessageBuffer buffer = describeBuffer(bytesAt(addressOf(base) + offset), count, type);
        buffer.argument = place;
        return buffer;
    }

    [[nodiscard]] MessageBuffer fromItem(Index first, Index count, Type type) const {
        MessageBuffer buffer = at(0, count, type);
        buffer.base += first * buffer.extent;
        return buffer;
    }

    [[nodiscard]] Buffers whole(Index count, Type type) const { return {at(0, count, type)}; }

    [[nodiscard]] SplitBuffer equalPieces(int count, Type type) const {
        return {[=, *this](int peer) { return fromItem(Index{peer} * count, count, type); }};
    }

    [[nodiscard]] SplitBuffer pieces(Counts counts, Counts places, Type type) const {
        return {[=, *this](int peer) { return fromItem(places[peer], counts[peer], type); },
                describedBy(place, counts, places)};
    }

    [[nodiscard]] SplitBuffer typedPieces(Counts counts, Offsets offsets, const Type* types) const {
        return std::visit(
            [&](const auto* list) -> SplitBuffer {
                return {[=, *this](int peer) { return at(list[peer], counts[peer], types[peer]); },
                        describedBy(place, counts, list)};
            },
            offsets);
    }
};

Buffers withPeer(int peer, Argument argument, int count, Type type) {
    return peer == MPI_PROC_NULL ? Buffers() : argument.whole(count, type);
}

/// What a call reads, or what it writes: a whole buffer, or some of its pieces.
struct UsedBuffers {
    UsedBuffers(Buffers whole) : data(std::move(whole)) {} // NOLINT(google-explicit-constructor)

    UsedBuffers(const Peers& peers, const SplitBuffer& piece) {
        for (const int peer : peers) {
            data.push_back(piece.data(peer));
            std::ranges::move(piece.description(peer), std::back_inserter(description));
        }
    }

    Buffers data;
    Buffers description;
};

Transfer transferOf(UsedBuffers read, UsedBuffers written) {
    std::ranges::move(written.description, std::back_inserter(read.description));
    return {std::move(read.data), std::move(written.data), std::move(read.description)};
}

int query(int (*getter)(MPI_Comm, int*), MPI_Comm group) {
    int answer = 0;
    getter(group, &answer);
    return answer;
}

bool isIntercommunicator(MPI_Comm group) {
    return query(DVMH_MPI(Comm_test_inter), group) != 0;
}

Peers firstPeers(int count) {
    Peers peers(count);
    std::iota(peers.begin(), peers.end(), 0);
    return peers;
}

Peers allPeers(MPI_Comm group) {
    return firstPeers(query(isIntercommunicator(group) ? DVMH_MPI(Comm_remote_size) : DVMH_MPI(Comm_size), group));
}

/// A process's role in a rooted collective. On an intercommunicator, the root's group has no members, only the root.
struct Role {
    Role(int rootRank, MPI_Comm group)
        : root(isIntercommunicator(group) ? rootRank == MPI_ROOT : rootRank == query(DVMH_MPI(Comm_rank), group)),
          member(rootRank != MPI_ROOT && rootRank != MPI_PROC_NULL) {}

    bool root;
    bool member;
};

struct Partners {
    Peers sources;
    Peers targets;
};

Partners gridNeighbours(MPI_Comm group) {
    Peers peers;
    for (int axis = 0; axis < query(DVMH_MPI(Cartdim_get), group); ++axis) {
        int below = MPI_PROC_NULL;
        int above = MPI_PROC_NULL;
        DVMH_MPI(Cart_shift)(group, axis, 1, &below, &above);
        if (below != MPI_PROC_NULL)
            peers.push_back(2 * axis);
        if (above != MPI_PROC_NULL)
            peers.push_back((2 * axis) + 1);
    }
    return {peers, peers};
}

Partners partnersAmong(Among whom, MPI_Comm group) {
    if (whom == Among::All)
        return {allPeers(group), allPeers(group)};
    const int topology = query(DVMH_MPI(Topo_test), group);
    if (topology == MPI_CART)
        return gridNeighbours(group);
    int sources = 0;
    int targets = 0;
    int weighted = 0;
    if (topology == MPI_DIST_GRAPH)
        DVMH_MPI(Dist_graph_neighbors_count)(group, &sources, &targets, &weighted);
    if (topology == MPI_GRAPH) {
        DVMH_MPI(Graph_neighbors_count)(group, query(DVMH_MPI(Comm_rank), group), &sources);
        targets = sources;
    }
    return {firstPeers(sources), firstPeers(targets)};
}

/// With MPI_IN_PLACE, a process's own piece is read from the receive buffer, and is not written.
Transfer collect(Argument out, int count, Type type, const SplitBuffer& in, Peers sources, MPI_Comm group) {
    if (out.base != MPI_IN_PLACE)
        return transferOf(out.whole(count, type), {sources, in});
    const int rank = query(DVMH_MPI(Comm_rank), group);
    std::erase(sources, rank);
    return transferOf({Peers{rank}, in}, {sources, in});
}

Transfer collectAtRoot(Argument out, int count, Type type, const SplitBuffer& in, int root, MPI_Comm group) {
    const Role role(root, group);
    Transfer transfer = collect(out, role.member ? count : 0, type, in, role.root ? allPeers(group) : Peers(), group);
    // An in-place root neither sends nor copies its own piece.
    if (out.base == MPI_IN_PLACE)
        transfer.read.clear();
    return transfer;
}

Transfer collectEverywhere(Among whom, Argument out, int count, Type type, const SplitBuffer& in, MPI_Comm group) {
    const Partners partners = partnersAmong(whom, group);
    return collect(out, partners.targets.empty() ? 0 : count, type, in, partners.sources, group);
}

Transfer scatterFromRoot(const SplitBuffer& out, Argument in, int count, Type type, int root, MPI_Comm group) {
    const Role role(root, group);
    Peers targets = role.root ? allPeers(group) : Peers();
    const bool inPlace = in.base == MPI_IN_PLACE;
    if (inPlace)
        std::erase(targets, root);
    return transferOf({targets, out}, in.whole(role.member && !inPlace ? count : 0, type));
}

Transfer exchangePieces(Among whom, BufferAddress outBase, const SplitBuffer& out, const SplitBuffer& in,
                        MPI_Comm group) {
    Partners partners = partnersAmong(whom, group);
    if (outBase != MPI_IN_PLACE)
        return transferOf({partners.targets, out}, {partners.sources, in});
    std::erase(partners.sources, query(DVMH_MPI(Comm_rank), group));
    return transferOf({partners.sources, in}, {partners.sources, in});
}

Transfer reduction(BufferAddress terms, Index termCount, BufferAddress result, Index resultCount, Type type) {
    const Argument source = terms == MPI_IN_PLACE ? Argument{result, 1} : Argument{terms, 0};
    return {source.whole(termCount, type), Argument{result, 1}.whole(resultCount, type)};
}

} // namespace

Buffers bufferAt(int place, BufferAddress buffer, int count, Type type) {
    return Argument{buffer, place}.whole(count, type);
}

Transfer send(BufferAddress buffer, int count, Type type, int peer) {
    return {.read = withPeer(peer, {buffer, 0}, count, type)};
}

Transfer receive(BufferAddress buffer, int count, Type type, int peer) {
    return {.written = withPeer(peer, {buffer, 0}, count, type), .amount = Transfer::Amount::MessageStatus};
}

Transfer receiveMatched(BufferAddress buffer, int count, Type type, const MPI_Message* message) {
    return receive(buffer, count, type, *message == MPI_MESSAGE_NO_PROC ? MPI_PROC_NULL : MPI_ANY_SOURCE);
}

Transfer sendReceive(BufferAddress out, int outCount, Type outType, int to, int /*tag*/, BufferAddress in, int inCount,
                     Type inType, int from) {
    return {.read = withPeer(to, {out, 0}, outCount, outType),
            .written = withPeer(from, {in, 5}, inCount, inType),
            .amount = Transfer::Amount::MessageStatus};
}

Transfer sendReplace(BufferAddress buffer, int count, Type type, int to, int /*tag*/, int from) {
    Transfer transfer = receive(buffer, count, type, from);
    transfer.read = send(buffer, count, type, to).read;
    return transfer;
}

// The status of these two cannot be relied on, so they count as filling their buffer.
Transfer immediateSendReceive(BufferAddress out, int outCount, Type outType, int to, int tag, BufferAddress in,
                              int inCount, Type inType, int from) {
    Transfer transfer = sendReceive(out, outCount, outType, to, tag, in, inCount, inType, from);
    transfer.amount = Transfer::Amount::Unknown;
    return transfer;
}

Transfer immediateSendReplace(BufferAddress buffer, int count, Type type, int to, int tag, int from) {
    Transfer transfer = sendReplace(buffer, count, type, to, tag, from);
    transfer.amount = Transfer::Amount::Unknown;
    return transfer;
}

Transfer reduceLocally(BufferAddress terms, BufferAddress result, int count, Type type) {
    Transfer transfer = reduction(terms, count, result, count, type);
    transfer.read.push_back(transfer.written.front());
    return transfer;
}

Transfer writeFile(MPI_File /*file*/, BufferAddress buffer, int count, Type type) {
    return {.read = Argument{buffer, 1}.whole(count, type)};
}

Transfer writeFileAt(MPI_File /*file*/, MPI_Offset /*offset*/, BufferAddress buffer, int count, Type type) {
    return {.read = Argument{buffer, 2}.whole(count, type)};
}

Transfer readFile(MPI_File /*file*/, BufferAddress buffer, int count, Type type) {
    return {.written = Argument{buffer, 1}.whole(count, type), .amount = Transfer::Amount::FileStatus};
}

Transfer readFileAt(MPI_File /*file*/, MPI_Offset /*offset*/, BufferAddress buffer, int count, Type type) {
    return {.written = Argument{buffer, 2}.whole(count, type), .amount = Transfer::Amount::FileStatus};
}

Transfer broadcast(BufferAddress buffer, int count, Type type, int root, MPI_Comm group) {
    const Role role(root, group);
    return {bufferAt(0, buffer, role.root ? count : 0, type),
            bufferAt(0, buffer, role.member && !role.root ? count : 0, type)};
}

Transfer reduce(BufferAddress terms, BufferAddress result, int count, Type type, MPI_Op /*operation*/, int root,
                MPI_Comm group) {
    const Role role(root, group);
    return reduction(terms, role.member ? count : 0, result, role.root ? count : 0, type);
}

Transfer allReduce(BufferAddress terms, BufferAddress result, int count, Type type) {
    return reduction(terms, count, result, count, type);
}

Transfer exclusiveScan(BufferAddress terms, BufferAddress result, int count, Type type, MPI_Op /*operation*/,
                       MPI_Comm group) {
    return reduction(terms, count, result, query(DVMH_MPI(Comm_rank), group) > 0 ? count : 0, type);
}

Transfer reduceScatter(BufferAddress terms, BufferAddress result, Counts counts, Type type, MPI_Op /*operation*/,
                       MPI_Comm group) {
    const int processes = query(DVMH_MPI(Comm_size), group);
    const Index all = std::accumulate(counts, counts + processes, Index{0});
    Transfer transfer = reduction(terms, all, result, counts[query(DVMH_MPI(Comm_rank), group)], type);
    transfer.arguments = {arrayAt(2, counts, processes)};
    return transfer;
}

Transfer reduceScatterBlock(BufferAddress terms, BufferAddress result, int count, Type type, MPI_Op /*operation*/,
                            MPI_Comm group) {
    return reduction(terms, Index{count} * query(DVMH_MPI(Comm_size), group), result, count, type);
}

Transfer gather(BufferAddress out, int outCount, Type outType, BufferAddress in, int inCount, Type inType, int root,
                MPI_Comm group) {
    return collectAtRoot({out, 0}, outCount, outType, Argument{in, 3}.equalPieces(inCount, inType), root, group);
}

Transfer gatherV(BufferAddress out, int outCount, Type outType, BufferAddress in, Counts inCounts, Counts inPlaces,
                 Type inType, int root, MPI_Comm group) {
    return collectAtRoot({out, 0}, outCount, outType, Argument{in, 3}.pieces(inCounts, inPlaces, inType), root, group);
}

Transfer scatter(BufferAddress out, int outCount, Type outType, BufferAddress in, int inCount, Type inType, int root,
                 MPI_Comm group) {
    return scatterFromRoot(Argument{out, 0}.equalPieces(outCount, outType), {in, 3}, inCount, inType, root, group);
}

Transfer scatterV(BufferAddress out, Counts outCounts, Counts outPlaces, Type outType, BufferAddress in, int inCount,
                  Type inType, int root, MPI_Comm group) {
    return scatterFromRoot(Argument{out, 0}.pieces(outCounts, outPlaces, outType), {in, 4}, inCount, inType, root,
                           group);
}

Transfer allGather(Among whom, BufferAddress out, int outCount, Type outType, BufferAddress in, int inCount,
                   Type inType, MPI_Comm group) {
    return collectEverywhere(whom, {out, 0}, outCount, outType, Argument{in, 3}.equalPieces(inCount, inType), group);
}

Transfer allGatherV(Among whom, BufferAddress out, int outCount, Type outType, BufferAddress in, Counts inCounts,
                    Counts inPlaces, Type inType, MPI_Comm group) {
    return collectEverywhere(whom, {out, 0}, outCount, outType, Argument{in, 3}.pieces(inCounts, inPlaces, inType),
                             group);
}

Transfer allToAll(Among whom, BufferAddress out, int outCount, Type outType, BufferAddress in, int inCount, Type inType,
                  MPI_Comm group) {
    return exchangePieces(whom, out, Argument{out, 0}.equalPieces(outCount, outType),
                          Argument{in, 3}.equalPieces(inCount, inType), group);
}

Transfer allToAllV(Among whom, BufferAddress out, Counts outCounts, Counts outPlaces, Type outType, BufferAddress in,
                   Counts inCounts, Counts inPlaces, Type inType, MPI_Comm group) {
    return exchangePieces(whom, out, Argument{out, 0}.pieces(outCounts, outPlaces, outType),
                          Argument{in, 4}.pieces(inCounts, inPlaces, inType), group);
}

Transfer allToAllW(Among whom, BufferAddress out, Counts outCounts, Offsets outOffsets, const Type* outTypes,
                   BufferAddress in, Counts inCounts, Offsets inOffsets, const Type* inTypes, MPI_Comm group) {
    return exchangePieces(whom, out, Argument{out, 0}.typedPieces(outCounts, outOffsets, outTypes),
                          Argument{in, 4}.typedPieces(inCounts, inOffsets, inTypes), group);
}

} // namespace dvm::mpi
