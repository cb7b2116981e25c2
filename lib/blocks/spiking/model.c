// Checks a neuron model as written, then turns it into the programs that step it.
#include "blocks/spiking/model.h"

#include <math.h>
#include <string.h>

#include "blocks/spiking/activity.h"
#include "expr/parser.h"

static void check_keys(TecBlock *block, const TecCellModel *model) {
  tec_check_entries_name(block, model->initial, model->states);
  tec_check_entries_name(block, model->noise, model->states);
  if (model->noise.count > 0 && tec_given(block, "method") && model->method != TEC_CELLS_EULER)
    tec_block_error(block, "method", "`noise` needs `method: euler`");
  if (model->method < TEC_CELLS_FIRST_ADAPTIVE && tec_given(block, "tolerance")) {
    tec_block_error(block, "tolerance",
                    "a method with a fixed step has no `tolerance`; its error depends on `dt`");
  }
  if (!model->threshold && (model->reset.count > 0 || model->refractory.duration)) {
    tec_block_error(block, model->reset.count > 0 ? "reset" : "refractory",
                    "without a `threshold` no cell ever fires");
  }
}

static void check_time_units(const TecBlock *block, const TecCellModel *model) {
  TEC_EACH(slope, model->sorted.derivatives) {
    if (tec_in_seconds(block) || slope->value->time_power == 0) continue;
    tec_error(tec_block_diagnostics(block), slope->place,
              "this equation has a unit, but `dt` has none; write, say, `dt: 0.1 ms` under `run`");
  }
}

static void find_held(const TecBlock *block, TecCellModel *model) {
  TEC_EACH(entry, model->refractory.hold) {
    int position = tec_names_find(model->states, entry->name);
    if (position >= 0 && !entry->value) {
      model->held |= TEC_MARK(position);
      continue;
    }
    tec_error(tec_block_diagnostics(block), entry->place, "`hold` lists variables of this block%s",
              tec_suggest(tec_block_arena(block), entry->name, model->states));
  }
}

// Each signal input comes before the jumps, so that a bare address means the first of them.
static void add_ports(TecBlock *block, const TecCellModel *model) {
  TecShape each = TEC_VECTOR(model->count);
  tec_declare_spiking(block, (size_t)model->count);
  tec_add_named_inputs(block, model->inputs, TEC_BROADCAST);
  for (size_t i = 0; i < model->inputs.count; i++) {
    if (!model->inputs.items[i].value) tec_set_input_shape(block, i, each);
  }
  TEC_EACH(name, model->states) {
    tec_set_input_shape(block, tec_add_input(block, (TecPort){*name, TEC_JUMPS, 0, NULL}), each);
    tec_set_output_shape(
        block, tec_add_output(block, (TecPort){*name, TEC_SIGNAL, TEC_STATE, NULL}), each);
  }
  if (model->method >= TEC_CELLS_FIRST_ADAPTIVE) {
    TecPort times = {"spike_time", TEC_SIGNAL, TEC_STATE, NULL};
    tec_set_output_shape(block, tec_add_output(block, times), each);
  }
}

void tec_cell_model_declare(TecBlock *block) {
  TecCellModel *model = tec_config(block);
  if (!tec_declare_equations(block, model->equations, &model->sorted)) return;
  model->states = tec_equations_states(tec_block_arena(block), &model->sorted);
  if (model->states.count > TEC_OWN_MARKS) {
    tec_block_error(block, "equations", "a cell has at most %d state variables", TEC_OWN_MARKS);
    return;
  }
  check_keys(block, model);
  if (model->threshold) tec_check_threshold(block);
  check_time_units(block, model);
  find_held(block, model);
  add_ports(block, model);
}

size_t tec_cell_model_add_array(const TecBlock *block, const char *name) {
  TecCellModel *model = tec_config(block);
  TEC_APPEND(tec_block_arena(block), model->variables,
             (TecVariable){name, TEC_VECTOR(model->count), .writable = true});
  return model->variables.count - 1;
}

typedef struct {
  TecBlock *block;
  TecCellModel *model;
  TecArena *arena;
  TecAlgebra *algebra;
  TecShape each;
  TecDynamics dynamics;
  TecNames tuned;  // the parameters that follow what phases set
} Planner;

static const TecExpr *find_tuned(const Planner *planner, const TecExpr *value) {
  TecExprs uses = {0};
  tec_expr_collect_names(planner->arena, value, &uses);
  TEC_EACH(use, uses) {
    if (tec_names_find(planner->tuned, (*use)->name) >= 0) return *use;
  }
  return NULL;
}

