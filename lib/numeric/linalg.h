// Dense linear algebra on OpenBLAS. Matrices are stored row by row.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Call once, before any run: gives OpenBLAS one thread, since its sums depend on their number,
// and stops GSL from aborting on errors.
void tec_numeric_init(void);

// out (rows x columns) = a (rows x inner) b (inner x columns)
void tec_matrix_product(double *out, const double *a, const double *b, size_t rows, size_t inner,
                        size_t columns);
// The same, given the transpose of `b` (columns x inner).
void tec_product_transposed(double *out, const double *a, const double *b, size_t rows,
                            size_t inner, size_t columns);
// Writes the upper triangle of `out` (rows x rows) = A A^T.
void tec_row_products(double *out, const double *a, size_t rows, size_t columns);
// Adds A^T A to the upper triangle of `gram` (size x size), for `count` rows `stride` apart.
void tec_gram_add(double *gram, size_t size, const double *rows, size_t count, size_t stride);
// The same with `matrix` = keep `matrix` + scale A^T A, where its rows are `stride` apart too.
void tec_gram_update(double *matrix, size_t size, size_t stride, double keep, double scale,
                     const double *rows, size_t count);
// y = matrix x, given the upper triangle of a symmetric matrix whose rows are `stride` apart.
void tec_symmetric_vector(double *y, const double *matrix, size_t size, size_t stride,
                          const double *x);
// Replaces a symmetric matrix, given by its upper triangle, by its eigenvectors in rows. The
// eigenvalues rise. False if memory runs out.
bool tec_symmetric_eigen(double *matrix, size_t size, double *eigenvalues);
// Solves G x = b in place for each of `count` rows b, given the upper triangle of G, which it
// overwrites. False unless G is positive definite.
bool tec_solve_positive(double *gram, size_t size, double *rows, size_t count);
// The two halves of that: the Cholesky factor of G in its place, and the solutions from it.
bool tec_factor_positive(double *gram, size_t size);
void tec_solve_factored(const double *factor, size_t size, double *rows, size_t count);
