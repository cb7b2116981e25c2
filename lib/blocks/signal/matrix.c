#include "blocks/signal/matrix.h"

#include <string.h>

bool tec_plan_matrix(const TecBlock *block, const char *key, const TecExpr *expr, size_t columns,
                     size_t rows, bool may_fill, TecMatrix *matrix) {
  const TecProgram *natural = tec_block_tunable_array(block, expr, NULL);
  if (!natural) return false;
  if (expr->has_live && tec_is_learned(block)) {
    return tec_block_error(block, key, "a phase cannot set weights that a rule learns");
  }
  TecShape shape = tec_program_shape(natural);
  size_t size = tec_shape_size(shape);
  const double *constant = tec_program_constant(natural);
  *matrix = (TecMatrix){.rows = columns, .columns = columns, .is_live = expr->has_live};
  if (shape.rank == 2 && shape.axes[1] == columns) {
    matrix->rows = shape.axes[0];
  } else if (shape.rank == 0 && (expr->has_draw || (may_fill && constant && *constant == 0))) {
    matrix->rows = rows ? rows : columns;
  } else if (shape.rank < 2 && columns == 1 && size > 1) {
    matrix->rows = size;
  } else if (shape.rank == 1 && size == columns && rows == 1) {
    matrix->rows = 1;
  } else if (shape.rank < 2 && (size == 1 || size == columns)) {
    matrix->is_diagonal = true;
  } else {
    return tec_block_error(block, key,
                           "a matrix of %s cannot multiply %s: it needs one column for each",
                           tec_shape_text(tec_block_arena(block), shape),
                           tec_shape_text(tec_block_arena(block), TEC_VECTOR(columns)));
  }
  TecShape wanted = matrix->is_diagonal ? TEC_VECTOR(columns) : TEC_MATRIX(matrix->rows, columns);
  matrix->program =
      size == tec_shape_size(wanted) ? natural : tec_block_tunable_array(block, expr, &wanted);
  return matrix->program != NULL;
}

double *tec_matrix_values(TecInstance *instance, const TecMatrix *matrix) {
  static const uint64_t SAME_DRAWS = 0;
  double *values =
      tec_doubles(instance, matrix->is_diagonal ? matrix->columns : matrix->rows * matrix->columns);
  TecMachine *machine =
      tec_array_machine(instance, matrix->program, "matrix", NULL, values, &SAME_DRAWS);
  tec_machine_run(machine);
  if (matrix->is_live) tec_on(instance, TEC_TUNE, tec_machine_run, machine);
  return values;
}

void tec_fill_matrix(const TecMatrix *matrix, const double *values, double *dense) {
  if (matrix->is_diagonal) {
    for (size_t i = 0; i < matrix->columns; i++) dense[i * matrix->columns + i] = values[i];
  } else {
    memcpy(dense, values, matrix->rows * matrix->columns * sizeof *dense);
  }
}
