/* What the runtime is told of library functions that copy a program's arrays. */
#ifndef DVMH_WATCH_H
#define DVMH_WATCH_H

#ifdef __cplusplus
extern "C" {
#endif

/* A section, which is one of gfortran's descriptors, may have been copied, to be passed as a contiguous argument. */
void dvmh_section_packed(const void* section, const void* copy);

/* Around realloc. The second call takes the result of the first. `caller` is a return address in the program. */
void* dvmh_block_moving(void* block, long bytes, const void* caller);
void dvmh_block_moved(void* moving, const void* block, long bytes);
/* Before the function frees or moves a block of the program. */
void dvmh_block_ending(const void* block, const char* function, const void* caller);

#ifdef __cplusplus
}
#endif

#endif
