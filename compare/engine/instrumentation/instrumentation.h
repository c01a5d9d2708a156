// Dynamic binary instrumentation: how a comparison sees what host code reads and writes, with no rebuild.
//
// The program's threads run copies of their machine code, in which each load and store is checked first. A basic block
// is copied when it is first reached. Libraries are copied like the program's own code. The runtime itself runs
// natively (core-runtime/process/native_scope.h), and so do signal handlers.
#pragma once

#include "compare/engine/instrumentation/last_writers.h"
#include "compare/engine/instrumentation/sparse_bits.h"
#include "compare/engine/instrumentation/write_times.h"

namespace dvm::instrumentation {

/// Receives what instrumented code does. Its functions are called natively, on any thread.
class Observer {
public:
    virtual ~Observer() = default;
    /// Host code reads these bytes, some of which are outdated or guarded. `caller` is a return address on the present
    /// stack.
    virtual void reads(ByteRange bytes, const void* caller) noexcept = 0;
    /// Host code writes these bytes, some of which are guarded.
    virtual void writes(ByteRange bytes, const void* caller) noexcept = 0;
    /// A thread continues natively from this instruction, so its reads are no longer seen.
    virtual void losesThread(Address instruction) noexcept = 0;
};

/// The bytes whose reads, and those whose writes, the observer must see. No access changes these bits.
struct Guards {
    SparseBits reads;
    SparseBits writes;
};

/// The tables that instrumented code updates, which must last until the process ends. A write clears the bits of its
/// bytes in `outdated`, and is recorded in `writers`.
struct Tables {
    SparseBits* outdated;
    LastWriters* writers;
    const Guards* guards = nullptr;
};

/// Memory that instrumented code should not access at all.
class ForbiddenMemory {
public:
    /// Some of the bytes are forbidden. This is called natively, on any thread, and before the access unless a replaced
    /// function makes it.
    virtual void touched(ByteRange bytes, bool writes, const void* caller) noexcept = 0;

    SparseBits bits;

protected:
    ~ForbiddenMemory() = default;
};

/// Call once per process. The other threads are instrumented at once, and the calling thread at its next
/// `dvmh_go_instrumented`. Throws if the system does not allow instrumentation.
void start(Observer& observer, Tables tables);
/// Replaces the tables that `start` was given.
void useTables(Tables tables);
/// The memory must last until the process ends.
void forbid(ForbiddenMemory& memory);
/// From now on, a thread that turns native stays native.
void stop();

/// Makes instrumented callers of `original` call `replacement` instead, natively, with the first five arguments and
/// then the return address. Call before `start`.
void replace(const void* original, const void* replacement);

/// Starts to watch the range. Only accesses to watched memory are sure to be seen.
void watch(ByteRange range);
/// Watches the range, and also records in `writers` who writes it.
void watchWriters(ByteRange range);
void forgetWriters(ByteRange range);
/// Writers are recorded only in memory that is known to be in use: in a block, or in a range that is marked with this.
void markInUse(ByteRange range, bool inUse);
/// The times of the writes to the ranges of `watchWriters`; null if host code is not instrumented. A system call or a
/// call of MPI counts as a hidden write, since a signal handler, a device or another process may have acted meanwhile.
WriteTimes* writeTimes();

/// The tail calls into libraries whose latest execution had this return address.
std::vector<Address> tailCallsReturningTo(Address returnAddress);
/// The instruction with which the program's main thread last called a library; zero if that is not known.
Address latestLibraryCall();

/// Report accesses that native code makes on the program's behalf. `caller` is a return address on the present stack,
/// or null.
void noteRead(ByteRange bytes, const void* caller);
void noteWrite(ByteRange bytes, const void* caller);
/// Reports one of many runs of bytes that a single call writes. Pass `writer` as `none` at first: the first run sets
/// it, so that the stack is unwound only once.
void noteWriteOfRun(ByteRange bytes, LastWriters::Number& writer);

} // namespace dvm::instrumentation
