// Differential equations written by the user. Euler's method runs here, with noise (Euler-Maruyama:
// x += f dt + g sqrt(dt) xi) and bounds; the engine integrates with every other method.
#include <math.h>
#include <string.h>

#include "blocks/signal/dynamics.h"
#include "numeric/integrator.h"

typedef struct {
  TecStatements equations;
  TecEntries initial, inputs, noise, bounds;
  int method;
  double tolerance;
  TecEquations sorted;
  TecNames states;
  const TecProgram **start;  // by state
  const TecProgram *derive, *update;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, equations, TEC_STATEMENTS, .required = true,
              .help = "`dx/dt = ...` for each variable, and any `name = ...` that they share"),
    TEC_PARAM(Config, initial, TEC_ENTRIES,
              .help = "`name: value` pairs, which also give the shapes; by default zero"),
    TEC_PARAM(Config, inputs, TEC_ENTRIES, .help = "a list of names, or `name: size` pairs"),
    TEC_PARAM(Config, method, TEC_CHOICE, .choices = tec_integrator_methods,
              .help = "by default rkf45, or euler with noise or bounds; bsimp, msbdf and rk4imp "
                      "are for stiff systems"),
    TEC_PARAM(Config, tolerance, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1e-8",
              .help = "absolute and relative error per substep, for adaptive methods"),
    TEC_PARAM(
        Config, noise, TEC_ENTRIES,
        .help = "`name: g` adds g dW to that variable; g is per square root of the time unit"),
    TEC_PARAM(Config, bounds, TEC_ENTRIES,
              .help = "`name: [low, high]` clips that variable after each step"),
    {0},
};

static void choose_method(TecBlock *block, Config *config) {
  bool needs_euler = config->noise.count > 0 || config->bounds.count > 0;
  if (!tec_given(block, "method")) {
    config->method = needs_euler ? TEC_METHOD_EULER : TEC_METHOD_RKF45;
  } else if (needs_euler && config->method != TEC_METHOD_EULER) {
    tec_block_error(block, "method", "`noise` and `bounds` need `method: euler`");
  }
  if (config->method <= TEC_METHOD_RK4 && tec_given(block, "tolerance")) {
    tec_block_error(block, "tolerance",
                    "a method with a fixed step has no `tolerance`; its error depends on `dt`");
  }
}

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  TecArena *arena = tec_block_arena(block);
  if (!tec_declare_equations(block, config->equations, &config->sorted)) return;
  config->states = tec_equations_states(arena, &config->sorted);
  choose_method(block, config);
  tec_check_entries_name(block, config->initial, config->states);
  tec_check_entries_name(block, config->noise, config->states);
  tec_check_entries_name(block, config->bounds, config->states);
  tec_add_named_inputs(block, config->inputs, TEC_REQUIRED);
  config->start = TEC_NEW_ARRAY(arena, const TecProgram *, config->states.count);
  TEC_EACH(name, config->states) {
    size_t port = tec_add_output(block, (TecPort){*name, TEC_SIGNAL, TEC_STATE, NULL});
    const TecExpr *value = tec_find_entry(config->initial, *name);
    config->start[port] = value ? tec_block_array(block, value, TEC_NO_VARIABLES, NULL) : NULL;
    tec_set_output_shape(block, port,
                         config->start[port] ? tec_program_shape(config->start[port]) : TEC_SCALAR);
  }
}

static const TecExpr *binary(TecArena *arena, const char *name, const TecExpr *a,
                             const TecExpr *b) {
  return tec_expr_call(arena, a->place, name, (const TecExpr *[]){a, b}, 2);
}

