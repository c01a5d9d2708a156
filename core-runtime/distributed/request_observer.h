#pragma once

#include "core-runtime/distributed/transfer.h"

#include <atomic>

namespace dvm {

/// Memory that MPI may access at any time until a request completes. Device memory is named by its host addresses.
struct PendingBuffer {
    ByteSet bytes;
    bool written;
    bool onDevice;
};

/// Is told of the program's nonblocking transfers, on any thread.
class RequestObserver {
public:
    /// Returns the number by which `requestEnds` names the request.
    virtual Index requestBegins(std::vector<PendingBuffer> buffers, const MpiCall& call) = 0;
    virtual void requestEnds(Index number) = 0;

    /// Null unless the program is being compared.
    static inline std::atomic<RequestObserver*> ofProgram = nullptr;

protected:
    ~RequestObserver() = default;
};

} // namespace dvm
