#pragma once

#include "core-runtime/distributed/cluster/mpi_cluster.h"

namespace dvm {

/// Gives every process those elements of a regular array that the others' iterations have written.
void makeConsistent(const Operand& array, const Alignment& subscripts, const Mapping& loop, RegionRun& run,
                    MpiCluster& cluster);

} // namespace dvm
