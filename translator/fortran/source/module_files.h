// Flang cannot read gfortran's module files, so each module also gets a file that Flang can read, next to gfortran's.
#pragma once

#include "translator/fortran/source/syntax.h"

namespace dvm::fortran {

constexpr const char* moduleSuffix = ".dvmmod";

/// Replaces the file atomically, so that a parallel build never reads half of it.
void writeModuleFile(const ModuleInterface& module, const std::string& folder);

/// Writes substitutes for the modules `mpi` and `mpi_f08`, with the constants of the first mpif.h in the folders
/// `searched`.
void writeMpiModules(const std::vector<std::string>& searched, const std::string& folder);

/// Writes the module `openacc`, with the declarations of openacc_lib.h.
void writeOpenAccModule(const std::string& header, const std::string& folder);

/// The rest of each comment that begins with `mark` in the module's file, which is the first in the folders `searched`.
std::vector<std::string> readModuleComments(const std::string& module, std::string_view mark,
                                            const std::vector<std::string>& searched);

/// Whether the file is the part of mpif.h that declares MPI_SIZEOF. It takes longer to parse than most programs, and
/// only host code can need it.
bool isMpiSizeofHeader(std::string_view file);

} // namespace dvm::fortran
