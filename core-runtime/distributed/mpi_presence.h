// What the rest of the runtime needs to know about MPI, without including mpi.h.
#pragma once

#include "core-runtime/index/byte_set.h"

#include <optional>
#include <string>

namespace dvm::mpi {

/// Which MPI library the process has loaded, if any.
struct LoadedMpi {
    std::string path;    ///< The path of Open MPI's library; empty unless it is loaded.
    std::string refusal; ///< If another MPI is loaded instead, why the runtime cannot use it.
};

/// Searches again whenever a library has been loaded, until it finds an MPI.
const LoadedMpi& loadedMpi();

/// Whether the executable or a library linked by dvm calls `MPI_Init`, or any other code has already called it.
bool programStartsMpi();
/// Starts MPI for distributed arrays, in a program that does not start it itself.
void startForRuntime();

/// Hooks MPI's functions once its library is loaded, and delivers the accesses that other processes have made through
/// windows. Throws SetupFault if transfers are being observed and this MPI cannot be hooked.
void hookAndDeliver();
/// How many calls of hooked functions have ended, while transfers were being observed. Calls on a communicator of one
/// process do not count, nor do waits for no requests.
Index callsEnded();

/// Returns nothing unless other processes may access some of these bytes now, in an epoch opened by a fence or a post.
/// If they may, returns how many epochs this process has opened so far, over all windows.
std::optional<Index> epochsIfExposed(ByteRange bytes);

} // namespace dvm::mpi
