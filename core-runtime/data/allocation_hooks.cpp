// The linker sends the program's calls of malloc and its kin here (--wrap), so that a pointer's extent is known and a
// device copy ends with its block.
#include "core-runtime/data/address_space.h"

#include <cstring>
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

namespace {

using dvm::AddressSpace;

/// Where the C++ library is linked statically, the table's own nodes come through the hooks too.
template <class Update>
void updateTable(const Update& update) {
    if (!AddressSpace::busyHere())
        update(AddressSpace::ofProgram());
}

void* begun(void* block, std::size_t bytes, int traits = 0) {
    const dvm::Address begin = dvm::addressOf(block);
    if (block != nullptr)
        updateTable(
            [&](AddressSpace& space) { space.beginBlock({{begin, begin + static_cast<dvm::Index>(bytes)}, traits}); });
    return block;
}

/// The block ends before it is released, as another thread may be given its address at once.
std::optional<dvm::Block> ended(void* block) {
    std::optional<dvm::Block> old;
    if (block != nullptr)
        updateTable([&](AddressSpace& space) { old = space.endBlock(dvm::addressOf(block)); });
    return old;
}

template <class Resize>
void* resized(void* block, std::size_t bytes, const Resize& resize) {
    const auto old = ended(block);
    void* moved = resize();
    if (moved == nullptr && bytes > 0 && old)
        begun(block, old->range.size());
    return begun(moved, bytes);
}

} // namespace

extern "C" {

void* __wrap_malloc(std::size_t bytes) {
    void* block = __real_malloc(bytes);
    if (block != nullptr || !AddressSpace::reservesOnly)
        return begun(block, bytes);
    block = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return block == MAP_FAILED ? nullptr : begun(block, bytes, AddressSpace::reservedTrait);
}

void* __wrap_calloc(std::size_t count, std::size_t size) {
    return begun(__real_calloc(count, size), count * size);
}

void* __wrap_realloc(void* block, std::size_t bytes) {
    return resized(block, bytes, [&] { return __real_realloc(block, bytes); });
}

void* __wrap_reallocarray(void* block, std::size_t count, std::size_t size) {
    return resized(block, count * size, [&] { return __real_reallocarray(block, count, size); });
}

void* __wrap_aligned_alloc(std::size_t alignment, std::size_t bytes) {
    return begun(__real_aligned_alloc(alignment, bytes), bytes);
}

void* __wrap_memalign(std::size_t alignment, std::size_t bytes) {
    return begun(__real_memalign(alignment, bytes), bytes);
}

void* __wrap_valloc(std::size_t bytes) {
    return begun(__real_valloc(bytes), bytes);
}

int __wrap_posix_memalign(void** block, std::size_t alignment, std::size_t bytes) {
    const int error = __real_posix_memalign(block, alignment, bytes);
    if (error == 0)
        begun(*block, bytes);
    return error;
}

char* __wrap_strdup(const char* text) {
    return static_cast<char*>(begun(__real_strdup(text), std::strlen(text) + 1));
}

void __wrap_free(void* block) {
    if (const auto old = ended(block); old && (old->traits & AddressSpace::reservedTrait) != 0)
        munmap(block, old->range.size());
    else
        __real_free(block);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