// The derivatives, then every increment from the old state, then the new state.
static TecStatements euler_step(const TecBlock *block, const Config *config) {
  TecArena *arena = tec_block_arena(block);
  TecStatements step = tec_equations_program(arena, &config->sorted);
  TecStatements moves = {0};
  TEC_EACH(equation, config->sorted.derivatives) {
    TecPlace place = equation->place;
    const TecExpr *rate = tec_expr_name(arena, place, equation->target);
    const TecExpr *noise = tec_find_entry(config->noise, equation->derived);
    if (noise) {
      const TecExpr *scale = tec_expr_number(arena, place, 1 / sqrt(tec_dt(block)));
      const TecExpr *kick = binary(arena, "*", binary(arena, "*", noise, scale),
                                   tec_expr_call(arena, place, "normal", NULL, 0));
      TEC_APPEND(arena, step,
                 (TecStatement){equation->target, .value = binary(arena, "+", rate, kick),
                                .place = place});
    }
    const TecExpr *next =
        binary(arena, "+", tec_expr_name(arena, place, equation->derived),
               binary(arena, "*", rate, tec_expr_number(arena, place, tec_dt(block))));
    const TecExpr *bounds = tec_find_entry(config->bounds, equation->derived);
    if (bounds && bounds->kind == TEC_EXPR_LIST && bounds->count == 2) {
      next = tec_expr_call(arena, bounds->place, "clip",
                           (const TecExpr *[]){next, bounds->args[0], bounds->args[1]}, 3);
    } else if (bounds) {
      tec_error(tec_block_diagnostics(block), bounds->place, "bounds are written [low, high]");
    }
    TEC_APPEND(arena, moves, (TecStatement){equation->derived, .value = next, .place = place});
  }
  TEC_EACH(move, moves) TEC_APPEND(arena, step, *move);
  return step;
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  TecArena *arena = tec_block_arena(block);
  TecVariables variables = {0};
  for (size_t i = 0; i < config->states.count; i++) {
    TecShape shape = tec_output_shape(block, i);
    TEC_APPEND(arena, variables, (TecVariable){config->states.items[i], shape, .writable = true});
    TEC_APPEND(arena, variables,
               (TecVariable){config->sorted.derivatives.items[i].target, shape, .writable = true});
  }
  tec_append_input_variables(block, config->inputs, 0, &variables);
  if (!tec_check_distinct(block, "inputs", variables)) return;
  config->derive =
      tec_block_statements(block, tec_equations_program(arena, &config->sorted), variables, NULL);
  if (config->derive && config->method == TEC_METHOD_EULER) {
    config->update = tec_block_statements(block, euler_step(block, config), variables, NULL);
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t count = config->states.count;
  const double **arrays = tec_buffer(instance, 2 * count + config->inputs.count, sizeof(double *));
  TecSystemPart *parts = tec_buffer(instance, count, sizeof *parts);
  for (size_t i = 0; i < count; i++) {
    size_t size = tec_output_size(tec_block(instance), i);
    parts[i] = (TecSystemPart){tec_output(instance, i), tec_doubles(instance, size), size};
    if (config->start[i]) {
      memcpy(parts[i].values,
             tec_evaluate(instance, config->start[i], config->states.items[i], NULL),
             size * sizeof(double));
    }
    arrays[2 * i] = parts[i].values;
    arrays[2 * i + 1] = parts[i].derivatives;
  }
  for (size_t i = 0; i < config->inputs.count; i++) arrays[2 * count + i] = tec_input(instance, i);
  TecMachine *machine = tec_machine(instance, config->update ? config->update : config->derive,
                                    "noise", arrays, NULL);
  if (config->update) {
    tec_on(instance, TEC_ADVANCE, tec_machine_run, machine);
  } else {
    tec_integrate(instance, (TecSystem){config->method, config->tolerance, parts, count,
                                        tec_machine_run, machine});
  }
}

const TecBlockType tec_ode_block = {
    "ode",
    "Differential equations. Blocks that feed each other and share a method are solved as one "
    "system.",
    PARAMS,
    sizeof(Config),
    .more_ports = "one input for each name in `inputs`, and one output for each variable",
    .declare = declare,
    .check = check,
    .build = build,
};
