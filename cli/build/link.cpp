#include "cli/build/link.h"

#include "build_facts.h"

namespace dvm {
namespace {

bool namesMpiLibrary(const std::string& word) {
    return word == "-lmpi" || word.starts_with("-lmpi_") ||
           (!word.starts_with('-') && Path(word).filename().string().starts_with("libmpi."));
}

Words asNeeded(const Words& libraries) {
    return concatenate({{"-Wl,--push-state,--as-needed"}, libraries, {"-Wl,--pop-state"}});
}

} // namespace

Words linkCommandLine(const Words& linkerWords, const BuildOptions& options, const Toolchain& tools) {
    const bool fortran = options.language == Language::Fortran;
    const Words start =
        concatenate({fortran ? tools.fortran : tools.c, options.compilerFlags, {"-o", programName(options)}});
    // A partial link is linked again, and gets the runtime then.
    if (contains(linkerWords, "-r"))
        return concatenate({start, linkerWords});

    // The runtime stands in for some of MPI's functions, so it must come before MPI, even where the user names that.
    Words own;
    Words mpi;
    for (const std::string& word : concatenate({linkerWords, wordsOfVariable("USER_LIBS")}))
        (namesMpiLibrary(word) ? mpi : own).push_back(word);
    if (mpi.empty())
        mpi = asNeeded(askMpi(fortran ? "mpif90" : "mpicc", "link"));
    // The hooks are asked for by name, as the static libraries that follow may be the first to call them.
    return concatenate(
        {start,
         own,
         {"-u", "dvmh_unit_start", "-u", "__wrap_malloc", wrapOptions, tools.installation.runtimeLibrary()},
         mpi,
         {"-lstdc++", "-fopenmp", "-lm"}});
}

} // namespace dvm
