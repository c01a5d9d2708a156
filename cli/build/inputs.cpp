#include "cli/build/inputs.h"

#include "cli/system/files.h"

#include <fmt/format.h>

#include <cerrno>
#include <map>
#include <unistd.h>

namespace dvm {
namespace {

const std::map<std::string, Words> suffixesOfLanguage = {
    {"c", {".c", ".cdv"}},
    {"c-header", {".h"}},
    {"cpp-output", {".i"}},
    {"assembler", {".s"}},
    {"assembler-with-cpp", {".S", ".sx"}},
    {"c++", {".cpp", ".cc", ".cxx", ".c++", ".C", ".hpp", ".ii"}},
    {"f95", {".f", ".for", ".ftn", ".fdv", ".f90", ".f95", ".f03", ".f08", ".F", ".FOR", ".F90", ".F95", ".F03"}},
};

std::string languageBySuffix(const std::string& name) {
    for (const auto& [language, suffixes] : suffixesOfLanguage)
        if (contains(suffixes, Path(name).extension().string()))
            return language;
    return {};
}

void refuseForeign(const std::string& name, const std::string& language) {
    if (language.starts_with("c++"))
        throw std::runtime_error(fmt::format("'{}': C++ input is not implemented yet", name));
    if (language.starts_with("f77") || language.starts_with("f95"))
        throw std::runtime_error(fmt::format("'{}': Fortran-DVMH is not implemented yet", name));
}

} // namespace

Input classifyFile(const std::string& name, const std::string& language, Dialect dialect) {
    const std::string known = language == "none" ? languageBySuffix(name) : language;
    refuseForeign(name, known);
    const bool classic = dialect == Dialect::Classic;
    if (known == "c" || (classic && known == "c-header") || (known.empty() && name == "-"))
        return {Input::Kind::Source, name, "c"};
    if (!known.empty())
        return {Input::Kind::Untranslated, name, known};
    if (classic && access((name + ".cdv").c_str(), F_OK) == 0)
        return {Input::Kind::Source, name + ".cdv", "c"};
    return {Input::Kind::LinkerFile, name};
}

bool hasSourceSuffix(const std::string& name) {
    return contains({"c", "c-header", "c++", "f95"}, languageBySuffix(name));
}

void checkInput(const Input& input) {
    if (input.kind == Input::Kind::LinkerOption || input.word == "-")
        return;
    if (access(input.word.c_str(), R_OK) != 0)
        throw std::system_error(errno, std::generic_category(), fmt::format("cannot read '{}'", input.word));
    if (std::filesystem::is_directory(input.word))
        throw std::runtime_error(fmt::format("'{}' is a folder", input.word));
    if (input.language == "cpp-output" && readFile(input.word).find("#pragma dvm") != std::string::npos)
        throw std::runtime_error(
            fmt::format("'{}': directives in preprocessed text cannot be translated; compile the source", input.word));
}

} // namespace dvm