// A program that gives each cell a value before the run; NULL if there is no `value`.
static const TecProgram *plan_fixed(const Planner *planner, const TecExpr *value) {
  const TecExpr *tuned = find_tuned(planner, value);
  if (tuned) {
    tec_error(tec_block_diagnostics(planner->block), tuned->place,
              "a phase changes `%s`, but this value is fixed for the whole run", tuned->name);
  }
  return value && !tuned
             ? tec_block_array(planner->block, value, planner->model->variables, &planner->each)
             : NULL;
}

// A parameter is a number, an array drawn once, or a formula that follows what phases set.
// The last kind has no memory, so it is nameless here and joins the `definitions`.
static bool plan_parameters(Planner *planner, TecStatements *definitions) {
  TecCellModel *model = planner->model;
  TEC_EACH(entry, model->parameters) {
    if (!entry->value) {
      return tec_error(tec_block_diagnostics(planner->block), entry->place, "expected `%s: value`",
                       entry->name);
    }
    TecVariable variable = {entry->name, .shape = planner->each};
    const TecTerm *term = tec_term_read(planner->algebra, entry->value);
    if ((entry->value->has_live || find_tuned(planner, entry->value)) && !entry->value->has_draw) {
      TEC_APPEND(planner->arena, planner->tuned, entry->name);
      TEC_APPEND(planner->arena, *definitions,
                 (TecStatement){entry->name, .value = entry->value, .place = entry->place});
      variable = (TecVariable){.name = tec_format(planner->arena, "/%s", entry->name)};
    } else if (tec_term_is_number(term)) {
      variable = (TecVariable){entry->name, .constant = &term->constant};
    } else {
      model->start[model->variables.count] = plan_fixed(planner, entry->value);
      if (!model->start[model->variables.count]) return false;
      term = tec_term_variable(planner->algebra, entry->name, 0);
    }
    const TecProgram *each = model->start[model->variables.count];
    tec_check_time_constant(planner->block, entry,
                            each ? tec_program_constant(each) : variable.constant,
                            each ? (size_t)model->count : 1);
    tec_algebra_bind(planner->algebra, entry->name, term);
    TEC_APPEND(planner->arena, model->variables, variable);
  }
  return true;
}

static void plan_states_and_inputs(Planner *planner) {
  TecCellModel *model = planner->model;
  model->rest_time = plan_fixed(planner, model->refractory.duration);
  const double *times = model->rest_time ? tec_program_constant(model->rest_time) : NULL;
  for (int64_t i = 0; times && i < model->count; i++) {
    if (times[i] >= 0) continue;
    tec_block_error(planner->block, "refractory", "a refractory period cannot be %g", times[i]);
    break;
  }
  model->first_state = model->variables.count;
  TEC_EACH(name, model->states) {
    model->start[model->variables.count] =
        plan_fixed(planner, tec_find_entry(model->initial, *name));
    tec_cell_model_add_array(planner->block, *name);
  }
  model->first_input = model->variables.count;
  tec_append_input_variables(planner->block, model->inputs, 0, &model->variables);
  for (size_t i = 0; i < model->inputs.count; i++) {
    const char *name = model->inputs.items[i].name;
    bool is_zero = !tec_input_connected(planner->block, i) && !model->inputs.items[i].value;
    tec_algebra_bind(planner->algebra, name,
                     is_zero ? tec_term_number(planner->algebra, 0)
                             : tec_term_variable(planner->algebra, name, TEC_MARK_INPUT));
  }
}

// Compiles the user's own text, whose errors are clearer than those of the rearranged formulas.
static void check_as_written(const Planner *planner, TecStatements statements) {
  const TecCellModel *model = planner->model;
  TecArena *arena = planner->arena;
  TecVariables variables = {0};
  TEC_EACH(variable, model->variables) TEC_APPEND(arena, variables, *variable);
  TEC_EACH(statement, tec_equations_program(arena, &model->sorted))
    TEC_APPEND(arena, statements, *statement);
  TEC_EACH(statement, statements) {
    // A definition has the shape that its value has.
    TecVariable variable = {statement->target, .shape = planner->each};
    const TecProgram *program = tec_block_formula(planner->block, statement->value, variables,
                                                  statement->derived ? &planner->each : NULL);
    if (program) variable.shape = tec_program_shape(program);
    TEC_APPEND(arena, variables, variable);
  }
  if (model->threshold)
    tec_block_formula(planner->block, model->threshold, variables, &planner->each);
  TEC_EACH(entry, model->noise)
    tec_block_formula(planner->block, entry->value, variables, &planner->each);
  tec_block_statements(planner->block, model->reset, variables, &planner->each);
  TEC_APPEND(arena, variables, (TecVariable){.name = "spikes"});
  TEC_APPEND(arena, variables, (TecVariable){.name = "activity"});
  tec_check_distinct(planner->block, "equations", variables);
}

