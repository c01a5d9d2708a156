// Ten ordinary loop shapes. driver.c times them, as loops.c, loops.f90 or by_hand.cu defines them.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

enum { ROW_LENGTH = 27, BINS = 1024, LEVELS = 96, BLOCKS = 64 };

// Computes `out` from the other arrays, for as long as again() asks. driver.c gives the arrays' sizes.
typedef void Shape(int n, double* a, double* b, int* index, double* out);
Shape triad, matrix_vector, sparse, matrix_product, transposition, histogram, all_pairs, columns, rows, blocks;

// Takes the time of one repetition, and says whether another is wanted.
int again(void);

#ifdef __cplusplus
}
#endif
