// The spectral radius: the largest magnitude among the eigenvalues of a square matrix.
#pragma once

#include <stddef.h>

// Of any matrix, from all its eigenvalues. The time grows as size^3. NaN if that fails.
double tec_spectral_radius(const double *matrix, size_t size);

typedef struct {
  void (*apply)(const void *self, const double *x, double *y);  // y = A x
  const void *self;
  size_t size;
} TecLinearMap;

// Of a random matrix, to six digits or more, from some 15 sqrt(size) products with it. The vectors
// that `apply` sees are padded. NaN if memory runs out.
double tec_random_matrix_radius(TecLinearMap map);
