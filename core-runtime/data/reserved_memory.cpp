#include "core-runtime/data/reserved_memory.h"

#include <new>
#include <sys/mman.h>

namespace dvm {
namespace {

constexpr Index pageBytes = 4096;

} // namespace

ReservedMemory::ReservedMemory(Index bytes, Address like) {
    const Index size = roundUp(bytes, pageBytes) + pageBytes + (2 * marginBytes);
    void* pages = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        throw std::bad_alloc();
    pages_ = {addressOf(pages), addressOf(pages) + size};
    range_.begin = pages_.begin + marginBytes + (like % pageBytes);
    range_.end = range_.begin + bytes;
}

ReservedMemory::~ReservedMemory() {
    if (!pages_.empty())
        munmap(bytesAt(pages_.begin), pages_.size());
}

} // namespace dvm
