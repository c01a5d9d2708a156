// The MPI functions that have buffers. Only a program that calls one of them links this file.
#include "core-runtime/distributed/buffer_rules.h"
#include "core-runtime/distributed/interposition.h"

#include <boost/preprocessor/arithmetic/inc.hpp>

namespace dvm::mpi {
namespace {

using enum Among;
using Proceed = std::function<int()>;

/// Hands the rule as many of the arguments as it takes.
template <class... Parameters, class... Arguments>
Transfer describe(Transfer (*rule)(Parameters...), Arguments... arguments) {
    return [&]<std::size_t... Numbers>(std::index_sequence<Numbers...>) {
        return rule(std::get<Numbers>(std::tie(arguments...))...);
    }(std::index_sequence_for<Parameters...>());
}

template <class... Arguments>
MPI_Request* requestAmong(Arguments... arguments) {
    return std::get<sizeof...(Arguments) - 1>(std::tie(arguments...));
}

int runBlocking(const Proceed& proceed, MpiCall call, const Transfer& transfer) {
    PendingReceives::ofProgram().begin(transfer, call);
    const int result = proceed();
    PendingReceives::ofProgram().end(transfer);
    return result;
}

int runImmediate(const Proceed& proceed, MpiCall call, Transfer transfer, const MPI_Request* request) {
    PendingReceives::ofProgram().begin(transfer, call);
    const int result = proceed();
    if (result == MPI_SUCCESS)
        PendingReceives::ofProgram().post(keyOf(*request), std::move(transfer));
    return result;
}

template <auto Rule, Among... Whom, class... Arguments>
int blocking(const Proceed& proceed, MpiCall call, Arguments... arguments) {
    return runBlocking(proceed, call, describe(Rule, Whom..., arguments...));
}

template <auto Rule, Among... Whom, class... Arguments>
int immediate(const Proceed& proceed, MpiCall call, Arguments... arguments) {
    return runImmediate(proceed, call, describe(Rule, Whom..., arguments...), requestAmong(arguments...));
}

template <auto Rule, class... Arguments>
int persistent(const Proceed& proceed, MpiCall /*call*/, Arguments... arguments) {
    const int result = proceed();
    if (result == MPI_SUCCESS)
        PendingReceives::ofProgram().prepare(keyOf(*requestAmong(arguments...)), describe(Rule, arguments...));
    return result;
}

template <class... Arguments>
int openWindow(const Proceed& proceed, MpiCall /*call*/, Arguments... /*arguments*/) {
    PendingReceives::ofProgram().observer()->windowOpened();
    return proceed();
}

} // namespace

/// The nonblocking form has a request after the same arguments.
#define DVMH_BOTH_FORMS(name, immediateName, arity, ...)                                                               \
    DVMH_INTERPOSE(name, arity, blocking<__VA_ARGS__>)                                                                 \
    DVMH_INTERPOSE(immediateName, BOOST_PP_INC(arity), immediate<__VA_ARGS__>)

#define DVMH_SEND(name, immediateName)                                                                                 \
    DVMH_BOTH_FORMS(name, immediateName, 6, send)                                                                      \
    DVMH_INTERPOSE(name##_init, 7, persistent<send>)

/// `verb` is `read` or `write`. A split collective counts as done at its beginning.
#define DVMH_FILE_ACCESS(verb, rule, ruleAt)                                                                           \
    DVMH_INTERPOSE(File_##verb, 5, blocking<rule>)                                                                     \
    DVMH_INTERPOSE(File_##verb##_all, 5, blocking<rule>)                                                               \
    DVMH_INTERPOSE(File_##verb##_shared, 5, blocking<rule>)                                                            \
    DVMH_INTERPOSE(File_##verb##_ordered, 5, blocking<rule>)                                                           \
    DVMH_INTERPOSE(File_##verb##_all_begin, 4, blocking<rule>)                                                         \
    DVMH_INTERPOSE(File_##verb##_ordered_begin, 4, blocking<rule>)                                                     \
    DVMH_INTERPOSE(File_##verb##_at, 6, blocking<ruleAt>)                                                              \
    DVMH_INTERPOSE(File_##verb##_at_all, 6, blocking<ruleAt>)                                                          \
    DVMH_INTERPOSE(File_##verb##_at_all_begin, 5, blocking<ruleAt>)                                                    \
    DVMH_INTERPOSE(File_i##verb, 5, immediate<rule>)                                                                   \
    DVMH_INTERPOSE(File_i##verb##_all, 5, immediate<rule>)                                                             \
    DVMH_INTERPOSE(File_i##verb##_shared, 5, immediate<rule>)                                                          \
    DVMH_INTERPOSE(File_i##verb##_at, 6, immediate<ruleAt>)                                                            \
    DVMH_INTERPOSE(File_i##verb##_at_all, 6, immediate<ruleAt>)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): they differ between implementations of MPI
DVMH_SEND(Send, Isend)
DVMH_SEND(Bsend, Ibsend)
DVMH_SEND(Ssend, Issend)
DVMH_SEND(Rsend, Irsend)
DVMH_INTERPOSE(Recv, 7, blocking<receive>)
DVMH_INTERPOSE(Irecv, 7, immediate<receive>)
DVMH_INTERPOSE(Recv_init, 7, persistent<receive>)
DVMH_INTERPOSE(Mrecv, 5, blocking<receiveMatched>)
DVMH_INTERPOSE(Imrecv, 5, immediate<receiveMatched>)
DVMH_INTERPOSE(Sendrecv, 12, blocking<sendReceive>)
DVMH_INTERPOSE(Sendrecv_replace, 9, blocking<sendReplace>)

DVMH_BOTH_FORMS(Bcast, Ibcast, 5, broadcast)
DVMH_BOTH_FORMS(Reduce, Ireduce, 7, reduce)
DVMH_BOTH_FORMS(Allreduce, Iallreduce, 6, allReduce)
DVMH_BOTH_FORMS(Scan, Iscan, 6, allReduce)
DVMH_BOTH_FORMS(Exscan, Iexscan, 6, allReduce)
DVMH_BOTH_FORMS(Reduce_scatter, Ireduce_scatter, 6, reduceScatter)
DVMH_BOTH_FORMS(Reduce_scatter_block, Ireduce_scatter_block, 6, reduceScatterBlock)
DVMH_BOTH_FORMS(Gather, Igather, 8, gather)
DVMH_BOTH_FORMS(Gatherv, Igatherv, 9, gatherV)
DVMH_BOTH_FORMS(Scatter, Iscatter, 8, scatter)
DVMH_BOTH_FORMS(Scatterv, Iscatterv, 9, scatterV)
DVMH_BOTH_FORMS(Allgather, Iallgather, 7, allGather, All)
DVMH_BOTH_FORMS(Allgatherv, Iallgatherv, 8, allGatherV, All)
DVMH_BOTH_FORMS(Alltoall, Ialltoall, 7, allToAll, All)
DVMH_BOTH_FORMS(Alltoallv, Ialltoallv, 9, allToAllV, All)
DVMH_BOTH_FORMS(Alltoallw, Ialltoallw, 9, allToAllW, All)
DVMH_BOTH_FORMS(Neighbor_allgather, Ineighbor_allgather, 7, allGather, Neighbours)
DVMH_BOTH_FORMS(Neighbor_allgatherv, Ineighbor_allgatherv, 8, allGatherV, Neighbours)
DVMH_BOTH_FORMS(Neighbor_alltoall, Ineighbor_alltoall, 7, allToAll, Neighbours)
DVMH_BOTH_FORMS(Neighbor_alltoallv, Ineighbor_alltoallv, 9, allToAllV, Neighbours)
DVMH_BOTH_FORMS(Neighbor_alltoallw, Ineighbor_alltoallw, 9, allToAllW, Neighbours)

DVMH_BOTH_FORMS(Put, Rput, 8, send)
DVMH_BOTH_FORMS(Accumulate, Raccumulate, 9, send)
DVMH_BOTH_FORMS(Get, Rget, 8, receive)
DVMH_BOTH_FORMS(Get_accumulate, Rget_accumulate, 12, getAccumulate)
DVMH_INTERPOSE(Win_create, 6, openWindow)
DVMH_INTERPOSE(Win_attach, 3, openWindow)

DVMH_INTERPOSE(Pack, 7, blocking<pack>)
DVMH_INTERPOSE(Unpack, 7, blocking<unpack>)
DVMH_INTERPOSE(Reduce_local, 5, blocking<reduceLocally>)
DVMH_FILE_ACCESS(write, writeFile, writeFileAt)
DVMH_FILE_ACCESS(read, readFile, readFileAt)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

} // namespace dvm::mpi
