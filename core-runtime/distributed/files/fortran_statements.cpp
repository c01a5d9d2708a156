// READ and WRITE in a program with distributed arrays.
#include "core-runtime/distributed/cluster/fortran_sections.h"
#include "core-runtime/distributed/cluster/mpi_cluster.h"
#include "core-runtime/execution/runtime.h"
#include "core-runtime/nonshared/nonshared.h"

namespace {

/// What is needed of `st_parameter_dt`, which is part of the ABI of libgfortran.so.5.
struct DataTransfer {
    static constexpr std::uint32_t hasId = 1U << 16;
    static constexpr std::uint32_t hasAsynchronous = 1U << 18;
    static constexpr std::size_t idOffset = 144;

    std::uint32_t flags;
    std::array<std::byte, idOffset - sizeof flags> others;
    std::int32_t* id;
};

} // namespace

/// The library would transfer on a thread of its own: after a distributed array's slice is gone, and with collective
/// calls out of their order. The standard lets a transfer be complete at once.
void dvmh_fortran_statement(void* statement) {
    auto& transfer = *static_cast<DataTransfer*>(statement);
    if ((transfer.flags & DataTransfer::hasAsynchronous) == 0 || dvm::MpiCluster::ofProgram() == nullptr)
        return;
    if ((transfer.flags & DataTransfer::hasId) != 0)
        *transfer.id = 0;
    transfer.flags &= ~(DataTransfer::hasAsynchronous | DataTransfer::hasId);
}

bool dvmh_fortran_item(dvmh_array_transfer* transfer, bool reads, const void* caller, void* statement, void* array,
                       int kind, std::size_t length) {
    return dvm::MpiCluster::ofProgram() != nullptr && dvm::Runtime::guarded([&](dvm::Runtime&) {
               return dvm::transferItem(array, reads, caller,
                                        [&](void* slice) { transfer(statement, slice, kind, length); });
           });
}
