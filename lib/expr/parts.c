#include "expr/parts.h"

#include <string.h>

#include "expr/program.h"

bool tec_program_reads(const TecProgram *program, size_t variable) {
  TEC_EACH(instruction, program->code) {
    for (size_t k = 0; k < TEC_COUNT(instruction->in); k++) {
      if (instruction->in[k].storage == TEC_VARIABLE && instruction->in[k].index == variable)
        return true;
    }
  }
  return false;
}

bool tec_expr_acts_on_each(const TecExpr *expr) {
  if (expr->kind != TEC_EXPR_CALL) return expr->count == 0 || expr->kind == TEC_EXPR_LIVE;
  if (!tec_function_draws(expr->name)) return tec_find_function(expr->name, expr->count) != NULL;
  size_t parameters = strcmp(expr->name, "exponential") == 0 ? 1 : 2;
  return strcmp(expr->name, "choice") != 0 && expr->count <= parameters;
}

static bool mentions(const TecExpr *expr, TecNames names) {
  if (!expr) return false;
  for (size_t i = 0; i < expr->count; i++) {
    if (mentions(expr->args[i], names)) return true;
  }
  return expr->kind == TEC_EXPR_NAME && tec_names_find(names, expr->name) >= 0;
}

const TecExpr *tec_expr_find_mixing(const TecExpr *expr, TecNames names) {
  bool looks_up = expr->kind == TEC_EXPR_INDEX && expr->count == 2 &&
                  expr->args[1]->kind != TEC_EXPR_SLICE && !mentions(expr->args[0], names);
  if (!looks_up && !tec_expr_acts_on_each(expr)) return mentions(expr, names) ? expr : NULL;
  for (size_t i = 0; i < expr->count; i++) {
    const TecExpr *found = tec_expr_find_mixing(expr->args[i], names);
    if (found) return found;
  }
  return NULL;
}
