// Makes a serial program an MPI program, which `dvm run N` starts N times.
#include <mpi.h>

__attribute__((used)) static int (*const start_mpi)(int*, char***) = MPI_Init;