static bool is_shallow(const Planner *planner, const TecTerm *term) {
  return term->depth <= TEC_MOST_EXPR_DEPTH ||
         tec_block_error(planner->block, "equations",
                         "with its definitions written out, this model is nested too deeply");
}

static const TecProgram *compile(const Planner *planner, TecAssignments assignments) {
  TEC_EACH(assignment, assignments) {
    if (!is_shallow(planner, assignment->value)) return NULL;
  }
  return tec_block_statements(planner->block, tec_algebra_statements(planner->algebra, assignments),
                              planner->model->variables, &planner->each);
}

static TecAssignments assign_states(const Planner *planner, const TecTerm *const *values,
                                    size_t first_target) {
  TecAssignments assignments = {0};
  for (size_t i = 0; i < planner->dynamics.count; i++) {
    TEC_APPEND(planner->arena, assignments,
               (TecAssignment){planner->model->variables.items[first_target + i].name, values[i]});
  }
  return assignments;
}

static const TecTerm *own_variable(const Planner *planner, size_t position) {
  return tec_term_variable(planner->algebra, planner->model->variables.items[position].name, 0);
}

// `v > number` is tested on v itself; any other condition is computed first.
static void plan_threshold(Planner *planner) {
  TecCellModel *model = planner->model;
  const TecTerm *condition = tec_term_read(planner->algebra, model->threshold);
  model->mixes |= (condition->marks & TEC_MARK_MIXING) != 0;
  bool compares = condition->node && condition->node->kind == TEC_EXPR_CALL &&
                  strcmp(condition->node->name, ">") == 0 &&
                  tec_term_is_number(condition->parts[1]);
  for (size_t i = 0; compares && i < planner->dynamics.count; i++) {
    if (condition->parts[0] != planner->dynamics.states[i]) continue;
    model->level = model->first_state + i;
    model->bound = condition->parts[1]->constant;
    return;
  }
  model->level = tec_cell_model_add_array(planner->block, "#over");
  const TecTerm *args[] = {condition, tec_term_number(planner->algebra, 0)};
  TecAssignment test = {"#over", tec_term_call(planner->algebra, "!=", args, 2)};
  model->test = compile(planner, (TecAssignments){&test, 1});
}

// Each statement sees the results of those before it. Returns the variables read or written.
static TecMarks plan_reset(Planner *planner) {
  TecCellModel *model = planner->model;
  const TecDynamics *dynamics = &planner->dynamics;
  const TecTerm **values =
      tec_copy(planner->arena, dynamics->states, dynamics->count * sizeof(TecTerm *));
  TecMarks touched = 0;
  TEC_EACH(statement, model->reset) {
    const TecTerm *value = tec_term_read(planner->algebra, statement->value);
    if (statement->indexed || value->marks & TEC_MARK_MIXING) {
      tec_error(tec_block_diagnostics(planner->block), statement->place,
                "a reset acts on one cell, so it cannot index or combine cells; values that differ "
                "by cell go in `parameters`");
    }
    int position = tec_names_find(model->states, statement->target);
    touched |= value->marks | (position >= 0 ? TEC_MARK(position) : 0);
    if (position >= 0) values[position] = value;
    tec_algebra_bind(planner->algebra, statement->target, value);
    tec_dynamics_bind(dynamics, values);
  }
  model->restart = compile(planner, assign_states(planner, values, model->first_state));
  tec_dynamics_bind(dynamics, dynamics->states);
  return touched;
}

// Euler-Maruyama: x += g sqrt(dt) xi.
static void add_noise(const Planner *planner, const TecTerm **next) {
  TecAlgebra *algebra = planner->algebra;
  TEC_EACH(entry, planner->model->noise) {
    int i = tec_names_find(planner->model->states, entry->name);
    const TecTerm *kick = tec_term_multiply(algebra, tec_term_read(algebra, entry->value),
                                            tec_term_call(algebra, "normal", NULL, 0));
    next[i] = tec_term_add(algebra, next[i], sqrt(planner->dynamics.dt), kick);
  }
}

