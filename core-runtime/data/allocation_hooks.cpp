// Hooks on malloc and related functions, so that a pointer's extent is known and a device copy ends with its block.
//
// The linker redirects the calls in code that dvm links to `__wrap_...`, and their blocks are tracked in the
// AddressSpace. All other callers reach `Library`. They may free or move a tracked block, but only the extent of their
// own blocks is recorded: a library may reuse a block without freeing it, so none may have a lasting device copy.
#include "core-runtime/data/allocation_hooks.h"

#include "core-runtime/data/address_space.h"
#include "core-runtime/include/dvmh_watch.h"
#include "core-runtime/index/heap_table.h"
#include "core-runtime/process/loaded_objects.h"
#include "core-runtime/process/native_scope.h"

#include <atomic>
#include <cstring>
#include <malloc.h>
#include <sys/mman.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the linker chooses these names
extern "C" {
void* __real_malloc(std::size_t bytes);
void* __real_calloc(std::size_t count, std::size_t size);
void* __real_realloc(void* block, std::size_t bytes);
void* __real_reallocarray(void* block, std::size_t count, std::size_t size);
void* __real_aligned_alloc(std::size_t alignment, std::size_t bytes);
void* __real_memalign(std::size_t alignment, std::size_t bytes);
void* __real_valloc(std::size_t bytes);
int __real_posix_memalign(void** block, std::size_t alignment, std::size_t bytes);
char* __real_strdup(const char* text);
void __real_free(void* block);
}

namespace dvm {
namespace {

enum class Owner : char { Program, Library };

bool (*isOwnAllocation)() = nullptr;

bool isTracked(const void* block) {
    return block != nullptr && heap_table::mayBeTracked(addressOf(block)) && !AddressSpace::busyHere();
}

/// Ends the block before it is released, as another thread may be given its address at once. Returns it if it was
/// tracked. The AddressSpace's own memory comes through the hooks too, and is never tracked.
[[gnu::always_inline]] inline std::optional<Block> forget(void* block, std::vector<Address>* endedRows = nullptr) {
    const Address begin = addressOf(block);
    if (block == nullptr)
        return std::nullopt;
    const heap_table::Removed removed = heap_table::remove(begin);
    if (removed.smallBytes >= 0)
        return Block{{begin, begin + removed.smallBytes}, Block::onHeap};
    return removed.mayBeListed && !AddressSpace::busyHere() ? AddressSpace::ofProgram().endBlock(begin, endedRows)
                                                            : std::nullopt;
}

/// Rows that share a storage are freed together, so that no other object can come to lie within that storage.
void forgetAndFree(void (*function)(void*), void* block) {
    std::vector<Address> endedRows;
    const std::optional<Block> old = forget(block, &endedRows);
    if (old && old->is(Block::reserved))
        munmap(block, old->range.size());
    else if (!old || !old->is(Block::joined))
        function(block);
    for (const Address row : endedRows)
        function(bytesAt(row));
}

[[gnu::always_inline]] inline void* record(Owner owner, void* block, std::size_t bytes, int traits = Block::onHeap) {
    const ByteRange range{addressOf(block), addressOf(block) + static_cast<Index>(bytes)};
    if (block == nullptr)
        return nullptr;
    if (owner == Owner::Program && !AddressSpace::busyHere()) {
        if (traits != Block::onHeap || !heap_table::addSmall(range))
            AddressSpace::ofProgram().beginBlock({range, traits});
    } else {
        forget(block); // In case the last block at this address was freed unseen.
        if (owner == Owner::Library && !isOwnAllocation())
            heap_table::addUntracked(range);
    }
    return block;
}

// Every hook uses one of the next four functions, which call the allocator's own function.

template <class... Arguments>
void* allocate(Owner owner, std::size_t bytes, void* (*function)(Arguments...), Arguments... arguments) {
    const NativeScope native;
    return record(owner, function(arguments...), bytes);
}

int allocateAligned(Owner owner, decltype(&__real_posix_memalign) function, void** block, std::size_t alignment,
                    std::size_t bytes) {
    const NativeScope native;
    const int error = function(block, alignment, bytes);
    if (error == 0)
        record(owner, *block, bytes);
    return error;
}

/// A tracked block stays tracked, whoever resizes it.
template <class... Sizes>
void* resizeInPlaceOrMove(Owner owner, void* (*function)(void*, Sizes...), void* block, Sizes... sizes) {
    const std::size_t bytes = (sizes * ...);
    const auto old = forget(block);
    void* const moved = record(old ? Owner::Program : owner, function(block, sizes...), bytes);
    if (moved == nullptr && bytes > 0 && old)
        record(Owner::Program, block, old->range.size());
    return moved;
}

/// The allocator must not have the memory of a joined row back yet.
void* moveJoinedRow(ByteRange row, void* fresh, std::size_t bytes) {
    if (fresh == nullptr)
        return nullptr;
    std::memcpy(fresh, bytesAt(row.begin), std::min<std::size_t>(bytes, row.size()));
    forgetAndFree(__real_free, bytesAt(row.begin));
    return record(Owner::Program, fresh, bytes);
}

template <class... Sizes>
void* resize(Owner owner, const void* caller, void* (*function)(void*, Sizes...), void* block, Sizes... sizes) {
    const NativeScope native;
    const std::size_t bytes = (sizes * ...);
    const bool tracked = isTracked(block);
    void* const moving = tracked ? dvmh_block_moving(block, static_cast<long>(bytes), caller) : nullptr;
    if (tracked)
        dvmh_block_ending(block, "realloc", caller);
    const bool listed = tracked && !heap_table::smallBlockFrom(addressOf(block));
    const auto old = listed ? AddressSpace::ofProgram().blockAt(addressOf(block)) : std::nullopt;
    void* const moved = old && old->is(Block::joined) ? moveJoinedRow(old->range, function(nullptr, sizes...), bytes)
                                                      : resizeInPlaceOrMove(owner, function, block, sizes...);
    if (moving != nullptr)
        dvmh_block_moved(moving, moved, static_cast<long>(bytes));
    return moved;
}

void release(void (*function)(void*), void* block, const void* caller) {
    const NativeScope native;
    if (block != nullptr && heap_table::mayBeTracked(addressOf(block))) {
        if (!AddressSpace::busyHere())
            dvmh_block_ending(block, "free", caller);
        forgetAndFree(function, block);
    } else {
        heap_table::remove(addressOf(block));
        function(block);
    }
}

void* reserve(std::size_t bytes) {
    const NativeScope native;
    void* block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return block == MAP_FAILED ? nullptr : record(Owner::Program, block, bytes, Block::reserved);
}

/// Where `Real` led before `Library` took its place. The program's blocks need not pass through both hooks.
template <auto Real>
struct Unhooked {
    static inline std::atomic<decltype(Real)> known;

