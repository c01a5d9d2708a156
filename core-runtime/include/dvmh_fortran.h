/* What generated Fortran needs beyond dvmh_host.h; dvmh_host.F90 declares both for it. */
#ifndef DVMH_FORTRAN_H
#define DVMH_FORTRAN_H

#include "dvmh_host.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Each thread gathers the words for its next call here, so that host code needs no variable for them. */
void dvmh_put(dvmh_word count, const dvmh_word* words);
/* Adds zeros until there are `total` words. */
void dvmh_pad(dvmh_word total);
/* Both hand over the words and start afresh. The pointer is good until the next such call. */
const dvmh_word* dvmh_take_words(void);
void dvmh_move_words(dvmh_word* words);

/* Like dvmh_data_begin and dvmh_data_end, but each thread keeps a stack of the constructs that it has begun. */
void dvmh_push_data(const struct dvmh_unit* unit, int directive, const dvmh_word* words);
void dvmh_pop_data(void);

void* dvmh_partial(const dvmh_tile* tile, int number);

/* The words are the address and size of each object. Those that overlap, through EQUIVALENCE, become one. */
void dvmh_saved_objects(dvmh_word count, const dvmh_word* words);
void dvmh_local_objects_begin(dvmh_word count, const dvmh_word* words);
void dvmh_local_objects_end(void);
/* A scalar in COMMON or an EQUIVALENCE, which an array may cover. */
void dvmh_shared_scalar(dvmh_word address, dvmh_word bytes);

/* The next step would allocate an array, so the host runs it, in the serial order. */
void dvmh_step_on_host(void);

/* The declared memory of a distributed array is never used, but for statements that work on its sections. An element
 * is reached through an array that begins one element above address zero; this gives its subscript there. */
dvmh_word dvmh_element_number(const struct dvmh_unit* unit, int use, dvmh_word array, const dvmh_word* lowers,
                              const dvmh_word* subscripts);
/* Returns its argument, and so hides that value from the optimiser. */
dvmh_word dvmh_opaque(dvmh_word value);
/* Whether this process runs the code that is restricted to the owners of some data. */
int dvmh_runs_owner_code(void);
/* While this is on, an ALLOCATE takes address space and no memory. */
void dvmh_reserve_only(int on);

#ifdef __cplusplus
}
#endif

#endif
