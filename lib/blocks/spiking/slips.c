// Slips in a neuron model that are valid equations, and would run to a wrong result.
#include <glib.h>
#include <string.h>

#include "blocks/field/stability.h"
#include "blocks/spiking/model.h"

static bool divides_by(const TecExpr *expr, const char *name) {
  if (expr->kind == TEC_EXPR_CALL && expr->count == 2 && strcmp(expr->name, "/") == 0 &&
      expr->args[1]->kind == TEC_EXPR_NAME && strcmp(expr->args[1]->name, name) == 0) {
    return true;
  }
  for (size_t i = 0; expr->kind == TEC_EXPR_CALL && i < expr->count; i++) {
    if (divides_by(expr->args[i], name)) return true;
  }
  return false;
}

static bool is_time_constant(const TecCellModel *model, const char *name) {
  if (g_ascii_strncasecmp(name, "tau", 3) != 0) return false;
  TEC_EACH(slope, model->sorted.derivatives) {
    if (slope->value->time_power == 0 && divides_by(slope->value, name)) return true;
  }
  return false;
}

static bool check_time(const TecBlock *block, const char *name, const TecExpr *value) {
  if (value->kind == TEC_EXPR_LIST) {
    for (size_t i = 0; i < value->count; i++) {
      if (!check_time(block, name, value->args[i])) return false;
    }
    return true;
  }
  TecExprs uses = {0};
  tec_expr_collect_names(tec_block_arena(block), value, &uses);
  if (uses.count > 0 || value->time_power == tec_in_seconds(block)) return true;
  return tec_error(tec_block_diagnostics(block), value->place,
                   tec_in_seconds(block)
                       ? "`%s` is a time and needs a unit, such as `ms` or `s`"
                       : "`%s` has a unit, but `dt` has none; write, say, `dt: 0.1 ms` under `run`",
                   name);
}

void tec_check_time_constant(const TecBlock *block, const TecEntry *parameter, const double *values,
                             size_t count) {
  if (!is_time_constant(tec_config(block), parameter->name) ||
      !check_time(block, parameter->name, parameter->value)) {
    return;
  }
  for (size_t i = 0; values && i < count; i++) {
    if (values[i] > 0) continue;
    tec_error(tec_block_diagnostics(block), parameter->value->place, "`%s` must be above 0",
              parameter->name);
    return;
  }
}

// A level in place of a condition counts as true in every step.
void tec_check_threshold(const TecBlock *block) {
  const TecCellModel *model = tec_config(block);
  const TecExpr *level = model->threshold;
  while (level->kind == TEC_EXPR_LIVE ||
         (level->kind == TEC_EXPR_CALL && level->count == 1 && !g_ascii_isalpha(*level->name))) {
    level = level->args[0];
  }
  bool is_level = level->kind == TEC_EXPR_NUMBER;
  if (level->kind == TEC_EXPR_NAME) {
    is_level = tec_find_entry(model->parameters, level->name) ||
               tec_names_find(model->states, level->name) >= 0;
  }
  if (is_level) {
    tec_block_error(block, "threshold", "`threshold` is a condition, such as `%s > 1`, not a level",
                    model->states.items[0]);
  }
}

void tec_check_decays(const TecBlock *block, const TecDynamics *dynamics) {
  double fastest = 0;
  for (size_t i = 0; i < dynamics->count; i++) {
    const TecTerm *own = tec_term_split(dynamics->algebra, dynamics->slopes[i], TEC_MARK(i)).slope;
    if (own && tec_term_is_number(own)) fastest = MAX(fastest, -own->constant);
  }
  if (fastest > 0) tec_check_step(block, "equations", 1 / fastest);
}
