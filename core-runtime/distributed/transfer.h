// What an MPI call does to the program's memory. It knows nothing of MPI itself, so any program can link it.
#pragma once

#include "core-runtime/index/byte_set.h"

#include <memory>

namespace dvm {

/// `count` items, `extent` bytes apart.
struct MessageBuffer {
    Address base = 0;
    Index count = 0;
    Index extent = 0;
    std::shared_ptr<const std::vector<ByteRange>> runs; ///< Of one item, from its own address.
    int argument = 0;                                   ///< Its place in the call, from 0.

    void forEachRun(const std::function<void(ByteRange)>& visit) const;
};

struct Transfer {
    std::vector<MessageBuffer> read;
    std::vector<MessageBuffer> written;
};

/// One of the program's calls of MPI, which is still on the stack.
struct MpiCall {
    const char* function;
    const void* returnAddress;
    bool hasBuffers = true; ///< Otherwise an earlier call named them.
};

class TransferObserver {
public:
    virtual ~TransferObserver() = default;
    virtual void aboutToRead(const MessageBuffer& buffer, const MpiCall& call) = 0;
    virtual void written(const MessageBuffer& buffer) = 0;
    /// From now on other processes may read and write this one's memory, with no call here.
    virtual void windowOpened() = 0;
};

} // namespace dvm
