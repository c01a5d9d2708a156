// Only a program with distributed arrays links this file.
#include "core-runtime/nonshared/nonshared.h"

extern "C" {

void PMPI_Comm_dup(); // NOLINT(readability-identifier-naming)

__attribute__((visibility("hidden"))) void* dvmh_make_cluster(void* services) {
    return dvmh_start_cluster(services, PMPI_Comm_dup);
}
}
