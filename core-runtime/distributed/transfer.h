// Describes what an MPI call does to the program's memory, without using MPI itself.
#pragma once

#include "core-runtime/index/byte_set.h"

#include <memory>
#include <optional>
#include <string>

namespace dvm {

/// A buffer of `count` items that lie `extent` bytes apart.
struct MessageBuffer {
    Address base = 0;
    Index count = 0;
    Index extent = 0;
    /// The bytes of one item, relative to its address, in the order in which a message fills them.
    std::shared_ptr<const std::vector<ByteRange>> runs;
    int argument = 0; ///< The buffer's position among the call's arguments, from 0.

    static MessageBuffer ofBytes(const void* base, Index bytes, int argument = 0);

    [[nodiscard]] Index itemBytes() const;
    void forEachRun(const std::function<void(ByteRange)>& visit) const;
    /// The part of the buffer that a message of this length fills: whole items, and a part of the next.
    [[nodiscard]] std::vector<MessageBuffer> filledBy(Index bytes) const;
};

/// The memory that one call reads and writes.
struct Transfer {
    /// How to tell how much of the buffer has been written.
    /// `Unknown` is for a receive whose status cannot be relied on.
    enum class Amount : char { Whole, MessageStatus, FileStatus, Unknown };

    std::vector<MessageBuffer> read;
    std::vector<MessageBuffer> written;
    /// Arrays of counts and displacements. Even a persistent request reads them when it is created.
    std::vector<MessageBuffer> arguments;
    Amount amount = Amount::Whole;
};

/// A call of MPI by the program that is still on the stack.
struct MpiCall {
    const char* function;
    const void* returnAddress;
    bool hasBuffers = true; ///< False if an earlier call named the buffers, as for `MPI_Start`.
};

/// A one-sided call, as its target process learns of it.
struct RemoteCall {
    std::string function;
    std::string path; ///< The source file's path; empty if it is not known.
    int line = 0;
    /// The target's epoch that the call belongs to, counted from 1 over all windows; none for a call under a lock.
    std::optional<Index> epoch;
};

class TransferObserver {
public:
    virtual ~TransferObserver() = default;
    virtual void aboutToRead(const MessageBuffer& buffer, const MpiCall& call) = 0;
    /// The call may write the buffer from now until it completes.
    virtual void aboutToWrite(const MessageBuffer& buffer, const MpiCall& call) = 0;
    virtual void written(const MessageBuffer& buffer) = 0;

    /// Called on the origin process, to find the source line of a one-sided call.
    virtual RemoteCall locate(const MpiCall& call) = 0;
    /// Called on the target process, whose window has been read.
    virtual void readThroughWindow(const MessageBuffer& buffer, const RemoteCall& call) = 0;
};

} // namespace dvm
