#include "core-runtime/process/read_only_memory.h"

#include "core-runtime/process/loaded_objects.h"

#include <map>
#include <utility>

namespace dvm {
namespace {

/// The end of each segment, by its beginning.
using Segments = std::map<Address, Address>;

int addSegments(dl_phdr_info* object, std::size_t /*size*/, void* segments) {
    for (const ElfW(Phdr) & header : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
        const auto begin = static_cast<Address>(object->dlpi_addr + header.p_vaddr);
        if (header.p_type == PT_GNU_RELRO || (header.p_type == PT_LOAD && (header.p_flags & PF_W) == 0))
            static_cast<Segments*>(segments)->emplace(begin, begin + static_cast<Index>(header.p_memsz));
    }
    return 0;
}

} // namespace

bool isReadOnlyMemory(Address address) {
    static auto* const segments = new Segments; // Never destroyed, as exit handlers may run directives.
    static unsigned long long loadsSeen = 0;
    if (const auto loads = loadCount(); std::exchange(loadsSeen, loads) != loads) {
        segments->clear();
        dl_iterate_phdr(addSegments, segments);
    }
    const auto next = segments->upper_bound(address);
    return next != segments->begin() && address < std::prev(next)->second;
}

} // namespace dvm
