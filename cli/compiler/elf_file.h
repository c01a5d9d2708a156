#pragma once

#include "cli/system/files.h"
#include "cli/system/words.h"

#include <elf.h>
#include <fstream>

namespace dvm {

/// Reads parts of an object file, an executable or a shared library. Any other file appears to have no sections.
class ElfFile {
public:
    /// Throws if the file is 64-bit ELF but damaged, as all the other functions do.
    explicit ElfFile(Path file);

    [[nodiscard]] bool isObjectFile() const { return header_.e_type == ET_REL; }
    /// The contents of all sections of that name, one after the other.
    std::string section(std::string_view name);
    /// The symbols that it defines for the dynamic linker.
    Words exportedSymbols() { return dynamicSymbols(true); }
    /// Those that it expects from shared libraries.
    Words importedSymbols() { return dynamicSymbols(false); }

private:
    template <class T>
    std::vector<T> read(std::uint64_t offset, std::uint64_t count);
    Words dynamicSymbols(bool defined);
    std::string contentsOf(std::size_t section);

    Path file_;
    std::ifstream stream_;
    Elf64_Ehdr header_{};
    std::vector<Elf64_Shdr> sections_;
    std::string sectionNames_;
};

} // namespace dvm
