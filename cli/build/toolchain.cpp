#include "cli/build/toolchain.h"

#include "cli/system/subprocess.h"

namespace dvm {

Words cCompiler() {
    return wordsOfVariable("PCC", {"cc"});
}

Words cxxCompiler() {
    return wordsOfVariable("PCXX", {"c++"});
}

Words askMpi(const std::string& what) {
    try {
        return splitWords(outputOf({"mpicc", "--showme:" + what}));
    } catch (const std::runtime_error&) {
        // Most programs need no MPI. One that does fails at mpi.h, and 'dvm info' says why.
        return {};
    }
}

Words Toolchain::searchFlags() const {
    Words flags = {"-isystem", installation.runtimeHeaders()};
    for (const std::string& folder : mpiHeaderFolders)
        append(flags, {"-idirafter", folder});
    return flags;
}

} // namespace dvm
