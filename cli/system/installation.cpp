#include "cli/system/installation.h"

#include <fmt/format.h>

namespace dvm {

Installation::Installation() : root_(std::filesystem::canonical("/proc/self/exe").parent_path().parent_path()) {
    for (const Path& part : {runtimeLibrary(), sharedRuntime(), nonsharedRuntime(), runtimeExports(), runtimeHeaders(),
                             clangHeaders(), flangModules()})
        if (!exists(part))
            throw std::runtime_error(fmt::format(
                "the installation lacks '{}'; move bin/ and lib/ together, or make a link to dvm", part.string()));
}

} // namespace dvm
