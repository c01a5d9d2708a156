// libdvmh_nonshared.a holds what each executable or library needs a copy of, because it refers to other libraries of
// that link. These are the functions of the runtime that it calls.
#pragma once

#include <cstddef>

// NOLINTBEGIN(readability-identifier-naming)
extern "C" {

/// `mpiFunction` is any function of MPI. Naming it keeps MPI in a link with `--as-needed`.
void* dvmh_start_cluster(void* services, void (*mpiFunction)());

using dvmh_array_transfer = void(void* statement, void* array, int kind, std::size_t length);

/// Before a READ or WRITE begins.
void dvmh_fortran_statement(void* statement);
/// Transfers an item of the statement if it is a distributed array, and returns whether it is.
bool dvmh_fortran_item(dvmh_array_transfer* transfer, bool reads, const void* caller, void* statement, void* array,
                       int kind, std::size_t length);
}
// NOLINTEND(readability-identifier-naming)
