#pragma once

#include "cli/compiler/inputs.h"
#include "translator/link.h"
#include "translator/timing.h"

#include <optional>

namespace dvm {

/// Where a build stops. Of several that are asked for, the earliest counts.
enum class Goal : char { Preprocessed, SyntaxCheck, Assembly, Objects, Program };

/// What `-MD` and the related options ask for.
struct DependencyOptions {
    std::string mode; ///< `-MD`, `-MMD`, or empty.
    std::string file;
    Words flags; ///< `-MT`, `-MQ`, `-MP` and `-MG`, with their values.
};

/// The command line of `dvm c`, `dvm f`, `dvmcc` or `dvmfort`.
struct BuildOptions {
    Convention convention = Convention::Classic;
    Language language = Language::C; ///< Whose compiler links, and answers questions.
    Goal goal = Goal::Program;
    std::string output;   ///< Empty if there is no `-o`.
    std::string jsonFile; ///< For the compiler's findings; empty if there is no `--json`.
    std::vector<Input> inputs;
    DependencyOptions dependencies;

    Words compilerFlags; ///< For every call of the user's compiler.

    bool openAcc = false;
    bool explainsRegions = false; ///< `-Minfo=accel`
    bool strictFp = false;
    bool watchHostCode = false; ///< `-d`
    bool noCuda = false;
    bool ignoreDirectives = false;
    bool ignoreRegions = false;
    bool threadsOutsideRegions = false;
    Timing timing;
    bool warnings = true;
    bool verbose = false;
    std::optional<Link> dump; ///< `-fdump=`: nothing is compiled.
};

/// Throws at an option that is incomplete or not implemented. Options that it does not know are for the user's
/// compiler.
BuildOptions parseBuildOptions(const Words& arguments, Convention convention, Language language = Language::C);

/// The `-O` flag that holds for the user's code under this compiler command, if any does.
Words optimisationFlags(const BuildOptions& options, const Words& compiler);

/// The file that linking makes.
std::string programName(const BuildOptions& options);

/// The file that `-c` or `-S` makes of an input.
std::string compiledName(const BuildOptions& options, const Input& input);

} // namespace dvm
