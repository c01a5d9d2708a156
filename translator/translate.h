#pragma once

#include "translator/timing.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace dvm {

struct Finding;

/// The macros by which a source tells compilers and their modes apart. The front end's arguments define those that the
/// user's compiler has, each with the prefix before its name.
inline constexpr std::array identityMacros = {
    "__GNUC__",     "__GNUC_MINOR__",    "__GNUC_PATCHLEVEL__", "__VERSION__",          "__llvm__",
    "__clang__",    "__clang_major__",   "__clang_minor__",     "__clang_patchlevel__", "__clang_version__",
    "__OPTIMIZE__", "__OPTIMIZE_SIZE__", "__NO_INLINE__"};
constexpr const char* usersMacroPrefix = "dvmh_users";

struct TranslationRequest {
    std::string source; ///< As the user named it; messages and findings repeat this spelling.
    /// `-D`, `-U`, `-I`, `-isystem`, `-idirafter`, `-iquote`, `-include`, `-std=`, `-funsigned-char` and the like, for
    /// Clang's front end (cc1): the whole search path, with the folder of dvmh_host.h, and all macros but `_DVMH`.
    std::vector<std::string> frontEndArguments;
    /// Letters and digits that no other object of the program has.
    std::string unitTag;
    bool strictFp = false;
    bool ownOpenMp = false;             ///< `-fopenmp`: the program's own OpenMP directives count.
    bool noCuda = false;                ///< `-noCuda`
    bool ignoreDirectives = false;      ///< `-s`
    bool ignoreRegions = false;         ///< `-noH`
    bool threadsOutsideRegions = false; ///< `-Opl`
    Timing timing;
    bool warnings = true;
    std::vector<Finding>* findings = nullptr; ///< Receives the messages that are findings, if it is set.
};

struct Translation {
    /// C, for the user's compiler, with `-D_DVMH=1 -include dvmh_host.h` and the source's folder as the first
    /// `-iquote`.
    std::string host;
    /// C++17 that includes dvmh_unit.h and dvmh_kernel.h: the unit's tables, and its kernels for the host. Empty if
    /// the file needs none.
    std::string companion;
    bool usesOpenMp = false; ///< The host source needs `-fopenmp`.
    bool usesCrayPointers = false;
};

/// Prints its errors and warnings as a compiler does. Returns nothing if there was an error.
std::optional<Translation> translateC(const TranslationRequest& request);

} // namespace dvm
