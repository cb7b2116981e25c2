// Small dense operations for the step loop, where a BLAS call costs more than the arithmetic.
#pragma once

#include <stdbool.h>

#include "tectum/kernel.h"

TEC_INLINE double tec_dot_inline(const double *a, const double *b, size_t count) {
  double lanes[TEC_LANES] = {0};
  size_t i = 0;
  for (; i + TEC_LANES <= count; i += TEC_LANES) {
#pragma omp simd
    for (size_t lane = 0; lane < TEC_LANES; lane++) lanes[lane] += a[i + lane] * b[i + lane];
  }
  double sum = i ? tec_sum_lanes(lanes) : 0;
  for (; i < count; i++) sum += a[i] * b[i];
  return sum;
}

// For a `count` of whole vectors. Two sums run side by side, which halves the chain of additions.
TEC_INLINE double tec_dot_padded(const double *a, const double *b, size_t count) {
  double even[TEC_LANES] = {0};
  double odd[TEC_LANES] = {0};
  for (size_t i = 0; i < count; i += (size_t)2 * TEC_LANES) {
#pragma omp simd
    for (size_t lane = 0; lane < TEC_LANES; lane++) even[lane] += a[i + lane] * b[i + lane];
    if (i + TEC_LANES == count) break;
#pragma omp simd
    for (size_t lane = 0; lane < TEC_LANES; lane++)
      odd[lane] += a[i + TEC_LANES + lane] * b[i + TEC_LANES + lane];
  }
#pragma omp simd
  for (size_t lane = 0; lane < TEC_LANES; lane++) even[lane] += odd[lane];
  return tec_sum_lanes(even);
}

double tec_dot(const double *a, const double *b, size_t count);
double tec_sum(const double *values, size_t count);
// y += scale * x
void tec_add_scaled(double *y, double scale, const double *x, size_t count);
// y = matrix x, where rows lie `stride` apart.
void tec_matrix_vector(double *y, const double *matrix, size_t rows, size_t columns, size_t stride,
                       const double *x);
// matrix += scale * left right^T
void tec_add_outer(double *matrix, size_t rows, size_t columns, size_t stride, double scale,
                   const double *left, const double *right);
bool tec_all_finite(const double *values, size_t count);

// Makes this thread treat numbers below 2e-308 as zero: decaying traces pass through them, and
// they are many times slower. Returns the mode for tec_restore_float_mode.
unsigned tec_flush_denormals(void);
void tec_restore_float_mode(unsigned mode);
