#include "blocks/spiking/lists.h"

#include <math.h>

TecNumbers tec_read_numbers(const TecBlock *block, const TecExpr *expr) {
  const TecProgram *program = tec_block_array(block, expr, TEC_NO_VARIABLES, NULL);
  if (!program) return (TecNumbers){0};
  if (!tec_program_constant(program))
    tec_error(tec_block_diagnostics(block), expr->place, "this list cannot be drawn at random");
  TecShape shape = tec_program_shape(program);
  return (TecNumbers){tec_program_constant(program), tec_shape_size(shape),
                      shape.rank ? shape.axes[0] : 1, expr};
}

TecPlace tec_number_place(TecNumbers numbers, size_t i) {
  const TecExpr *expr = numbers.expr;
  return (expr->kind == TEC_EXPR_LIST && expr->count == numbers.count ? expr->args[i] : expr)
      ->place;
}

bool tec_is_cell(double index, size_t count) {
  return index >= 0 && index < (double)count && index == floor(index);
}

bool tec_check_cells(const TecBlock *block, TecNumbers numbers, size_t count) {
  for (size_t i = 0; numbers.values && i < numbers.count; i++) {
    if (tec_is_cell(numbers.values[i], count)) continue;
    return tec_error(tec_block_diagnostics(block), tec_number_place(numbers, i),
                     "the index %.15g is out of range: the cells are numbered 0 to %zu",
                     numbers.values[i], count - 1);
  }
  return numbers.values != NULL;
}
