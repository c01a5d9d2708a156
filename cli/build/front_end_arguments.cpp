#include "cli/build/front_end_arguments.h"

#include "build_facts.h"
#include "cli/system/subprocess.h"
#include "translator/translate.h"

#include <map>
#include <sstream>

namespace dvm {
namespace {

/// What a compiler knows before it reads a file.
struct Predefined {
    Words folders;
    std::map<std::string, std::string> macros;
};

Predefined askCompiler(const Words& command) {
    std::istringstream lines(outputOf(concatenate({command, {"-E", "-dM", "-Wp,-v", "-x", "c", "/dev/null"}})));
    constexpr std::string_view define = "#define ";
    Predefined known;
    bool inSearchList = false;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(define)) {
            const std::size_t blank = std::min(line.find(' ', define.size()), line.size());
            known.macros[line.substr(define.size(), blank - define.size())] = line.substr(blank);
        } else if (inSearchList && line.starts_with(' ')) {
            known.folders.push_back(line.substr(1));
        } else {
            inSearchList = line.starts_with("#include <...>");
        }
    }
    return known;
}

/// `__AVX2__` for `-march=native`, `_OPENMP` for `-fopenmp`, and so on.
Words macrosFromFlags(const Predefined& plain, const Predefined& flagged) {
    Words flags;
    for (const auto& [name, value] : flagged.macros)
        if (!plain.macros.contains(name) && std::ranges::find(identityMacros, name) == identityMacros.end())
            append(flags, {"-U", name, "-D", name + "=" + value});
    return flags;
}

Words identityOf(const Predefined& compiler) {
    Words flags;
    for (const std::string name : identityMacros)
        if (compiler.macros.contains(name))
            append(flags, {"-D", usersMacroPrefix + name + "=" + compiler.macros.at(name)});
    return flags;
}

std::string standardOf(const Words& flags, const Predefined& compiler) {
    const auto version = compiler.macros.find("__STDC_VERSION__");
    std::string standard = version != compiler.macros.end() && std::stol(version->second) > 201710 ? "gnu23" : "gnu17";
    for (const std::string& flag : flags) {
        if (flag.starts_with("-std=") || flag.starts_with("--std="))
            standard = flag.substr(flag.find('=') + 1);
        else if (flag == "-ansi")
            standard = "c89";
    }
    return standard;
}

Words languageFlags(const Words& flags, const Predefined& compiler) {
    // A later version makes the C library's headers use types that only GCC has.
    Words words = {"-triple", targetTriple, "-std=" + standardOf(flags, compiler), "-fgnuc-version=4.2.1"};
    if (compiler.macros.contains("__CHAR_UNSIGNED__"))
        words.emplace_back("-fno-signed-char");
    if (contains(flags, "-fshort-wchar"))
        append(words, {"-fwchar-type=short", "-fno-signed-wchar"});
    for (const char* shared : {"-fshort-enums", "-fms-extensions", "-fgnu89-inline", "-ffreestanding"})
        if (contains(flags, shared))
            words.emplace_back(shared);
    return words;
}

/// Clang cannot parse all of the compiler's own headers, so it has its own in their place and looks there last.
Words systemFolders(const Predefined& compiler, const Installation& installation) {
    Words flags = {"-isystem", installation.clangHeaders()};
    for (const std::string& folder : compiler.folders)
        append(flags, {exists(Path(folder) / "stdarg.h") ? "-idirafter" : "-isystem", folder});
    return flags;
}

/// What GCC accepts, in old programs and in its own headers, must not stop the translator.
const Words leniency = {"-Wno-error=implicit-function-declaration",
                        "-Wno-error=implicit-int",
                        "-Wno-error=int-conversion",
                        "-Wno-error=incompatible-function-pointer-types",
                        "-Wno-error=return-mismatch",
                        "-D__malloc__(...)=__malloc__",
                        "-U_FORTIFY_SOURCE"};

} // namespace

Words frontEndArguments(const BuildOptions& options, const Toolchain& tools) {
    // PCC may be a launcher, a compiler and flags, such as `ccache gcc -DNDEBUG`.
    const auto firstFlag = std::ranges::find_if(tools.c, [](const std::string& word) { return word.starts_with('-'); });
    const Words compiler(tools.c.begin(), firstFlag);
    const BuildOptions ofCompiler = parseBuildOptions({firstFlag, tools.c.end()}, Dialect::Cc);
    const Words targetFlags = concatenate({ofCompiler.targetFlags, options.targetFlags});

    const Predefined flagged = askCompiler(concatenate({compiler, targetFlags, optimisationFlags(options, tools.c)}));
    return concatenate({languageFlags(targetFlags, flagged), identityOf(flagged),
                        targetFlags.empty() ? Words() : macrosFromFlags(askCompiler(compiler), flagged),
                        ofCompiler.preprocessorFlags, options.preprocessorFlags,
                        systemFolders(flagged, tools.installation), tools.searchFlags(), leniency});
}

} // namespace dvm
