/* What generated host code calls. It is included ahead of the user's text, so it includes no system header.
 *
 * Everything that is known at compile time stands in the unit (dvmh_unit.h); calls pass only run-time values, as words:
 *   a variable: its address, then the lower bound and extent of each dimension, in the order of the source;
 *               if it is strided, then the distance in bytes from element to element in each;
 *   a section:  the first and last index of each dimension;
 *   a loop:     the first value, limit and step of each index, outermost first; then its HeaderClauses, up to `End`;
 *               then, if it is mapped, the clauses of dvmh_distribution.h.
 */
#ifndef DVMH_HOST_H
#define DVMH_HOST_H

#include "dvmh_runtime_api.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef long dvmh_word;
struct dvmh_unit;

/* An extent that the declaration does not give, or a bound that a section leaves out. */
#define DVMH_UNKNOWN (-__LONG_MAX__ - 1)
#define DVMH_MAX_DEPTH 15
#define DVMH_RUNNING_BEST 2

/* Writes the words of one of the unit's globals. */
typedef void dvmh_global_binder(int global, dvmh_word* words);

void dvmh_unit_start(const struct dvmh_unit* unit, dvmh_global_binder* binder);
#define DVMH_KEPT_CURRENT 1
#define DVMH_READ_ONLY 2
void dvmh_static_object(dvmh_word address, dvmh_word bytes, int traits);
/* Returns `address`, for the variable whose cleanup ends the object. */
dvmh_word dvmh_automatic_begin(dvmh_word address, dvmh_word bytes);
void dvmh_automatic_end(const dvmh_word* address);

/* `words` holds the directive's variables, then its sections. */
void dvmh_data_directive(const struct dvmh_unit* unit, int directive, const dvmh_word* words);
void dvmh_region_begin(const struct dvmh_unit* unit, int region, const dvmh_word* words);
void dvmh_region_end(void);
/* The queue of work that is asynchronous but names none. */
#define DVMH_DEFAULT_QUEUE (-1)
/* Begins a construct that maps data. Returns what its end takes, which is also a cleanup function. */
dvmh_word dvmh_data_begin(const struct dvmh_unit* unit, int directive, const dvmh_word* words);
void dvmh_data_end(const dvmh_word* begun);
/* Writes, for each section of the directive, the address that its variable's first element has on the device. */
void dvmh_device_addresses(const struct dvmh_unit* unit, int directive, const dvmh_word* words, dvmh_word* addresses);
/* Around a host section: host code inside a region. */
void dvmh_region_pause(int section);
void dvmh_region_resume(void);
/* Describes the region's variables anew, as host code may have given them other memory: before the end of a host
 * section, and after a step that the host may have run. */
void dvmh_region_rebind(const dvmh_word* words);
/* Around a timed stretch of host code, which is one of the unit's directives. */
void dvmh_interval_begin(const struct dvmh_unit* unit, int interval, dvmh_word label);
void dvmh_interval_end(const struct dvmh_unit* unit, int interval);

/* A step is a parallel loop or a run of sequential statements. The host evaluates a loop's header between `prepare`
 * and `begin`; `begin` returns the number of threads that the CPU runs the step with, which may be none. */
void dvmh_step_prepare(int step);
int dvmh_step_begin(const dvmh_word* words);
/* A mapped loop runs in pieces, as data arrives. This ends a piece, and returns the threads for the next. */
int dvmh_step_next(void);
void dvmh_step_end(void);
/* Comes before the host evaluates a condition or bound of the region's own branches and serial loops. That is a step
 * too, which the region's next call ends. */
void dvmh_step_control(int step);
/* The integer limit that gives a loop the same iterations as this real limit. */
dvmh_word dvmh_real_limit(long double limit, int upwards);

/* GCC's -fsso-struct must not reach what the runtime fills in. */
#if defined __cplusplus || defined __clang__
#define DVMH_NATIVE_ORDER
#elif __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define DVMH_NATIVE_ORDER __attribute__((__scalar_storage_order__("little-endian")))
#else
#define DVMH_NATIVE_ORDER __attribute__((__scalar_storage_order__("big-endian")))
#endif

/* A box of iterations for one thread. Each index goes from `first` towards `end`, which it does not reach. */
typedef struct DVMH_NATIVE_ORDER dvmh_tile {
    void* worker; /* null before the first call */
    dvmh_word first[DVMH_MAX_DEPTH];
    dvmh_word end[DVMH_MAX_DEPTH];
    dvmh_word step[DVMH_MAX_DEPTH]; /* positive in either direction */
    int vectorize;                  /* zero where the iterations must run one by one, in order */
    /* Where the tile accumulates: one place for each reduction. For maxloc or minloc it holds the value that each
     * iteration starts from, and four more follow: the location that it starts from, the best value so far, its
     * location, and an int. That is 0 while there is no best, 1 once there is, and DVMH_RUNNING_BEST if each iteration
     * is to replace it. */
    void* const* partials;
} dvmh_tile;

int dvmh_next_tile(dvmh_tile* tile);
/* Around a tile, for each of the step's last values. `address` is that of the thread's copy of the private variable. */
void dvmh_private_begin(int number, dvmh_word address);
void dvmh_private_end(const dvmh_tile* tile, int number, dvmh_word address);
/* Ends the program if its own OpenMP team has reached the region that has just begun. */
void dvmh_refuse_team(void);

/* What this process holds of a distributed variable of the region: the address that the element with all subscripts
 * zero would have, that of the first element, and then the first and last index of each dimension. */
void dvmh_local_part(int variable, dvmh_word* words);

/* A distributed array outside parallel loops. `use` is one of the unit's element uses; `lowers` is null in C. */
dvmh_word dvmh_element(const struct dvmh_unit* unit, int use, dvmh_word array, const dvmh_word* lowers,
                       const dvmh_word* subscripts);
int dvmh_owns(const struct dvmh_unit* unit, int use, dvmh_word array, const dvmh_word* lowers,
              const dvmh_word* subscripts);
/* Around an assignment to an element that may read other elements. Returns whether this process is to run it. The
 * owners do; under comparison all processes do, so that a shadow's value can be compared with its owner's. */
int dvmh_join(int owns);
void dvmh_leave(void);
/* Around an assignment to an element that has side effects, which all processes run: each gets the elements that it
 * reads from their owners. */
void dvmh_assign_on_all(int begins);
__SIZE_TYPE__ dvmh_fread(const struct dvmh_unit* unit, int use, const void* array, __SIZE_TYPE__ size,
                         __SIZE_TYPE__ count, void* stream);
__SIZE_TYPE__ dvmh_fwrite(const struct dvmh_unit* unit, int use, const void* array, __SIZE_TYPE__ size,
                          __SIZE_TYPE__ count, void* stream);
/* The cleanup function of an automatic distributed array. */
void dvmh_array_end(const dvmh_word* array);

#ifdef __cplusplus
}
#endif

#endif
