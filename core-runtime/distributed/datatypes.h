#pragma once

#include "core-runtime/distributed/pending_receives.h"

#include <mpi.h>

namespace dvm {

/// The bytes that a receive of these arguments may write.
ReceiveBuffer describeBuffer(const void* base, int count, MPI_Datatype type);

} // namespace dvm
