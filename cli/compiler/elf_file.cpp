#include "cli/compiler/elf_file.h"

#include <fmt/format.h>

#include <cstring>

namespace dvm {
namespace {

std::string_view stringAt(const std::string& table, std::size_t offset) {
    return offset < table.size() ? table.c_str() + offset : "";
}

} // namespace

template <class T>
std::vector<T> ElfFile::read(std::uint64_t offset, std::uint64_t count) {
    const std::uint64_t size = file_size(file_);
    const bool fits = offset <= size && count <= (size - offset) / sizeof(T);
    std::vector<T> items(fits ? count : 0);
    stream_.seekg(static_cast<std::streamoff>(offset));
    if (!fits || !stream_.read(reinterpret_cast<char*>(items.data()), static_cast<std::streamsize>(count * sizeof(T))))
        throw std::runtime_error(fmt::format("'{}' is damaged: it ends too early", file_.string()));
    return items;
}

ElfFile::ElfFile(Path file) : file_(std::move(file)) {
    if (!is_regular_file(file_))
        return;
    stream_.open(file_, std::ios::binary);
    Elf64_Ehdr header{};
    if (!stream_.read(reinterpret_cast<char*>(&header), sizeof header) ||
        std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 || header.e_ident[EI_CLASS] != ELFCLASS64 ||
        header.e_shoff == 0)
        return;
    header_ = header;
    // The first section's header holds the numbers that are too large for the file's.
    const Elf64_Shdr first = read<Elf64_Shdr>(header.e_shoff, 1).front();
    sections_ = read<Elf64_Shdr>(header.e_shoff, header.e_shnum != 0 ? header.e_shnum : first.sh_size);
    sectionNames_ = contentsOf(header.e_shstrndx != SHN_XINDEX ? header.e_shstrndx : first.sh_link);
}

std::string ElfFile::contentsOf(std::size_t section) {
    if (section >= sections_.size())
        throw std::runtime_error(fmt::format("'{}' is damaged: it has no section {}", file_.string(), section));
    const std::vector<char> bytes = read<char>(sections_[section].sh_offset, sections_[section].sh_size);
    return {bytes.data(), bytes.size()};
}

std::string ElfFile::section(std::string_view name) {
    std::string contents;
    for (std::size_t number = 0; number < sections_.size(); ++number)
        if (stringAt(sectionNames_, sections_[number].sh_name) == name)
            contents += contentsOf(number);
    return contents;
}

Words ElfFile::dynamicSymbols(bool defined) {
    const auto table = std::ranges::find(sections_, Elf64_Word{SHT_DYNSYM}, &Elf64_Shdr::sh_type);
    if (table == sections_.end())
        return {};
    const std::string names = contentsOf(table->sh_link);
    Words symbols;
    for (const Elf64_Sym& symbol : read<Elf64_Sym>(table->sh_offset, table->sh_size / sizeof(Elf64_Sym)))
        if ((symbol.st_shndx != SHN_UNDEF) == defined)
            symbols.emplace_back(stringAt(names, symbol.st_name));
    return symbols;
}

} // namespace dvm
