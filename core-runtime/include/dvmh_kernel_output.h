// Records what a kernel prints, and that it stops, for the host to carry out in the serial order.
#pragma once

#include "dvmh_kernel.h"

#ifndef __CUDACC_RTC__
/// Leaves the kernel. The emulated device then runs the iterations that come before this one.
extern "C" [[noreturn]] void dvmh_kernel_stop(dvmh::Word iteration);
#endif

namespace dvmh {

/// Sets the word to `value`, if that is less.
DVMH_INLINE void lowerTo(Word& word, Word value) {
#ifdef __CUDACC_RTC__
    atomicMin(reinterpret_cast<long long*>(&word), value);
#else
    for (Word seen = atomics::load(word); value < seen && !atomics::compareExchange(word, seen, value);)
        seen = atomics::load(word);
#endif
}

/// It is not inlined, since most output is in branches that are seldom taken.
DVMH_SELDOM_CALLED inline void addRecord(Outbox& outbox, Moment moment, OutputItem item, const void* bytes, int count) {
    if (moment.iteration > atomics::load(outbox.firstStop))
        return;
    const Word size = recordBytes(count);
    const Word offset = atomics::add(outbox.used, size);
    if (offset + size > outbox.capacity)
        return;
    Address record = reinterpret_cast<Address>(&outbox + 1) + offset;
    own<OutputRecord>(record) = {moment, item, count};
    for (int i = 0; i < count; ++i)
        record[sizeof(OutputRecord) + i] = static_cast<const char*>(bytes)[i];
}

/// The access checker has no outbox.
DVMH_INLINE void recordItem(const DeviceContext& context, OutputItem item, const void* bytes, int count) {
    // NOLINTNEXTLINE(readability-static-accessed-through-instance): on a GPU it is not static
    if (context.leads() && context.launch.outbox != 0 && context.launch.quiet == 0)
        addRecord(context.outbox(), context.moment, item, bytes, count);
}

DVMH_INLINE void record(const DeviceContext& context, OutputItem item) {
    recordItem(context, item, nullptr, 0);
}

template <class T>
DVMH_INLINE void record(const DeviceContext& context, OutputItem item, T value) {
    recordItem(context, item, &value, sizeof value);
}

/// Records a string of C, or its first `longest` characters.
template <class Context, class Site>
DVMH_INLINE void recordString(Context& context, Address text, Word longest, Site site) {
    int length = 0;
    while (text != nullptr && length < longest && context.template read<char>(text + length, site) != 0)
        ++length;
    recordItem(context, OutputItem::Text, text, length);
}

/// Records an action that ends the program, and leaves the kernel.
DVMH_INLINE void stop(const DeviceContext& context, OutputItem item, int /*site*/) {
    record(context, item);
    lowerTo(context.outbox().firstStop, context.moment.iteration);
#ifdef __CUDACC_RTC__
    abandonGang(context);
#else
    dvmh_kernel_stop(context.moment.iteration);
#endif
}

} // namespace dvmh
