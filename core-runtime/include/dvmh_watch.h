/* What the stubs of library functions call, to tell the runtime what host code reads and writes through them.
 * `caller` is the return address into that code. An array or a mask is one of gfortran's descriptors. */
#ifndef DVMH_WATCH_H
#define DVMH_WATCH_H

#ifdef __cplusplus
extern "C" {
#endif

void dvmh_host_reads(const void* address, long bytes, const void* caller);
void dvmh_host_writes(const void* address, long bytes);
/* `mask` may be null. */
void dvmh_host_reads_array(const void* array, const void* mask, const void* caller);
void dvmh_host_writes_array(const void* array);

/* A section has been copied, to be passed as a contiguous argument; and that copy is about to be copied back. */
void dvmh_section_packed(const void* section, const void* copy);
void dvmh_section_unpacked(const void* copy);

/* Round realloc. The second takes what the first has returned. */
void* dvmh_block_moving(void* block, long bytes, const void* caller);
void dvmh_block_moved(void* moving, const void* block, long bytes);

#ifdef __cplusplus
}
#endif

#endif
