#include "translator/fortran/source/module_files.h"

#include "translator/fortran/source/listing.h"

#include <fmt/format.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>
#include <fstream>

namespace dvm::fortran {
namespace {

/// Flang's reader requires this hash, FNV-1a, in the first line.
std::uint64_t checksum(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const unsigned char byte : text)
        hash = (hash ^ byte) * 0x100000001b3;
    return hash;
}

/// Declares the handle types of `mpi_f08`, so that variables and components of them have a layout. No kernel can use
/// their constants.
std::string handleTypes() {
    std::string text = "type, bind(c) :: mpi_status\n"
                       "integer(4) :: mpi_source, mpi_tag, mpi_error, hidden(mpi_status_size - 3)\nend type\n";
    for (const char* handle :
         {"comm", "datatype", "errhandler", "file", "group", "info", "message", "op", "request", "win"})
        text += fmt::format("type, bind(c) :: mpi_{}\ninteger(4) :: mpi_val\nend type\n", handle);
    return text;
}

/// The statements of an include file that suits both source forms.
std::string codeIn(const std::string& header, const std::vector<std::string>& searched) {
    const Listing listing(header, header, {}, searched, false);
    std::string code;
    for (const Listing::Line& line : listing.lines())
        if (listing.form().holdsCode(line.text) && !isMpiSizeofHeader(line.file))
            code += line.text + "\n";
    return code;
}

} // namespace

void writeModuleFile(const ModuleInterface& module, const std::string& folder) {
    const std::string path = std::filesystem::path(folder) / (module.name + moduleSuffix);
    llvm::Error failure = llvm::writeToOutput(path, [&](llvm::raw_ostream& file) {
        file << fmt::format("\xEF\xBB\xBF!mod$ v1 sum:{:016x}\n", checksum(module.text)) << module.text;
        return llvm::Error::success();
    });
    if (failure)
        throw std::runtime_error("cannot write " + toString(std::move(failure)));
}

void writeMpiModules(const std::vector<std::string>& searched, const std::string& folder) {
    const auto header = [](const std::string& place) { return std::filesystem::path(place) / "mpif.h"; };
    const auto found = std::ranges::find_if(searched, [&](const std::string& place) { return exists(header(place)); });
    if (found == searched.end())
        return;
    const std::string constants = codeIn(header(*found), searched);
    writeModuleFile({"mpi", "module mpi\n" + constants + "end\n"}, folder);
    writeModuleFile({"mpi_f08", "module mpi_f08\n" + constants + handleTypes() + "end\n"}, folder);
    for (const std::string extensions : {"mpi_ext", "mpi_f08_ext"})
        writeModuleFile({extensions, "module " + extensions + "\nend\n"}, folder);
}

void writeOpenAccModule(const std::string& header, const std::string& folder) {
    const std::string start = "module openacc\nuse, intrinsic :: iso_c_binding, only: c_devptr => c_ptr\n";
    writeModuleFile({"openacc", start + codeIn(header, {}) + "end\n"}, folder);
}

std::vector<std::string> readModuleComments(const std::string& module, std::string_view mark,
                                            const std::vector<std::string>& searched) {
    std::vector<std::string> comments;
    for (const std::string& folder : searched) {
        std::ifstream file(std::filesystem::path(folder) / (module + moduleSuffix));
        for (std::string line; std::getline(file, line);)
            if (line.starts_with(mark))
                comments.push_back(line.substr(mark.size()));
        if (file.is_open())
            break;
    }
    return comments;
}

bool isMpiSizeofHeader(std::string_view file) {
    return file.ends_with("mpif-sizeof.h");
}

} // namespace dvm::fortran
