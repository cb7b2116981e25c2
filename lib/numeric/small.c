#include "numeric/small.h"

#include <math.h>
#include <string.h>

#include "numeric/vector.h"

enum { TILE_ROWS = 4 };

typedef struct {
  size_t row, inner;
} Strides;

// Up to `height` rows by `lanes` columns of a product, whose sums run side by side.
TEC_INLINE void multiply_tile(double *restrict out, const double *restrict a, Strides strides,
                              const double *restrict b, size_t inner, size_t columns, size_t height,
                              size_t lanes) {
  double sums[TILE_ROWS][TEC_LANES] = {0};
  for (size_t k = 0; k < inner; k++) {
    double line[TEC_LANES];
#pragma omp simd
    for (size_t lane = 0; lane < TEC_LANES; lane++)
      line[lane] = lane < lanes ? b[k * columns + lane] : 0;
#pragma GCC unroll 4
    for (size_t row = 0; row < height; row++) {
      double factor = a[row * strides.row + k * strides.inner];
#pragma omp simd
      for (size_t lane = 0; lane < TEC_LANES; lane++) sums[row][lane] += factor * line[lane];
    }
  }
#pragma GCC unroll 4
  for (size_t row = 0; row < height; row++) {
#pragma omp simd
    for (size_t lane = 0; lane < TEC_LANES; lane++) {
      if (lane < lanes) out[row * columns + lane] = sums[row][lane];
    }
  }
}

TEC_KERNEL static void multiply(double *out, const double *a, Strides strides, const double *b,
                                size_t rows, size_t inner, size_t columns) {
  for (size_t first = 0; first < columns; first += TEC_LANES) {
    size_t row = 0;
    for (; row + TILE_ROWS <= rows; row += TILE_ROWS) {
      multiply_tile(out + row * columns + first, a + row * strides.row, strides, b + first, inner,
                    columns, TILE_ROWS, columns - first);
    }
    for (; row < rows; row++) {
      multiply_tile(out + row * columns + first, a + row * strides.row, strides, b + first, inner,
                    columns, 1, columns - first);
    }
  }
}

void tec_small_product(double *out, const double *a, const double *b, size_t rows, size_t inner,
                       size_t columns) {
  multiply(out, a, (Strides){inner, 1}, b, rows, inner, columns);
}

void tec_small_cross(double *out, const double *a, const double *b, size_t rows, size_t inner,
                     size_t columns) {
  multiply(out, a, (Strides){1, rows}, b, rows, inner, columns);
}

TEC_KERNEL double tec_small_cholesky(double *matrix, size_t size) {
  double smallest = INFINITY;
  for (size_t k = 0; k < size; k++) {
    double *top = matrix + k * size;
    if (!(top[k] > 0)) return 0;
    smallest = tec_min(top[k], smallest);
    double inverse = 1 / top[k];
    for (size_t i = k + 1; i < size; i++) {
      double factor = top[i] * inverse;
      double *row = matrix + i * size;
#pragma omp simd
      for (size_t j = i; j < size; j++) row[j] -= factor * top[j];
      row[k] = 0;
    }
    double scale = sqrt(inverse);
    for (size_t j = k; j < size; j++) top[j] *= scale;
  }
  return smallest;
}

void tec_orthonormalise_rows(double *matrix, size_t rows, size_t columns) {
  for (double *row = matrix; row < matrix + rows * columns; row += columns) {
    for (const double *done = matrix; done < row; done += columns)
      tec_add_scaled(row, -tec_dot(row, done, columns), done, columns);
    double length = sqrt(tec_dot(row, row, columns));
    for (size_t i = 0; i < columns; i++) row[i] /= length;
  }
}

void tec_set_identity(double *matrix, size_t size) {
  memset(matrix, 0, size * size * sizeof *matrix);
  for (size_t i = 0; i < size; i++) matrix[i * size + i] = 1;
}
