#include "core-runtime/data/global_symbols.h"

#include <backtrace.h>

#include <cstring>
#include <dlfcn.h>

namespace dvm {
namespace {

void ignoreError(void* /*data*/, const char* /*message*/, int /*number*/) {}

} // namespace

std::optional<ByteRange> findGlobalObject(Address address) {
    // Reading the symbols takes time, which an address on the stack should not cost.
    if (Dl_info file{}; dladdr(bytesAt(address), &file) == 0)
        return std::nullopt;
    static backtrace_state* const symbols = backtrace_create_state(nullptr, 1, ignoreError, nullptr);
    std::optional<ByteRange> found;
    const auto note = [](void* data, uintptr_t /*address*/, const char* name, uintptr_t begin, uintptr_t bytes) {
        // The compiler numbers a procedure's own: `work.3`.
        if (name != nullptr && std::strchr(name, '.') == nullptr)
            *static_cast<std::optional<ByteRange>*>(data) = {static_cast<Address>(begin),
                                                             static_cast<Address>(begin + bytes)};
    };
    backtrace_syminfo(symbols, address, note, ignoreError, &found);
    return found;
}

} // namespace dvm