static void plan_fixed_step(Planner *planner, const TecTerm **next) {
  TecCellModel *model = planner->model;
  const TecDynamics *dynamics = &planner->dynamics;
  TecDiagnostics *diagnostics = tec_block_diagnostics(planner->block);
  TecLinearSystem system = tec_linear_system(dynamics);
  if (!tec_given(planner->block, "method"))
    model->method = system.misfit || model->noise.count > 0 ? TEC_CELLS_EULER : TEC_CELLS_EXACT;
  if (model->method >= TEC_CELLS_EULER) tec_check_decays(planner->block, dynamics);
  tec_scheme_euler(dynamics, next);
  if (model->method == TEC_CELLS_EULER) {
    add_noise(planner, next);
  } else if (model->method == TEC_CELLS_RK4) {
    tec_scheme_rk4(dynamics, model->held, own_variable(planner, model->active), next);
  } else if (model->method == TEC_CELLS_EXPONENTIAL_EULER) {
    const TecStatement *misfit = tec_scheme_exponential_euler(dynamics, next);
    if (misfit) {
      tec_error(
          diagnostics, misfit->place,
          "`exponential_euler` needs this equation to be linear in `%s`; use `euler` or `rk4`",
          misfit->derived);
    }
  } else if (system.misfit) {
    tec_error(diagnostics, system.misfit->place,
              "`method: exact` needs linear equations with constant coefficients, but this one %s; "
              "use `euler` or `rk4`",
              system.reason);
  } else {
    tec_plan_exact(planner->block, dynamics, &system, next);
  }
}

static void plan_slopes(Planner *planner, const TecTerm **slopes) {
  TecCellModel *model = planner->model;
  model->first_slope = model->variables.count;
  for (size_t i = 0; i < planner->dynamics.count; i++) {
    tec_cell_model_add_array(planner->block, model->sorted.derivatives.items[i].target);
    slopes[i] = planner->dynamics.slopes[i];
    if (model->held & TEC_MARK(i))
      slopes[i] =
          tec_term_multiply(planner->algebra, own_variable(planner, model->active), slopes[i]);
  }
}

// Adaptive methods look at the equations inside the step.
static void follow_elapsed_time(Planner *planner) {
  static const char *const TIMES[] = {"t", "phase.t"};
  TecCellModel *model = planner->model;
  model->elapsed = tec_cell_model_add_array(planner->block, "#elapsed");
  for (size_t i = 0; i < TEC_COUNT(TIMES); i++) {
    const TecTerm *time =
        tec_term_read(planner->algebra, tec_expr_name(planner->arena, (TecPlace){0}, TIMES[i]));
    if (time->marks != TEC_MARK_CLOCK) continue;
    tec_algebra_bind(
        planner->algebra, TIMES[i],
        tec_term_add(planner->algebra, time, 1, own_variable(planner, model->elapsed)));
  }
}

static void plan_programs(Planner *planner) {
  TecCellModel *model = planner->model;
  bool is_adaptive = model->method >= TEC_CELLS_FIRST_ADAPTIVE;
  model->active = tec_cell_model_add_array(planner->block, "#active");
  if (is_adaptive) follow_elapsed_time(planner);
  planner->dynamics =
      tec_dynamics(planner->arena, planner->algebra, &model->sorted, tec_dt(planner->block));
  for (size_t i = 0; i < model->states.count; i++) {
    if (!is_shallow(planner, planner->dynamics.slopes[i])) return;
  }
  if (model->threshold) plan_threshold(planner);
  TecMarks settled = plan_reset(planner) | model->held;
  const TecTerm **next = TEC_NEW_ARRAY(planner->arena, const TecTerm *, model->states.count);
  (is_adaptive ? plan_slopes : plan_fixed_step)(planner, next);
  model->advance = compile(
      planner, assign_states(planner, next, is_adaptive ? model->first_slope : model->first_state));
  model->settles_early = true;
  for (size_t i = 0; i < model->states.count; i++) {
    model->mixes |= (next[i]->marks & TEC_MARK_MIXING) != 0;
    if (settled & TEC_MARK(i) && tec_input_connected(planner->block, model->inputs.count + i))
      model->settles_early = false;
  }
  if (model->mixes && is_adaptive) {
    tec_block_error(planner->block, "method",
                    "this method solves each cell alone, so the equations cannot index or combine "
                    "cells; values that differ by cell go in `parameters`");
  }
}

void tec_cell_model_check(TecBlock *block) {
  TecCellModel *model = tec_config(block);
  TecArena *arena = tec_block_arena(block);
  size_t errors = tec_diagnostics_count(tec_block_diagnostics(block));
  Planner planner = {block, model, arena, tec_algebra_new(arena, model->equations.items->place),
                     .each = TEC_VECTOR(model->count)};
  model->start =
      TEC_NEW_ARRAY(arena, const TecProgram *, model->parameters.count + model->states.count);
  TecStatements definitions = {0};
  if (!plan_parameters(&planner, &definitions)) return;
  plan_states_and_inputs(&planner);
  check_as_written(&planner, definitions);
  if (tec_diagnostics_count(tec_block_diagnostics(block)) == errors) plan_programs(&planner);
}
