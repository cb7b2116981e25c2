// Building and walking syntax trees.
#include <math.h>
#include <string.h>

#include "expr/functions.h"
#include "tectum/expr.h"

// The power of time that a call's result carries. It only has to tell a time from a bare number.
static int call_time_power(const TecExpr *call) {
  const TecExpr *const *args = call->args;
  if (call->count == 2) {
    if (strcmp(call->name, "*") == 0) return args[0]->time_power + args[1]->time_power;
    if (strcmp(call->name, "/") == 0) return args[0]->time_power - args[1]->time_power;
    if (strcmp(call->name, "^") == 0) {
      double exponent = args[1]->kind == TEC_EXPR_NUMBER ? args[1]->number : 0;
      return fabs(exponent) < 8 ? (int)(args[0]->time_power * exponent) : 0;
    }
  }
  if (call->count == 1 && strcmp(call->name, "sqrt") == 0) return args[0]->time_power / 2;
  if (tec_function_drops_unit(call->name)) return 0;
  for (size_t i = strcmp(call->name, "if") == 0; i < call->count; i++) {
    if (args[i]->time_power) return args[i]->time_power;
  }
  return 0;
}

const TecExpr *tec_expr_finish(TecArena *arena, TecExpr node) {
  node.nodes = node.depth = 1;
  node.has_live = node.kind == TEC_EXPR_LIVE;
  node.has_draw = node.kind == TEC_EXPR_CALL && tec_function_draws(node.name);
  for (size_t i = 0; i < node.count; i++) {
    const TecExpr *arg = node.args[i];
    if (!arg) continue;
    node.nodes += arg->nodes;
    node.depth = arg->depth >= node.depth ? arg->depth + 1 : node.depth;
    node.has_live |= arg->has_live;
    node.has_draw |= arg->has_draw && node.kind != TEC_EXPR_LIVE;
    if (!node.time_power) node.time_power = arg->time_power;
  }
  if (node.kind == TEC_EXPR_CALL) node.time_power = call_time_power(&node);
  return tec_copy(arena, &node, sizeof node);
}

const TecExpr *tec_expr_number(TecArena *arena, TecPlace place, double number) {
  return tec_expr_finish(arena, (TecExpr){TEC_EXPR_NUMBER, place, .number = number});
}

const TecExpr *tec_expr_array(TecArena *arena, TecPlace place, TecShape shape,
                              const double *values) {
  return tec_expr_finish(arena, (TecExpr){TEC_EXPR_ARRAY, place, .values = values, .shape = shape});
}

const TecExpr *tec_expr_name(TecArena *arena, TecPlace place, const char *name) {
  return tec_expr_finish(arena, (TecExpr){TEC_EXPR_NAME, place, .name = name});
}

const TecExpr *tec_expr_call(TecArena *arena, TecPlace place, const char *name,
                             const TecExpr *const *args, size_t count) {
  const TecExpr **owned = tec_copy(arena, args, count * sizeof(const TecExpr *));
  return tec_expr_finish(
      arena, (TecExpr){TEC_EXPR_CALL, place, .name = name, .args = owned, .count = count});
}

void tec_expr_collect_names(TecArena *arena, const TecExpr *expr, TecExprs *uses) {
  if (!expr) return;
  for (size_t i = 0; i < expr->count; i++) tec_expr_collect_names(arena, expr->args[i], uses);
  if (expr->kind != TEC_EXPR_NAME) return;
  TEC_EACH(use, *uses) {
    if (strcmp((*use)->name, expr->name) == 0) return;
  }
  TEC_APPEND(arena, *uses, expr);
}
