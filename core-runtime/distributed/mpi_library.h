// The MPI library of the process. The runtime is not linked with it, so that one runtime serves programs with and
// without MPI: it finds MPI's functions and constants by name. Include this header in the place of mpi.h.
#pragma once

#include "core-runtime/distributed/mpi_presence.h"

#include <mpi.h>

namespace dvm::mpi {

/// Both throw SetupFault unless Open MPI is loaded. A function is MPI's own, and passes no hook.
void* functionNamed(const char* name);
void* variableNamed(const char* name);

} // namespace dvm::mpi

/// `DVMH_MPI(Send)` is `PMPI_Send`.
#define DVMH_MPI(name)                                                                                                 \
    ([] {                                                                                                              \
        static const auto function = reinterpret_cast<decltype(&PMPI_##name)>(dvm::mpi::functionNamed("PMPI_" #name)); \
        return function;                                                                                               \
    }())

// Handles such as MPI_COMM_WORLD are the addresses of variables.
#undef OMPI_PREDEFINED_GLOBAL
#define OMPI_PREDEFINED_GLOBAL(type, global)                                                                           \
    ([] {                                                                                                              \
        static const auto handle = static_cast<type>(dvm::mpi::variableNamed(#global));                                \
        return handle;                                                                                                 \
    }())
