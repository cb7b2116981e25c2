// Dense linear algebra on OpenBLAS. Matrices are stored row by row.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Call once, before any run: gives OpenBLAS one thread, since its sums depend on their number,
// and stops GSL from aborting on errors.
void tec_numeric_init(void);
// The name of the CPU type that OpenBLAS chose kernels for.
const char *tec_blas_core(void);

// out (rows x columns) = a (rows x inner) b (inner x columns)
void tec_matrix_product(double *out, const double *a, const double *b, size_t rows, size_t inner,
                        size_t columns);
// Adds A^T A to the upper triangle of `gram` (size x size), for `count` rows `stride` apart.
void tec_gram_add(double *gram, size_t size, const double *rows, size_t count, size_t stride);
// out (outputs x size) += Y^T A, for `count` rows of Y (`outputs` long) and of A.
void tec_cross_add(double *out, size_t outputs, size_t size, const double *targets,
                   const double *rows, size_t count, size_t stride);
// Solves G x = b in place for each of `count` rows b, given the upper triangle of G, which it
// overwrites. False unless G is positive definite.
bool tec_solve_positive(double *gram, size_t size, double *rows, size_t count);
