/* The library that DVMH programs may call. The compiler includes this header by itself. */
#ifndef DVMH_RUNTIME_API_H
#define DVMH_RUNTIME_API_H

#ifdef __cplusplus
extern "C" {
#endif

/* Wall-clock seconds since the program started. */
double dvmh_wtime(void);

/* These concern the processes that share a program's distributed arrays. Each rank of an MPI program is alone. */
void dvmh_barrier(void);
int dvmh_get_total_num_procs(void);
int dvmh_get_num_proc_axes(void);
int dvmh_get_num_procs(int axis);

/* Each process does these for itself, with its rank in place of `%d`. */
int dvmh_remove_local(const char* name);
int dvmh_rename_local(const char* from, const char* to);
struct _IO_FILE* dvmh_tmpfile_local(void); /* NOLINT: this is FILE, without all of stdio.h. */
char* dvmh_tmpnam_local(char* name);

#ifdef __cplusplus
}
#endif

#endif
