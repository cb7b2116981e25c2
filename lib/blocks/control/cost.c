#include "blocks/control/cost.h"

#include <math.h>

#include "numeric/linalg.h"

enum { MOST_ROWS = 1000 };

const double *tec_constant_matrix(const TecBlock *block, const char *key, const TecExpr *expr,
                                  size_t rows, size_t columns) {
  TecArena *arena = tec_block_arena(block);
  const TecProgram *program = tec_block_array(block, expr, TEC_NO_VARIABLES, NULL);
  if (!program) return NULL;
  const double *given = tec_program_constant(program);
  TecShape shape = tec_program_shape(program);
  size_t count = tec_shape_size(shape);
  if (!given) {
    tec_block_error(block, key, "`%s` must be a constant", key);
  } else if (rows > MOST_ROWS || columns > MOST_ROWS) {
    tec_block_error(block, key, "`%s` would be past the limit of %d rows and columns", key,
                    MOST_ROWS);
  } else if (tec_shape_equal(shape, TEC_MATRIX(rows, columns))) {
    return given;
  } else if (count == 1 ? rows == columns || *given == 0
                        : rows == columns && shape.rank == 1 && count == rows) {
    double *matrix = TEC_NEW_ARRAY(arena, double, (rows * columns));
    for (size_t i = 0; rows == columns && i < rows; i++) matrix[i * rows + i] = given[i % count];
    return matrix;
  } else {
    tec_block_error(block, key, "`%s` must have %zu rows and %zu columns, but has %s", key, rows,
                    columns, tec_shape_text(arena, shape));
  }
  return NULL;
}

// The inverse of the matrix after `slack` times its largest entry is added to the diagonal; NULL
// unless that is symmetric and positive definite.
static const double *invert_positive(TecArena *arena, const double *matrix, size_t size,
                                     double slack) {
  double largest = 1e-100;
  for (size_t i = 0; i < size * size; i++) largest = fmax(largest, fabs(matrix[i]));
  double *factor = tec_copy(arena, matrix, size * size * sizeof(double));
  double *inverse = TEC_NEW_ARRAY(arena, double, (size * size));
  for (size_t i = 0; i < size; i++) {
    for (size_t k = 0; k <= i; k++) {
      if (!(fabs(matrix[i * size + k] - matrix[k * size + i]) <= 1e-12 * largest)) return NULL;
    }
    factor[i * size + i] += slack * largest;
    inverse[i * size + i] = 1;
  }
  return tec_solve_positive(factor, size, inverse, size) ? inverse : NULL;
}

bool tec_read_cost(const TecBlock *block, const TecExpr *q, const TecExpr *r, TecCost *cost) {
  TecArena *arena = tec_block_arena(block);
  cost->q = tec_constant_matrix(block, "q", q, cost->states, cost->states);
  cost->r = tec_constant_matrix(block, "r", r, cost->controls, cost->controls);
  if (!cost->q || !cost->r) return false;
  if (!invert_positive(arena, cost->q, cost->states, 1e-12))
    return tec_block_error(block, "q", "`q` must be symmetric and positive semidefinite");
  cost->r_inverse = invert_positive(arena, cost->r, cost->controls, 0);
  return cost->r_inverse ||
         tec_block_error(block, "r", "`r` must be symmetric and positive definite");
}
