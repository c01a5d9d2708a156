// Makes the input and output of a program with distributed arrays collective, by standing in for functions of the C
// and Fortran libraries. Only the companions of such programs define them: in the runtime's library, these names would
// be linked into every program.
#pragma once

// clang-format off
#define DVMH_SHARED_FUNCTIONS(X)                                                                                       \
    X(open) X(close) X(read) X(write) X(writev) X(lseek) X(ftruncate) X(fstat) X(stat) X(access) X(unlink)             \
    X(fopen) X(fopen64) X(freopen) X(freopen64) X(remove) X(rename)                                                    \
    X(_gfortran_transfer_array) X(_gfortran_transfer_array_write)
// clang-format on

namespace dvmh {

#define DVMH_ENUMERATOR(name) Of##name,
enum class SharedFunction : char { DVMH_SHARED_FUNCTIONS(DVMH_ENUMERATOR) };

} // namespace dvmh

extern "C" {
void* dvmh_make_cluster(void* services);
/// All arguments and results of these functions are passed as words are.
long dvmh_shared_call(dvmh::SharedFunction function, const void* caller, long a, long b, long c, long d);
}

#define DVMH_STAND_IN(name)                                                                                            \
    extern "C" __attribute__((weak)) long dvmh_##name##_stand_in(long a, long b, long c, long d) asm(#name);           \
    long dvmh_##name##_stand_in(long a, long b, long c, long d) {                                                      \
        return dvmh_shared_call(dvmh::SharedFunction::Of##name, __builtin_return_address(0), a, b, c, d);              \
    }
