#include "numeric/vector.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

TEC_KERNEL double tec_dot(const double *a, const double *b, size_t count) {
  return tec_dot_inline(a, b, count);
}

TEC_KERNEL double tec_sum(const double *values, size_t count) {
  double lanes[TEC_LANES] = {0};
  size_t i = 0;
  for (; i + TEC_LANES <= count; i += TEC_LANES) {
#pragma omp simd
    for (size_t lane = 0; lane < TEC_LANES; lane++) lanes[lane] += values[i + lane];
  }
  double sum = i ? tec_sum_lanes(lanes) : 0;
  for (; i < count; i++) sum += values[i];
  return sum;
}

TEC_KERNEL void tec_add_scaled(double *y, double scale, const double *x, size_t count) {
#pragma omp simd
  for (size_t i = 0; i < count; i++) y[i] += scale * x[i];
}

TEC_KERNEL void tec_matrix_vector(double *y, const double *matrix, size_t rows, size_t columns,
                                  size_t stride, const double *x) {
  for (size_t row = 0; row < rows; row++)
    y[row] = tec_dot_inline(matrix + row * stride, x, columns);
}

TEC_KERNEL void tec_add_outer(double *matrix, size_t rows, size_t columns, size_t stride,
                              double scale, const double *left, const double *right) {
  for (size_t row = 0; row < rows; row++) {
    double factor = scale * left[row];
    double *values = matrix + row * stride;
#pragma omp simd
    for (size_t column = 0; column < columns; column++) values[column] += factor * right[column];
  }
}

TEC_KERNEL bool tec_all_finite(const double *values, size_t count) {
  uint64_t bad = 0;
  for (size_t i = 0; i < count; i++) bad |= fabs(values[i]) <= DBL_MAX ? 0U : 1U;
  return bad == 0;
}

#ifdef __x86_64__
unsigned tec_flush_denormals(void) {
  enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
  unsigned mode = __builtin_ia32_stmxcsr();
  __builtin_ia32_ldmxcsr(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
  return mode;
}

void tec_restore_float_mode(unsigned mode) {
  __builtin_ia32_ldmxcsr(mode);
}
#else
// Other processors handle denormal numbers at full speed.
unsigned tec_flush_denormals(void) {
  return 0;
}

void tec_restore_float_mode(unsigned mode) {
  (void)mode;
}
#endif
