#pragma once

#include "core-runtime/distributed/mpi_library.h"
#include "core-runtime/distributed/transfer.h"

namespace dvm {

/// The bytes that MPI means by these arguments.
MessageBuffer describeBuffer(const void* base, Index count, MPI_Datatype type);

} // namespace dvm
