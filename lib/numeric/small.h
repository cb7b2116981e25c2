// Matrices of a few rows and columns, stored row by row without padding. At these sizes a BLAS
// call costs more than the arithmetic.
#pragma once

#include <stddef.h>

// out (rows x columns) = a (rows x inner) b (inner x columns)
void tec_small_product(double *out, const double *a, const double *b, size_t rows, size_t inner,
                       size_t columns);
// The same, given the transpose of `a` (inner x rows).
void tec_small_cross(double *out, const double *a, const double *b, size_t rows, size_t inner,
                     size_t columns);
// Replaces a symmetric matrix by the upper triangular U whose U^T U it is. Returns the smallest
// pivot, which no eigenvalue's minimum exceeds; or 0, leaving rubbish, if there is no such U.
double tec_small_cholesky(double *matrix, size_t size);
// Modified Gram-Schmidt, from the first row to the last.
void tec_orthonormalise_rows(double *matrix, size_t rows, size_t columns);
void tec_set_identity(double *matrix, size_t size);
