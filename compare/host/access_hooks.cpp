// What code that was built with `-d` calls before each load and store. The compiler makes these calls for its thread
// sanitizer, whose library is not linked.
#include "compare/host/host_watch.h"
#include "core-runtime/include/dvmh_watch.h"

namespace {

using dvm::HostWatch;

/// Null unless the bytes may be outdated, which is rare.
[[gnu::always_inline]] inline HostWatch* concerned(const void* address, int bytes) {
    HostWatch* const watch = HostWatch::active();
    return watch != nullptr && watch->outdated().mayHaveAny(dvm::addressOf(address), bytes) ? watch : nullptr;
}

} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the compiler chooses these names
#define DVMH_ACCESS_HOOKS(prefix, bytes)                                                                               \
    void prefix##read##bytes(const void* address) {                                                                    \
        if (concerned(address, bytes) != nullptr)                                                                      \
            dvmh_host_reads(address, bytes, __builtin_return_address(0));                                              \
    }                                                                                                                  \
    void prefix##write##bytes(const void* address) {                                                                   \
        if (concerned(address, bytes) != nullptr)                                                                      \
            dvmh_host_writes(address, bytes);                                                                          \
    }

#define DVMH_ACCESS_HOOKS_OF_SIZE(bytes)                                                                               \
    DVMH_ACCESS_HOOKS(__tsan_, bytes)                                                                                  \
    DVMH_ACCESS_HOOKS(__tsan_unaligned_, bytes)

extern "C" {

void __tsan_init() {
    HostWatch::countWatchedFile();
}

void __tsan_func_entry(const void* /*caller*/) {}
void __tsan_func_exit() {}

DVMH_ACCESS_HOOKS_OF_SIZE(1)
DVMH_ACCESS_HOOKS_OF_SIZE(2)
DVMH_ACCESS_HOOKS_OF_SIZE(4)
DVMH_ACCESS_HOOKS_OF_SIZE(8)
DVMH_ACCESS_HOOKS_OF_SIZE(16)

void __tsan_read_range(const void* address, long bytes) {
    dvmh_host_reads(address, bytes, __builtin_return_address(0));
}

void __tsan_write_range(const void* address, long bytes) {
    dvmh_host_writes(address, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
