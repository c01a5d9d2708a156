#pragma once

#include "core-runtime/distributed/window.h"

namespace dvm::mpi {

/// All windows that the program has open.
class Windows {
public:
    static Windows& ofProgram();

    /// These are collective.
    void open(MPI_Win handle, MPI_Comm group, ByteRange memory, Index unit);
    void close(MPI_Win handle);
    void closeAll();

    /// Runs `action` under the lock, so it must not call the observer. Throws Fault for a window that is not known.
    void with(MPI_Win handle, const std::function<void(Window&)>& action);
    /// The same, but a window that has been closed is passed over.
    bool withIfOpen(MPI_Win handle, const std::function<void(Window&)>& action);

    [[nodiscard]] bool expose(ByteRange bytes);

    /// Tells the observer what other processes have finished reading and writing. The first is for a thread that is in
    /// a call of MPI, and the second for one that may not be allowed to make any.
    void deliver();
    void deliverIfAllowed();

private:
    void receiveIfAllowed();
    void deliverReceived();

    std::atomic<bool> any_ = false;
    std::mutex mutex_;
    /// In the order of their making, which all processes share.
    std::list<std::pair<MPI_Win, Window>> open_;
};

} // namespace dvm::mpi
