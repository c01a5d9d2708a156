// This file is linked just if the program starts MPI itself. A Fortran program names none of MPI's C functions, so the
// linker would leave their hooks out but for this.
#include "core-runtime/distributed/interposition.h"

namespace {

/// One from each file of hooks.
__attribute__((used)) const std::tuple hooks{&PMPI_Send, &PMPI_Wait};

template <class... Arguments>
int passOn(const char* name, Arguments... arguments) {
    const auto timed = dvm::Timed::inSerialCode(dvm::Activity::Setup);
    return reinterpret_cast<int (*)(Arguments...)>(dvm::mpi::nextDefinitionOf(name))(arguments...);
}

} // namespace

extern "C" {
extern const bool dvmh_program_starts_mpi = true; // NOLINT(readability-identifier-naming)
}

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier): Fortran compilers choose these names
#define DVMH_PASS_ON(suffix)                                                                                           \
    extern "C" __attribute__((weak)) void mpi_init##suffix(int* error) {                                               \
        passOn("mpi_init" #suffix, error);                                                                             \
    }                                                                                                                  \
    extern "C" __attribute__((weak)) void mpi_init_thread##suffix(int* wanted, int* provided, int* error) {            \
        passOn("mpi_init_thread" #suffix, wanted, provided, error);                                                    \
    }

extern "C" __attribute__((weak)) int MPI_Init(int* argc, char*** argv) {
    return passOn("MPI_Init", argc, argv);
}

extern "C" __attribute__((weak)) int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
    return passOn("MPI_Init_thread", argc, argv, required, provided);
}

DVMH_PASS_ON(_)
DVMH_PASS_ON(__)
DVMH_PASS_ON(_f08_)
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
