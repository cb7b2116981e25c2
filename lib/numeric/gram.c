// Small products are done in place: OpenBLAS spends most of their time copying its operands.
#include "numeric/gram.h"

#include "numeric/linalg.h"
#include "tectum/kernel.h"

enum { LARGEST_IN_PLACE = 160, TILE_ROWS = 4 };

TEC_INLINE void add_tile(double *gram, size_t size, const double *rows, size_t count, size_t top,
                         size_t left) {
  size_t stride = tec_padded(size);
  double tile[TILE_ROWS][TEC_LANES] = {0};
  for (const double *row = rows; row < rows + count * stride; row += stride) {
#pragma GCC unroll 4
    for (size_t i = 0; i < TILE_ROWS; i++) {
#pragma omp simd
      for (size_t lane = 0; lane < TEC_LANES; lane++)
        tile[i][lane] += row[top + i] * row[left + lane];
    }
  }
  for (size_t i = 0; i < TILE_ROWS && top + i < size; i++) {
    for (size_t lane = 0; lane < TEC_LANES && left + lane < size; lane++)
      gram[(top + i) * size + left + lane] += tile[i][lane];
  }
}

TEC_KERNEL void tec_padded_gram_add(double *gram, size_t size, const double *rows, size_t count) {
  if (size > LARGEST_IN_PLACE) {
    tec_gram_add(gram, size, rows, count, tec_padded(size));
    return;
  }
  for (size_t left = 0; left < size; left += TEC_LANES) {
    for (size_t top = 0; top < left + TEC_LANES && top < size; top += TILE_ROWS)
      add_tile(gram, size, rows, count, top, left);
  }
}
