#include "study/aggregates.h"

#include <math.h>

#include "numeric/statistics.h"

typedef enum { IQM, CI_LOW, CI_HIGH, P_VALUE, PROB_LOWER } Aggregate;
static const char *const NAMES[] = {"iqm", "ci_low", "ci_high", "p_value", "prob_lower"};

typedef TEC_LIST(double) Sample;

static bool evaluate(const TecCompilation *compilation, const TecExpr *expr, Sample *sample) {
  const TecProgram *program = tec_compile(compilation, expr);
  const double *values = program ? tec_program_constant(program) : NULL;
  sample->count = values ? tec_shape_size(tec_program_shape(program)) : 0;
  sample->items = tec_copy(compilation->arena, values, sample->count * sizeof(double));
  return program != NULL;
}

static double take_p_value(TecPValues *p_values, double own) {
  if (!p_values->arena) return own;
  if (p_values->next == p_values->values.count) TEC_APPEND(p_values->arena, p_values->values, own);
  return p_values->values.items[p_values->next++];
}

static double compute(Aggregate aggregate, Sample x, Sample y, TecPValues *p_values) {
  TecEstimate mean = tec_estimate_mean(x.items, x.count);
  if (aggregate == P_VALUE) return take_p_value(p_values, mean.p);
  if (aggregate == IQM) return tec_interquartile_mean(x.items, x.count);
  if (aggregate != PROB_LOWER) return aggregate == CI_LOW ? mean.low : mean.high;
  tec_sort(x.items, x.count);
  tec_sort(y.items, y.count);
  return tec_probability_lower(x.items, x.count, y.items, y.count);
}

const TecExpr *tec_fold_aggregates(const TecCompilation *compilation, const TecExpr *expr,
                                   TecPValues *p_values) {
  if (expr->count == 0) return expr;
  TecExpr folded = *expr;
  folded.args = tec_copy(compilation->arena, expr->args, expr->count * sizeof(const TecExpr *));
  bool has_changed = false;
  for (size_t i = 0; i < expr->count; i++) {
    if (!expr->args[i]) continue;
    folded.args[i] = tec_fold_aggregates(compilation, expr->args[i], p_values);
    if (!folded.args[i]) return NULL;
    has_changed |= folded.args[i] != expr->args[i];
  }
  int aggregate =
      expr->kind == TEC_EXPR_CALL
          ? tec_names_find((TecNames){(const char **)NAMES, TEC_COUNT(NAMES)}, expr->name)
          : -1;
  if (aggregate < 0) return has_changed ? tec_expr_finish(compilation->arena, folded) : expr;
  if (expr->count != (aggregate == PROB_LOWER ? 2 : 1)) {
    tec_error(compilation->diagnostics, expr->place, "`%s` takes %s", expr->name,
              aggregate == PROB_LOWER ? "two arguments" : "one argument");
    return NULL;
  }
  Sample samples[2] = {0};
  for (size_t i = 0; i < expr->count; i++) {
    if (!evaluate(compilation, folded.args[i], &samples[i])) return NULL;
  }
  return tec_expr_number(compilation->arena, expr->place,
                         compute((Aggregate)aggregate, samples[0], samples[1], p_values));
}
