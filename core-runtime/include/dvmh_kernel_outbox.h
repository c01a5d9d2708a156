// The memory in which a kernel leaves its output for the host, and says why it has ended early.
#pragma once

#include "dvmh_launch.h"

namespace dvmh {

/// A statement that prints or stops is recorded as `Begin`, its values, and one of the actions. The comment on an
/// action lists its values. A function among the values may record statements of its own.
enum class OutputItem : int {
    Begin,

    Integer,
    Real,
    Complex,
    Logical,
    Text,

    Printf,         ///< file descriptor, format, arguments
    Flush,          ///< file descriptor
    WriteList,      ///< unit, items
    WriteFormatted, ///< unit, format, the text of ADVANCE=, items
    Stop,           ///< a number, a text or nothing
    ErrorStop,      ///< as for Stop
    Exit,           ///< status
    Abort,
};

constexpr bool endsProgram(OutputItem item) {
    return item >= OutputItem::Stop;
}

/// Where a thread is in the serial order. Lanes have turns within their gang's iteration, and within their worker's.
struct Moment {
    Word iteration;
    Word turnInGang;
    Word turnInWorker;
};

/// The bytes of the item follow, padded to whole words. Records of the same moment are in the order of the outbox.
struct OutputRecord {
    Moment moment;
    OutputItem item;
    int bytes;
};

constexpr Word recordBytes(Word itemBytes) {
    return Word{sizeof(OutputRecord)} + ((itemBytes + 7) / 8 * 8);
}

constexpr Word noStop = 0x7FFFFFFFFFFFFFFF;

/// A thread's first arena is a part of its stack, which a GPU interleaves with those of the other threads.
constexpr Word laneArenaBytes = 4096;

/// The room that a variable takes in an arena.
constexpr Word scratchBytes(Word bytes) {
    return (bytes + 15) / 16 * 16;
}

/// Before a kernel that uses the pool runs, this many gangs each try one of its iterations.
constexpr Word gangsOfTrial = 2;

/// The records follow.
struct Outbox {
    Word capacity;  ///< The bytes that records may take.
    Word used;      ///< Counts the records that did not fit too.
    Word firstStop; ///< The earliest iteration that has ended the program, or `noStop`.

    // The pool is the memory from which a GPU's threads take what their stacks cannot hold.
    Word pool;
    Word poolBytes;
    Word poolUsed;
    Word poolUsedInTrial;
    Word lackingBytes; ///< The size of a request that the pool could not meet; otherwise zero.
};

} // namespace dvmh
