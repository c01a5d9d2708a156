#pragma once

#include "translator/emit/unit_text.h"
#include "translator/link.h"
#include "translator/outline/outline.h"
#include "translator/timing.h"

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace dvm {

struct Finding;

/// The front end's arguments define each macro of the user's compiler under a name with this prefix.
constexpr const char* usersMacroPrefix = "dvmh_users";
/// The preprocessor's operators that ask about the compiler. Each one that the user's compiler supports is listed
/// among its macros, and expands to `answerMacro`.
inline constexpr std::array compilerQueries = {
    "__has_attribute", "__has_builtin", "__has_c_attribute", "__has_cpp_attribute", "__has_declspec_attribute",
    "__has_extension", "__has_feature", "__has_include",     "__has_warning",       "__is_identifier"};
constexpr const char* answerMacro = "dvmh_answer";

/// The C compiler that builds the host code, with its flags.
struct HostCompiler {
    /// `-D`, `-U`, `-I`, `-isystem`, `-idirafter`, `-iquote`, `-include`, `-std=`, `-funsigned-char` and the like, for
    /// Clang's front end (cc1): the whole search path, with the folder of dvmh_host.h, and all macros.
    std::vector<std::string> frontEndArguments;
    /// Gives the value of a call of one of the `compilerQueries`. Throws if the compiler rejects it.
    std::function<std::string(const std::string&)> evaluate;
    bool unsignedBitFields = false;
    bool reversedByteOrder = false; ///< The members of structures have the reverse byte order.
};

struct TranslationRequest {
    std::string source; ///< As the user named it; messages and findings repeat this spelling.
    HostCompiler compiler;
    /// Letters and digits that tell this object file from the program's others.
    std::string unitTag;
    bool strictFp = false;
    bool ownOpenMp = false;             ///< `-fopenmp`: the program's own OpenMP directives count.
    bool openAcc = false;               ///< `-fopenacc`
    bool explainsRegions = false;       ///< `-Minfo=accel`
    bool noCuda = false;                ///< `-noCuda`
    bool ignoreDirectives = false;      ///< `-s`
    bool ignoreRegions = false;         ///< `-noH`
    bool threadsOutsideRegions = false; ///< `-Opl`
    Timing timing;
    bool warnings = true;
    std::vector<Finding>* findings = nullptr; ///< Receives the messages that are findings, if it is set.
    std::optional<Link> dump;                 ///< `-fdump=`
};

struct Translation {
    /// C, for the user's compiler, with `-D_DVMH=1 -include dvmh_host.h` and the source's folder as the first
    /// `-iquote`.
    std::string host;
    /// C++17 for the runtime's headers: the unit's tables, and its kernels for the host. Empty if the file has no
    /// directives.
    std::string companion;
    /// What the object file carries for the link. Absent if the file has neither directives nor functions.
    std::optional<emit::CarriedUnit> carried;
    /// What the object file carries for the placement of fixes. Absent if the file defines nothing, or was not read.
    std::optional<outline::Unit> outline;
    bool usesOpenMp = false; ///< The host source needs `-fopenmp`.
    bool usesCrayPointers = false;
    std::string dump; ///< If the request asks for a dump, this is the only result.
};

/// Prints its errors and warnings as a compiler does. Returns nothing if there was an error.
std::optional<Translation> translateC(const TranslationRequest& request);

} // namespace dvm
