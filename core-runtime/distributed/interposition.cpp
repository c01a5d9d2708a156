#include "core-runtime/distributed/interposition.h"

#include "core-runtime/execution/runtime.h"
#include "core-runtime/process/fault.h"

#include <dlfcn.h>

namespace dvm::mpi {

void* nextDefinitionOf(const char* name) {
    return Runtime::guarded([&](Runtime&) {
        void* const function = dlsym(RTLD_NEXT, name);
        if (function == nullptr)
            throw SetupFault(std::string(name) + " is not found: MPI must be linked as a shared library");
        return function;
    });
}

} // namespace dvm::mpi
