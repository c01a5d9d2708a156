// What an MPI call does to the program's memory. It knows nothing of MPI itself.
#pragma once

#include "core-runtime/index/byte_set.h"

#include <memory>
#include <optional>
#include <string>

namespace dvm {

/// `count` items, `extent` bytes apart.
struct MessageBuffer {
    Address base = 0;
    Index count = 0;
    Index extent = 0;
    /// Of one item, from its own address, in the order in which a message fills them.
    std::shared_ptr<const std::vector<ByteRange>> runs;
    int argument = 0; ///< Its place in the call, from 0.

    static MessageBuffer ofBytes(const void* base, Index bytes, int argument = 0);

    void forEachRun(const std::function<void(ByteRange)>& visit) const;
    /// What a message of this length fills: whole items, and a part of the next.
    [[nodiscard]] std::vector<MessageBuffer> filledBy(Index bytes) const;
};

struct Transfer {
    /// What tells how much is written.
    enum class Amount : char { Whole, MessageStatus, FileStatus };

    std::vector<MessageBuffer> read;
    std::vector<MessageBuffer> written;
    /// Arrays of counts and displacements. Even a persistent request reads them when it is made.
    std::vector<MessageBuffer> arguments;
    Amount amount = Amount::Whole;
};

/// One of the program's calls of MPI, which is still on the stack.
struct MpiCall {
    const char* function;
    const void* returnAddress;
    bool hasBuffers = true; ///< Otherwise an earlier call named them.
};

/// A one-sided call, as its target process learns of it.
struct RemoteCall {
    std::string function;
    std::string path; ///< Of the source file; empty if it is not known.
    int line = 0;
    /// Which of the target's epochs it belongs to, counted from 1 over all windows. None for a call under a lock.
    std::optional<Index> epoch;
};

class TransferObserver {
public:
    virtual ~TransferObserver() = default;
    virtual void aboutToRead(const MessageBuffer& buffer, const MpiCall& call) = 0;
    virtual void written(const MessageBuffer& buffer) = 0;

    /// On the process that makes the call.
    virtual RemoteCall locate(const MpiCall& call) = 0;
    /// On the process whose window has been read.
    virtual void readThroughWindow(const MessageBuffer& buffer, const RemoteCall& call) = 0;
};

} // namespace dvm