    static void remember() { known = Real; }
    static decltype(Real) function() {
        const decltype(Real) before = known.load(std::memory_order_relaxed);
        return before != nullptr ? before : Real;
    }
};

struct Library {
    /// The allocator's own function, which `Hook` replaces.
    template <auto Hook>
    static inline decltype(Hook) original;

    static void* malloc(std::size_t bytes) { return allocate(Owner::Library, bytes, original<malloc>, bytes); }

    static void* calloc(std::size_t count, std::size_t size) {
        return allocate(Owner::Library, count * size, original<calloc>, count, size);
    }

    static void* realloc(void* block, std::size_t bytes) {
        return resize(Owner::Library, __builtin_return_address(0), original<realloc>, block, bytes);
    }

    static void* reallocarray(void* block, std::size_t count, std::size_t size) {
        return resize(Owner::Library, __builtin_return_address(0), original<reallocarray>, block, count, size);
    }

    static void* aligned_alloc(std::size_t alignment, std::size_t bytes) {
        return allocate(Owner::Library, bytes, original<aligned_alloc>, alignment, bytes);
    }

    static void* memalign(std::size_t alignment, std::size_t bytes) {
        return allocate(Owner::Library, bytes, original<memalign>, alignment, bytes);
    }

    static int posix_memalign(void** block, std::size_t alignment, std::size_t bytes) {
        return allocateAligned(Owner::Library, original<posix_memalign>, block, alignment, bytes);
    }

    static void free(void* block) { release(original<free>, block, __builtin_return_address(0)); }

    template <auto Hook>
    static FunctionHook hook(const char* name) {
        return {name, reinterpret_cast<void*>(Hook), reinterpret_cast<void**>(&original<Hook>)};
    }
};

} // namespace

void hookAllocator(bool (*insideRuntime)()) {
    isOwnAllocation = insideRuntime;
    Unhooked<__real_malloc>::remember();
    Unhooked<__real_calloc>::remember();
    Unhooked<__real_free>::remember();
#define DVMH_HOOK(name) Library::hook<Library::name>(#name)
    hookDefinitions(std::array{DVMH_HOOK(free), DVMH_HOOK(realloc), DVMH_HOOK(reallocarray), DVMH_HOOK(malloc),
                               DVMH_HOOK(calloc), DVMH_HOOK(aligned_alloc), DVMH_HOOK(memalign),
                               DVMH_HOOK(posix_memalign)});
}

extern "C" {

void* __wrap_malloc(std::size_t bytes) {
    void* block = allocate(Owner::Program, bytes, Unhooked<__real_malloc>::function(), bytes);
    return block == nullptr && AddressSpace::reservesOnly ? reserve(bytes) : block;
}

void* __wrap_calloc(std::size_t count, std::size_t size) {
    return allocate(Owner::Program, count * size, Unhooked<__real_calloc>::function(), count, size);
}

void* __wrap_realloc(void* block, std::size_t bytes) {
    return resize(Owner::Program, __builtin_return_address(0), __real_realloc, block, bytes);
}

void* __wrap_reallocarray(void* block, std::size_t count, std::size_t size) {
    return resize(Owner::Program, __builtin_return_address(0), __real_reallocarray, block, count, size);
}

void* __wrap_aligned_alloc(std::size_t alignment, std::size_t bytes) {
    return allocate(Owner::Program, bytes, __real_aligned_alloc, alignment, bytes);
}

void* __wrap_memalign(std::size_t alignment, std::size_t bytes) {
    return allocate(Owner::Program, bytes, __real_memalign, alignment, bytes);
}

void* __wrap_valloc(std::size_t bytes) {
    return allocate(Owner::Program, bytes, __real_valloc, bytes);
}

int __wrap_posix_memalign(void** block, std::size_t alignment, std::size_t bytes) {
    return allocateAligned(Owner::Program, __real_posix_memalign, block, alignment, bytes);
}

/// Reading the text counts as an access by the program, and is watched.
char* __wrap_strdup(const char* text) {
    char* const copy = __real_strdup(text);
    const NativeScope native;
    return static_cast<char*>(record(Owner::Program, copy, std::strlen(text) + 1));
}

void __wrap_free(void* block) {
    release(Unhooked<__real_free>::function(), block, __builtin_return_address(0));
}
}

} // namespace dvm
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
