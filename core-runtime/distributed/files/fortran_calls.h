// How the calls that gfortran's library makes of the C library reach the runtime: `open` as `dvmh_libgfortran_open`,
// and so on. In a static library `dvm` renames them when it links; in a shared one the runtime hooks them.
#pragma once

// Libraries that were built for glibc before 2.33 call `__xstat` and `__fxstat`.
// clang-format off
#define DVMH_LIBGFORTRAN_CALLS(X)                                                                                      \
    X(open) X(close) X(read) X(write) X(writev) X(lseek) X(ftruncate) X(fstat) X(stat) X(__fxstat) X(__xstat)          \
    X(access) X(unlink) X(remove) X(rename)
// clang-format on

namespace dvm {

void hookSharedLibgfortran();

} // namespace dvm
