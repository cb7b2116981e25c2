#include "blocks/control/tall.h"

#include <math.h>
#include <string.h>

enum { QUAD = 4, WIDE = 10 };

typedef double Quad __attribute__((vector_size(QUAD * sizeof(double))));

TecTall tec_tall(TecInstance *instance, size_t rows, size_t columns, double scale,
                 const double *by_row) {
  size_t stride = tec_padded(rows);
  TecTall matrix = {rows, columns, stride, tec_doubles(instance, stride * columns)};
  for (size_t row = 0; by_row && row < rows; row++) {
    for (size_t column = 0; column < columns; column++)
      matrix.values[column * stride + row] = scale * by_row[row * columns + column];
  }
  return matrix;
}

TecTall tec_tall_given_or_drawn(TecInstance *instance, const TecProgram *given, const char *purpose,
                                TecShape shape, double scale) {
  size_t rows = shape.axes[0];
  size_t columns = shape.axes[1];
  if (given)
    return tec_tall(instance, rows, columns, 1, tec_evaluate(instance, given, purpose, NULL));
  double *draws = tec_scratch(instance, rows * columns);
  tec_random_normal(tec_stream(instance, purpose), 0, 0, rows * columns, draws);
  return tec_tall(instance, rows, columns, scale / sqrt((double)columns), draws);
}

const TecProgram *tec_optional_array(const TecBlock *block, const TecExpr *expr, TecShape shape) {
  return expr ? tec_block_array(block, expr, TEC_NO_VARIABLES, &shape) : NULL;
}

// The rows from `first` on, `count` quads of them, summed side by side in registers.
TEC_INLINE void apply_band(TecTall matrix, size_t first, size_t count, const double *x,
                           const double *start, double *out) {
  Quad sums[WIDE] = {0};
  if (start) memcpy(sums, start + first, count * sizeof(Quad));
  for (size_t column = 0; column < matrix.columns; column++) {
    const Quad *values =
        (const Quad *)(const void *)(matrix.values + column * matrix.stride + first);
#pragma GCC unroll 10
    for (size_t i = 0; i < count; i++) sums[i] += values[i] * x[column];
  }
  memcpy(out + first, sums, count * sizeof(Quad));
}

TEC_KERNEL void tec_tall_apply(const TecTall *matrix, const double *x, const double *start,
                               double *out) {
  const TecTall copy = *matrix;
  size_t first = 0;
  for (; first + (size_t)WIDE * QUAD <= copy.stride; first += (size_t)WIDE * QUAD)
    apply_band(copy, first, WIDE, x, start, out);
  for (; first < copy.stride; first += TEC_LANES)
    apply_band(copy, first, TEC_LANES / QUAD, x, start, out);
}
