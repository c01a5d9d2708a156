// The executable and the shared libraries of this process, and how the runtime gets between them.
//
// Defining `free` or `MPI_Send` in the runtime would not do: the dynamic linker takes the first definition, and a
// library that is loaded with `dlopen` comes last. So the runtime edits the dynamic linker's tables instead.
#pragma once

#include <functional>
#include <link.h>
#include <span>
#include <string>
#include <string_view>

namespace dvm {

/// Calls of the function `name` are to go to `replacement`.
struct FunctionHook {
    std::string name;
    void* replacement;
    void** original = nullptr; ///< Receives the function's own address, before the first call is redirected.
};

/// Valid only during the visit of `forEachLoadedObject`.
class LoadedObject {
public:
    explicit LoadedObject(const dl_phdr_info& info);

    /// Empty for the executable.
    [[nodiscard]] std::string_view path() const { return info_.dlpi_name; }
    [[nodiscard]] std::string_view fileName() const { return path().substr(path().rfind('/') + 1); }
    [[nodiscard]] bool defines(std::string_view name) const;
    /// Weak references do not count.
    [[nodiscard]] bool imports(std::string_view name) const;
    void forEachFunction(const std::function<void(std::string_view name, void* address)>& visit) const;

    /// Redirects the calls that this object makes, and no others.
    void hookImports(std::span<const FunctionHook> hooks) const;

private:
    using Symbol = ElfW(Sym);
    using Word = ElfW(Addr);
    struct Patch {
        Word* place;
        Word value;
    };

    friend void hookDefinitions(std::span<const FunctionHook> hooks, std::string_view library);

    [[nodiscard]] Word dynamicEntry(long tag) const;
    template <class T>
    [[nodiscard]] T* dynamicTable(long tag) const;
    [[nodiscard]] std::size_t countSymbols() const;
    [[nodiscard]] std::string_view nameOf(const Symbol& symbol) const { return names_ + symbol.st_name; }
    /// Visits the places where the dynamic linker stores the address of a symbol.
    void forEachImport(const std::function<void(std::string_view name, Word* place)>& visit) const;
    [[nodiscard]] int protectionOf(Word page, Word pageSize) const;
    void apply(std::span<const Patch> patches) const;

    const dl_phdr_info& info_;
    const ElfW(Dyn) * dynamic_ = nullptr;
    const char* names_ = nullptr;
    std::span<Symbol> symbols_;
};

/// In the order of loading. The visitor must not load or unload anything.
void forEachLoadedObject(const std::function<void(const LoadedObject&)>& visit);

/// Grows whenever a library is loaded.
unsigned long long loadCount();

/// Redirects the calls that all objects make, also objects that are loaded later. It takes the first definition of each
/// function, or the one in the library with this path. Functions that nothing defines are passed over.
void hookDefinitions(std::span<const FunctionHook> hooks, std::string_view library = {});

} // namespace dvm
