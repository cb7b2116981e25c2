// Weights, delays and probabilities that differ by synapse. Their number is not known before the
// wiring is drawn, so a formula is compiled for a batch of pairs and run on one batch after
// another.
#include <string.h>

#include "blocks/spiking/wiring.h"
#include "data/table.h"
#include "expr/functions.h"
#include "expr/parts.h"

static TecVariables pair_variables(TecArena *arena, const TecWiring *wiring, TecShape shape) {
  TecVariables variables = {0};
  TEC_EACH(name, wiring->variables)
    TEC_APPEND(arena, variables, (TecVariable){*name, .shape = shape});
  return variables;
}

// The first draw that would not be made once for each synapse, or NULL.
static const TecExpr *find_shared_draw(const TecExpr *expr) {
  if (!expr->has_draw) return NULL;
  bool draws = expr->kind == TEC_EXPR_CALL && tec_function_draws(expr->name);
  bool chooses = draws && strcmp(expr->name, "choice") == 0 && expr->count == 1;
  if (!chooses && !tec_expr_acts_on_each(expr)) return expr;
  for (size_t i = 0; i < expr->count; i++) {
    const TecExpr *arg = expr->args[i];
    const TecExpr *found = draws && arg->has_draw ? arg : find_shared_draw(arg);
    if (found) return found;
  }
  return NULL;
}

static bool plan_formula(const TecBlock *block, const TecWiring *wiring, const TecExpr *expr,
                         TecPerSynapse *plan) {
  TecArena *arena = tec_block_arena(block);
  TecDiagnostics *diagnostics = tec_block_diagnostics(block);
  const TecExpr *shared = find_shared_draw(expr);
  if (shared) {
    return tec_error(diagnostics, shared->place,
                     "a draw here is made once for each synapse, so it takes no shape and cannot "
                     "stand in a list, a reduction or another draw");
  }
  TecExprs uses = {0};
  tec_expr_collect_names(arena, expr, &uses);
  TEC_EACH(use, uses) {
    int position = tec_names_find(wiring->variables, (*use)->name);
    plan->reads_distance |= position == TEC_PAIR_DISTANCE;
    if (position < TEC_PAIR_FIRST_COLUMN) continue;
    size_t column = (size_t)position - TEC_PAIR_FIRST_COLUMN;
    if (!tec_check_columns(tec_read_table(wiring->file, diagnostics), (TecColumns){&column, 1},
                           diagnostics))
      return false;
  }
  TecShape batch = TEC_VECTOR(TEC_PAIRS_AT_ONCE);
  plan->kind = TEC_BY_FORMULA;
  plan->program = tec_block_array(block, expr, pair_variables(arena, wiring, batch), &batch);
  return plan->program != NULL;
}

bool tec_plan_per_synapse(const TecBlock *block, const TecWiring *wiring, const TecExpr *expr,
                          TecPerSynapse *plan) {
  TecArena *arena = tec_block_arena(block);
  const TecProgram *natural =
      tec_block_array(block, expr, pair_variables(arena, wiring, TEC_SCALAR), NULL);
  if (!natural) return false;
  TecShape shape = tec_program_shape(natural);
  size_t size = tec_shape_size(shape);
  const TecExpr *mixing = tec_expr_find_mixing(expr, wiring->variables);
  if (mixing || (size > 1 && tec_program_varies(natural))) {
    return tec_error(tec_block_diagnostics(block), (mixing ? mixing : expr)->place,
                     "a formula gives one value for one synapse; a whole matrix of targets x "
                     "sources can stand here without indices");
  }
  if (size == 1 && !tec_program_constant(natural)) return plan_formula(block, wiring, expr, plan);
  plan->program = tec_block_array(block, expr, TEC_NO_VARIABLES, NULL);
  if (size == 1) {
    plan->kind = TEC_SAME;
  } else if (shape.rank == 1 && size == wiring->list_length) {
    plan->kind = TEC_BY_POSITION;
  } else if (tec_shape_equal(shape, TEC_MATRIX(wiring->target_count, wiring->source_count))) {
    plan->kind = TEC_BY_MATRIX;
  } else {
    return tec_error(tec_block_diagnostics(block), expr->place,
                     "this gives %s; expected one, %sor a matrix of %zu targets x %zu sources",
                     tec_shape_text(arena, shape),
                     wiring->list_length ? tec_format(arena, "one for each of the %zu synapses, ",
                                                      wiring->list_length)
                                         : "",
                     wiring->target_count, wiring->source_count);
  }
  return plan->program != NULL;
}

struct TecPairValues {
  const TecWiring *wiring;
  const TecPerSynapse *plan;
  const double *table;
  TecMachine *machine;
  double **variables, *results;
  uint64_t first;  // draws are new for each batch
};

TecPairValues *tec_pair_values_new(TecInstance *instance, const TecWiring *wiring,
                                   const TecPerSynapse *plan, const char *purpose) {
  TecPairValues *self = TEC_SELF(instance, TecPairValues);
  *self = (TecPairValues){wiring, plan, .results = tec_doubles(instance, TEC_PAIRS_AT_ONCE)};
  if (plan->kind != TEC_BY_FORMULA) {
    self->table = tec_evaluate(instance, plan->program, purpose, NULL);
    return self;
  }
  self->variables = tec_buffer(instance, wiring->variables.count, sizeof(double *));
  for (size_t k = 0; k < wiring->variables.count; k++)
    self->variables[k] = tec_doubles(instance, TEC_PAIRS_AT_ONCE);
  self->machine =
      tec_array_machine(instance, plan->program, purpose, (const double *const *)self->variables,
                        self->results, &self->first);
  return self;
}

// The places past the last pair repeat it, so that an index which a formula computes is valid.
static void run_formula(TecPairValues *self, const TecPairs *pairs) {
  const TecWiring *wiring = self->wiring;
  double *const *variables = self->variables;
  for (size_t n = 0; n < TEC_PAIRS_AT_ONCE; n++) {
    size_t pair = n < pairs->count ? n : pairs->count - 1;
    variables[TEC_PAIR_SOURCE][n] = pairs->sources[pair];
    variables[TEC_PAIR_TARGET][n] = pairs->targets[pair];
    if (self->plan->reads_distance)
      variables[TEC_PAIR_DISTANCE][n] =
          tec_distance(&wiring->space, pairs->sources[pair], pairs->targets[pair]);
    for (size_t k = 0; k < wiring->columns.count; k++) {
      const TecListColumn *column = &wiring->columns.items[k];
      variables[TEC_PAIR_FIRST_COLUMN + k][n] =
          column->values[(pairs->first + pair) * column->stride];
    }
  }
  self->first = pairs->first;
  tec_machine_run(self->machine);
}

const double *tec_pair_values(TecPairValues *values, const TecPairs *pairs) {
  if (values->plan->kind == TEC_BY_POSITION) return values->table + pairs->first;
  if (values->plan->kind == TEC_BY_FORMULA) {
    run_formula(values, pairs);
    return values->results;
  }
  bool is_matrix = values->plan->kind == TEC_BY_MATRIX;
  for (size_t n = 0; n < pairs->count; n++) {
    size_t entry = pairs->targets[n] * values->wiring->source_count + pairs->sources[n];
    values->results[n] = values->table[is_matrix ? entry : 0];
  }
  return values->results;
}
