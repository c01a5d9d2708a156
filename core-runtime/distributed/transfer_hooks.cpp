// Hooks for the MPI functions that take buffers, except the one-sided ones.
#include "core-runtime/distributed/buffer_rules.h"
#include "core-runtime/distributed/hooks.h"
#include "core-runtime/distributed/requests.h"

namespace dvm::mpi {
namespace {

using enum Among;

/// Calls the rule with as many of the leading arguments as it takes.
template <class... Parameters, class... Arguments>
Transfer describe(Transfer (*rule)(Parameters...), const Arguments&... arguments) {
    return [&]<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
        return rule(std::get<Numbers>(std::tie(arguments...))...);
    }(std::index_sequence_for<Parameters...>());
}

StagedTransfer stage(const Call& call, Transfer transfer) {
    std::shared_ptr<const Staging> staging = Staging::of(transfer, call.buffers, call.site);
    return {std::move(transfer), std::move(staging)};
}

int begin(const Call& call, const StagedTransfer& transfer) {
    PendingReceives::ofProgram().read(transfer.onHost.arguments, call.site);
    transfer.begin(call.site);
    return call.proceed();
}

int readArguments(const Call& call, const std::vector<MessageBuffer>& arrays) {
    PendingReceives::ofProgram().read(arrays, call.site);
    return call.proceed();
}

/// `status` points to the call's status argument, or is null if the call has none.
int runBlocking(const Call& call, Transfer described, MPI_Status** status) {
    const StagedTransfer transfer = stage(call, std::move(described));
    MPI_Status own{};
    if (status != nullptr && *status == MPI_STATUS_IGNORE)
        *status = &own;
    // Even a blocking receive is posted, since another thread may run a region meanwhile.
    const PendingReceives::Ticket ticket = PendingReceives::ofProgram().post(transfer.onHost.written);
    const int result = begin(call, transfer);
    const std::optional<Index> bytes = bytesArrived(transfer.onHost.amount, status != nullptr ? *status : nullptr);
    PendingReceives::ofProgram().complete(ticket, bytes);
    if (transfer.onDevice && result == MPI_SUCCESS)
        transfer.onDevice->deliver(bytes, call.site);
    return result;
}

int runImmediate(const Call& call, Transfer described, const std::function<Requests::Handle()>& request) {
    StagedTransfer transfer = stage(call, std::move(described));
    const int result = begin(call, transfer);
    if (result == MPI_SUCCESS)
        Requests::ofProgram().post(request(), std::move(transfer), call.site);
    return result;
}

int runWithRequest(const Call& call, Transfer transfer, const MPI_Request* request) {
    return runImmediate(call, std::move(transfer), [&] { return *request; });
}

int runPersistent(const Call& call, Transfer described, const MPI_Request* request) {
    StagedTransfer transfer = stage(call, std::move(described));
    const int result = readArguments(call, transfer.onHost.arguments);
    if (result == MPI_SUCCESS)
        Requests::ofProgram().prepare(*request, std::move(transfer));
    return result;
}

Index bytesIn(const std::vector<MessageBuffer>& buffers) {
    Index bytes = 0;
    for (const MessageBuffer& buffer : buffers)
        bytes += buffer.count * buffer.itemBytes();
    return bytes;
}

/// How much of the packed buffer is used is known only after the call. That buffer is argument number `place`, and
/// has `size` bytes.
template <class Position>
int runPacking(const Call& call, Transfer data, const void* packed, int place, Index size, const Position* position) {
    const bool packs = data.written.empty();
    data.arguments.push_back(MessageBuffer::ofBytes(position, sizeof *position, place + 2));
    const Index first = position != nullptr ? *position : 0;
    const void* const next = bytesAt(addressOf(packed) + first);
    Transfer used;
    (packs ? used.written : used.read)
        .push_back(
            MessageBuffer::ofBytes(next, std::min(size - first, bytesIn(packs ? data.read : data.written)), place));
    // Only on the device must the packed bytes be known beforehand.
    const StagedTransfer packedPart = stage(call, std::move(used));
    if (packedPart.onDevice)
        packedPart.onDevice->fetch(call.site);
    const StagedTransfer transfer = stage(call, std::move(data));
    const int result = begin(call, transfer);
    if (result != MPI_SUCCESS || position == nullptr)
        return result;
    const MessageBuffer passed = MessageBuffer::ofBytes(next, *position - first, place);
    if (packedPart.onDevice)
        packedPart.onDevice->deliver(passed.count, call.site);
    else if (packs)
        PendingReceives::ofProgram().written({passed});
    else
        PendingReceives::ofProgram().read({passed}, call.site);
    PendingReceives::ofProgram().written(transfer.onHost.written);
    if (transfer.onDevice)
        transfer.onDevice->deliver(std::nullopt, call.site);
    return result;
}

int pack(const Call& call, BufferAddress data, int count, Type type, BufferAddress packed, int size, int* position,
         MPI_Comm /*group*/) {
    return runPacking(call, {.read = bufferAt(0, data, count, type)}, packed, 3, size, position);
}

int unpack(const Call& call, BufferAddress packed, int size, int* position, BufferAddress data, int count, Type type,
           MPI_Comm /*group*/) {
    return runPacking(call, {.written = bufferAt(3, data, count, type)}, packed, 0, size, position);
}

int packExternal(const Call& call, const char* /*form*/, BufferAddress data, int count, Type type, BufferAddress packed,
                 MPI_Aint size, MPI_Aint* position) {
    return runPacking(call, {.read = bufferAt(1, data, count, type)}, packed, 4, size, position);
}

int unpackExternal(const Call& call, const char* /*form*/, BufferAddress packed, MPI_Aint size, MPI_Aint* position,
                   BufferAddress data, int count, Type type) {
    return runPacking(call, {.written = bufferAt(4, data, count, type)}, packed, 1, size, position);
}

template <auto Rule, Among... Whom, class... Arguments>
int blocking(const Call& call, Arguments&... arguments) {
    MPI_Status** status = nullptr;
    if constexpr (std::is_same_v<decltype(lastOf(arguments...)), MPI_Status*&>)
        status = &lastOf(arguments...);
    return runBlocking(call, describe(Rule, Whom..., arguments...), status);
}

template <auto Rule, Among... Whom, class... Arguments>
int immediate(const Call& call, Arguments&... arguments) {
    return runWithRequest(call, describe(Rule, Whom..., arguments...), lastOf(arguments...));
}

template <auto Rule, Among... Whom, class... Arguments>
int persistent(const Call& call, Arguments&... arguments) {
    return runPersistent(call, describe(Rule, Whom..., arguments...), lastOf(arguments...));
}

template <auto Rule, class... Arguments>
int splitCollective(const Call& call, MPI_File file, Arguments&... arguments) {
    return runImmediate(call, describe(Rule, file, arguments...), [&] { return file; });
}

/// For a call whose arguments at `Places` are arrays, with their length in argument number `Length`.
template <int Length, int... Places, class... Arguments>
int readsArrays(const Call& call, Arguments&... arguments) {
    const auto all = std::tie(arguments...);
    return readArguments(call, {arrayAt(Places, std::get<Places>(all), std::get<Length>(all))...});
}

Transfer barrier() {
    return {};
}

int makeGraph(const Call& call, MPI_Comm /*group*/, int nodes, Counts ends, Counts edges, int /*reorder*/,
              MPI_Comm* /*created*/) {
    return readArguments(call, {arrayAt(2, ends, nodes), arrayAt(3, edges, nodes > 0 ? ends[nodes - 1] : 0)});
}

template <class... Others>
int makeAdjacentGraph(const Call& call, MPI_Comm /*group*/, int sourceCount, Counts sources, Counts /*weights*/,
                      int targetCount, Counts targets, Others&... /*others*/) {
    return readArguments(call, {arrayAt(2, sources, sourceCount), arrayAt(5, targets, targetCount)});
}

// mpi.h may not declare the calls that MPI 4 added, so their types are derived here.
template <class... Added, class... Parameters>
auto withAddedParameters(int (*function)(Parameters...)) -> int (&)(Parameters..., Added...);

template <class Blocking>
using PersistentForm =
    std::remove_reference_t<decltype(withAddedParameters<MPI_Info, MPI_Request*>(std::declval<Blocking*>()))>;
using ImmediateSendReceive = int(BufferAddress, int, Type, int, int, void*, int, Type, int, int, MPI_Comm,
                                 MPI_Request*);
using ImmediateSendReplace = int(void*, int, Type, int, int, int, int, MPI_Comm, MPI_Request*);

// clang-format off
#define DVMH_SEND(name, immediateName)                                                                                 \
    DVMH_HOOK(name, blocking<send>), DVMH_HOOK(immediateName, immediate<send>), DVMH_HOOK(name##_init, persistent<send>)

/// Before MPI 4, the persistent collectives were an Open MPI extension with the prefix MPIX.
#define DVMH_COLLECTIVE(name, immediateName, ...)                                                                      \
    DVMH_HOOK(name, blocking<__VA_ARGS__>), DVMH_HOOK(immediateName, immediate<__VA_ARGS__>),                          \
    DVMH_HOOK_AS("MPI_" #name "_init", PersistentForm<decltype(PMPI_##name)>, persistent<__VA_ARGS__>),                \
    DVMH_HOOK_AS("MPIX_" #name "_init", PersistentForm<decltype(PMPI_##name)>, persistent<__VA_ARGS__>)

/// `verb` is `read` or `write`.
#define DVMH_FILE_ACCESS(verb, rule, ruleAt)                                                                           \
    DVMH_HOOK(File_##verb, blocking<rule>),                                                                            \
    DVMH_HOOK(File_##verb##_all, blocking<rule>),                                                                      \
    DVMH_HOOK(File_##verb##_shared, blocking<rule>),                                                                   \
    DVMH_HOOK(File_##verb##_ordered, blocking<rule>),                                                                  \
    DVMH_HOOK(File_##verb##_at, blocking<ruleAt>),                                                                     \
    DVMH_HOOK(File_##verb##_at_all, blocking<ruleAt>),                                                                 \
    DVMH_HOOK(File_##verb##_all_begin, splitCollective<rule>),                                                         \
    DVMH_HOOK(File_##verb##_ordered_begin, splitCollective<rule>),                                                     \
    DVMH_HOOK(File_##verb##_at_all_begin, splitCollective<ruleAt>),                                                    \
    DVMH_HOOK(File_i##verb, immediate<rule>),                                                                          \
    DVMH_HOOK(File_i##verb##_all, immediate<rule>),                                                                    \
    DVMH_HOOK(File_i##verb##_shared, immediate<rule>),                                                                 \
    DVMH_HOOK(File_i##verb##_at, immediate<ruleAt>),                                                                   \
    DVMH_HOOK(File_i##verb##_at_all, immediate<ruleAt>)
// clang-format on

Hooks pointToPointHooks() {
    return {DVMH_SEND(Send, Isend),
            DVMH_SEND(Bsend, Ibsend),
            DVMH_SEND(Ssend, Issend),
            DVMH_SEND(Rsend, Irsend),
            DVMH_HOOK(Recv, blocking<receive>),
            DVMH_HOOK(Irecv, immediate<receive>),
            DVMH_HOOK(Recv_init, persistent<receive>),
            DVMH_HOOK(Mrecv, blocking<receiveMatched>),
            DVMH_HOOK(Imrecv, immediate<receiveMatched>),
            DVMH_HOOK(Sendrecv, blocking<sendReceive>),
            DVMH_HOOK(Sendrecv_replace, blocking<sendReplace>),
            DVMH_HOOK_AS("MPI_Isendrecv", ImmediateSendReceive, immediate<immediateSendReceive>),
            DVMH_HOOK_AS("MPI_Isendrecv_replace", ImmediateSendReplace, immediate<immediateSendReplace>)};
}

Hooks collectiveHooks() {
    return {DVMH_HOOK_AS("MPI_Barrier_init", PersistentForm<decltype(PMPI_Barrier)>, persistent<barrier>),
            DVMH_HOOK_AS("MPIX_Barrier_init", PersistentForm<decltype(PMPI_Barrier)>, persistent<barrier>),
            DVMH_COLLECTIVE(Bcast, Ibcast, broadcast),
            DVMH_COLLECTIVE(Reduce, Ireduce, reduce),
            DVMH_COLLECTIVE(Allreduce, Iallreduce, allReduce),
            DVMH_COLLECTIVE(Scan, Iscan, allReduce),
            DVMH_COLLECTIVE(Exscan, Iexscan, exclusiveScan),
            DVMH_COLLECTIVE(Reduce_scatter, Ireduce_scatter, reduceScatter),
            DVMH_COLLECTIVE(Reduce_scatter_block, Ireduce_scatter_block, reduceScatterBlock),
            DVMH_COLLECTIVE(Gather, Igather, gather),
            DVMH_COLLECTIVE(Gatherv, Igatherv, gatherV),
            DVMH_COLLECTIVE(Scatter, Iscatter, scatter),
            DVMH_COLLECTIVE(Scatterv, Iscatterv, scatterV),
            DVMH_COLLECTIVE(Allgather, Iallgather, allGather, All),
            DVMH_COLLECTIVE(Allgatherv, Iallgatherv, allGatherV, All),
            DVMH_COLLECTIVE(Alltoall, Ialltoall, allToAll, All),
            DVMH_COLLECTIVE(Alltoallv, Ialltoallv, allToAllV, All),
            DVMH_COLLECTIVE(Alltoallw, Ialltoallw, allToAllW, All),
            DVMH_COLLECTIVE(Neighbor_allgather, Ineighbor_allgather, allGather, Neighbours),
            DVMH_COLLECTIVE(Neighbor_allgatherv, Ineighbor_allgatherv, allGatherV, Neighbours),
            DVMH_COLLECTIVE(Neighbor_alltoall, Ineighbor_alltoall, allToAll, Neighbours),
            DVMH_COLLECTIVE(Neighbor_alltoallv, Ineighbor_alltoallv, allToAllV, Neighbours),
            DVMH_COLLECTIVE(Neighbor_alltoallw, Ineighbor_alltoallw, allToAllW, Neighbours)};
}

Hooks localHooks() {
    return {DVMH_HOOK(Pack, pack),
            DVMH_HOOK(Unpack, unpack),
            DVMH_HOOK(Pack_external, packExternal),
            DVMH_HOOK(Unpack_external, unpackExternal),
            DVMH_HOOK(Reduce_local, blocking<reduceLocally>),
            DVMH_FILE_ACCESS(write, writeFile, writeFileAt),
            DVMH_FILE_ACCESS(read, readFile, readFileAt)};
}

/// The arrays from which datatypes, groups and topologies are made may have been computed by a region.
Hooks constructorHooks() {
    return {DVMH_HOOK(Type_indexed, readsArrays<0, 1, 2>),
            DVMH_HOOK(Type_create_hindexed, readsArrays<0, 1, 2>),
            DVMH_HOOK(Type_create_indexed_block, readsArrays<0, 2>),
            DVMH_HOOK(Type_create_hindexed_block, readsArrays<0, 2>),
            DVMH_HOOK(Type_create_struct, readsArrays<0, 1, 2>),
            DVMH_HOOK(Type_create_subarray, readsArrays<0, 1, 2, 3>),
            DVMH_HOOK(Type_create_darray, readsArrays<2, 3, 4, 5, 6>),
            DVMH_HOOK(Group_incl, readsArrays<1, 2>),
            DVMH_HOOK(Group_excl, readsArrays<1, 2>),
            DVMH_HOOK(Cart_create, readsArrays<1, 2, 3>),
            DVMH_HOOK(Graph_create, makeGraph),
            DVMH_HOOK(Dist_graph_create_adjacent, makeAdjacentGraph)};
}

} // namespace

Hooks transferHooks() {
    Hooks hooks;
    for (const auto make : {pointToPointHooks, collectiveHooks, localHooks, constructorHooks})
        std::ranges::move(make(), std::back_inserter(hooks));
    return hooks;
}

} // namespace dvm::mpi
