// A Fortran program names none of MPI's C functions, so the linker would leave their hooks out. It does name one of
// these, which brings them in.
#include "core-runtime/distributed/interposition.h"

namespace {

/// One from each file of hooks.
__attribute__((used)) const std::tuple hooks{&PMPI_Send, &PMPI_Wait};

template <class... Arguments>
void passOn(const char* name, Arguments... arguments) {
    reinterpret_cast<void (*)(Arguments...)>(dvm::mpi::nextDefinitionOf(name))(arguments...);
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): Fortran compilers choose these names
#define DVMH_PASS_ON(suffix)                                                                                           \
    extern "C" __attribute__((weak)) void mpi_init##suffix(int* error) {                                               \
        passOn("mpi_init" #suffix, error);                                                                             \
    }                                                                                                                  \
    extern "C" __attribute__((weak)) void mpi_init_thread##suffix(int* wanted, int* provided, int* error) {            \
        passOn("mpi_init_thread" #suffix, wanted, provided, error);                                                    \
    }

DVMH_PASS_ON(_)
DVMH_PASS_ON(__)
DVMH_PASS_ON(_f08_)
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
