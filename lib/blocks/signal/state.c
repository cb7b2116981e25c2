// Variables that change by ordered assignments: timers, counters, the world of a task.
#include <string.h>

#include "blocks/signal/ports.h"

typedef struct {
  const TecExpr *when;
  TecStatements update;
  const TecProgram *condition, *program;
} Event;

typedef struct {
  TecEntries variables, inputs;
  const TecExpr *when;
  TecStatements update;
  TEC_LIST(Event) events;
  bool learned;
  TEC_LIST(Event) all_events;
  const TecProgram **initial;
} Config;

#define EVENT_PARAMS(Struct, is_required)                              \
  TEC_PARAM(Struct, update, TEC_STATEMENTS, .required = (is_required), \
            .help = "assignments, made in order"),                     \
      TEC_PARAM(Struct, when, TEC_EXPRESSION,                          \
                .help = "the condition for them; by default every step")

static const TecParam EVENT[] = {EVENT_PARAMS(Event, true), {0}};

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, variables, TEC_ENTRIES, .required = true,
              .help = "`name: initial value` pairs; a list of names starts at zero"),
    TEC_PARAM(Config, inputs, TEC_ENTRIES, .help = "a list of names, or `name: size` pairs"),
    EVENT_PARAMS(Config, false),
    TEC_PARAM(Config, events, TEC_GROUPS, .fields = EVENT, .size = sizeof(Event),
              .help = "more updates, each with its own condition, tried in order"),
    TEC_PARAM(Config, learned, TEC_FLAG, .fallback = "false",
              .help = "the variables survive resets, and change only while learning is on"),
    {0},
};

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  TecArena *arena = tec_block_arena(block);
  tec_add_named_inputs(block, config->inputs, TEC_REQUIRED);
  config->initial = TEC_NEW_ARRAY(arena, const TecProgram *, config->variables.count);
  TEC_EACH(variable, config->variables) {
    size_t port = tec_add_output(
        block,
        (TecPort){variable->name, TEC_SIGNAL, TEC_STATE | (config->learned ? TEC_KEPT : 0), NULL});
    const TecExpr *value =
        variable->value ? variable->value : tec_expr_number(arena, variable->place, 0);
    config->initial[port] = tec_block_array(block, value, TEC_NO_VARIABLES, NULL);
    if (config->initial[port])
      tec_set_output_shape(block, port, tec_program_shape(config->initial[port]));
  }
  if (config->when && config->update.count == 0)
    tec_block_error(block, "when", "`when` needs an `update`");
  if (config->update.count > 0)
    TEC_APPEND(arena, config->all_events, (Event){config->when, .update = config->update});
  TEC_EACH(event, config->events) TEC_APPEND(arena, config->all_events, *event);
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  TecVariables variables = {0};
  for (size_t i = 0; i < config->variables.count; i++) {
    TEC_APPEND(tec_block_arena(block), variables,
               (TecVariable){config->variables.items[i].name, tec_output_shape(block, i),
                             .writable = true});
  }
  tec_append_input_variables(block, config->inputs, 0, &variables);
  if (!tec_check_distinct(block, "inputs", variables)) return;
  TEC_EACH(event, config->all_events) {
    if (event->when)
      event->condition = tec_block_formula(block, event->when, variables, &TEC_SCALAR);
    event->program = tec_block_statements(block, event->update, variables, NULL);
  }
}

typedef struct {
  TecMachine *condition, *update;
  double holds;
} Trigger;

static void fire_if_due(void *data) {
  Trigger *trigger = data;
  if (trigger->condition) tec_machine_run(trigger->condition);
  if (trigger->holds != 0) tec_machine_run(trigger->update);
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t count = config->variables.count;
  const double **arrays = tec_buffer(instance, count + config->inputs.count, sizeof(double *));
  for (size_t i = 0; i < count; i++) {
    arrays[i] =
        memcpy(tec_output(instance, i),
               tec_evaluate(instance, config->initial[i], config->variables.items[i].name, NULL),
               tec_output_size(tec_block(instance), i) * sizeof(double));
  }
  for (size_t i = 0; i < config->inputs.count; i++) arrays[count + i] = tec_input(instance, i);
  for (size_t i = 0; i < config->all_events.count; i++) {
    const Event *event = &config->all_events.items[i];
    Trigger *trigger = TEC_SELF(instance, Trigger);
    trigger->holds = 1;
    trigger->update =
        tec_machine(instance, event->program, tec_format(tec_run_arena(instance), "update %zu", i),
                    arrays, NULL);
    if (event->condition) {
      trigger->condition =
          tec_machine(instance, event->condition,
                      tec_format(tec_run_arena(instance), "when %zu", i), arrays, &trigger->holds);
    }
    tec_on(instance, config->learned ? TEC_LEARN : TEC_ADVANCE, fire_if_due, trigger);
  }
}

const TecBlockType tec_state_block = {
    "state",
    "Variables that change by assignments, in every step or on an event. The new values show in "
    "the next step.",
    PARAMS,
    sizeof(Config),
    .more_ports = "one input for each name in `inputs`, and one output for each variable",
    .declare = declare,
    .check = check,
    .build = build,
};
