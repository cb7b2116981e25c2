// A rule written as statements about one synapse. The synapses that an event touches are copied to
// short arrays, the statements run on those as vectors, and the results are copied back.
#include <glib.h>
#include <math.h>
#include <string.h>

#include "blocks/learning/rule.h"
#include "blocks/learning/traces.h"
#include "blocks/spiking/lists.h"
#include "expr/equations.h"
#include "expr/parts.h"

enum { BATCH = 256 };
enum { CONTINUOUS, ON_PRE, ON_POST, MOMENTS };
enum { WEIGHT, FIRST_TRACE };

typedef enum { PER_SOURCE, PER_TARGET, SHARED } Scope;

typedef struct {
  size_t port;
  Scope scope;
} Input;

typedef struct {
  TecRule rule;
  TecEntries traces, inputs, pre_inputs, post_inputs;
  TecStatements continuous, on_pre, on_post;
  TecVariables variables;  // w, the traces, then the signals
  TEC_LIST(Input) signals;
  double *taus;
  const TecProgram *programs[MOMENTS];
  bool *uses[MOMENTS];  // by variable
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, traces, TEC_ENTRIES,
              .help = "`name: tau` pairs: variables of each synapse that start at 0 and decay; "
                      "`inf` for never"),
    TEC_PARAM(Config, on_pre, TEC_STATEMENTS,
              .help = "assignments to `w` and the traces when a spike arrives"),
    TEC_PARAM(Config, on_post, TEC_STATEMENTS, .help = "the same, when the target fires"),
    TEC_PARAM(Config, continuous, TEC_STATEMENTS,
              .help = "`dw/dt = ...`, and likewise for traces, for every synapse in every step"),
    TEC_PARAM(Config, inputs, TEC_ENTRIES, .help = "names of signals with one value"),
    TEC_PARAM(Config, pre_inputs, TEC_ENTRIES,
              .help = "names of signals with one value per source"),
    TEC_PARAM(Config, post_inputs, TEC_ENTRIES,
              .help = "names of signals with one value per target"),
    TEC_BOUNDS_PARAM,
    {0},
};

static TecStatements statements_at(const Config *config, size_t moment) {
  return (const TecStatements[]){config->continuous, config->on_pre, config->on_post}[moment];
}

static void add_signal(TecBlock *block, const char *name, Scope scope, unsigned flags) {
  Config *config = tec_config(block);
  TecArena *arena = tec_block_arena(block);
  size_t port = tec_add_input(block, (TecPort){name, TEC_SIGNAL, flags, "the rule reads it"});
  TEC_APPEND(arena, config->signals, (Input){port, scope});
  TEC_APPEND(arena, config->variables,
             (TecVariable){name, .shape = scope == SHARED ? TEC_SCALAR : TEC_VECTOR(BATCH)});
}

static void add_signals(TecBlock *block, TecEntries entries, Scope scope) {
  static const char *TAKEN[] = {"gate", "weights", "pre", "post"};
  TEC_EACH(entry, entries) {
    if (entry->value || tec_names_find((TecNames){TAKEN, TEC_COUNT(TAKEN)}, entry->name) >= 0) {
      tec_error(tec_block_diagnostics(block), entry->place,
                "expected a list of names other than `gate`, `weights`, `pre` and `post`");
    }
    add_signal(block, entry->name, scope, TEC_REQUIRED | (scope == SHARED ? 0 : TEC_BROADCAST));
  }
}

static void add_traces(TecBlock *block, Config *config) {
  TecArena *arena = tec_block_arena(block);
  config->taus = TEC_NEW_ARRAY(arena, double, config->traces.count);
  for (size_t i = 0; i < config->traces.count; i++) {
    const TecEntry *entry = &config->traces.items[i];
    TEC_APPEND(arena, config->variables,
               (TecVariable){entry->name, TEC_VECTOR(BATCH), .writable = true});
    TecNumbers tau = entry->value ? tec_read_numbers(block, entry->value) : (TecNumbers){0};
    if (entry->value && !tau.values) continue;
    if (tau.count == 1 && *tau.values > 0 &&
        (isinf(*tau.values) || entry->value->time_power == tec_in_seconds(block))) {
      config->taus[i] = *tau.values;
      continue;
    }
    tec_error(tec_block_diagnostics(block), entry->place,
              "a trace needs a positive time constant, as in `%s: %s`", entry->name,
              tec_in_seconds(block) ? "20 ms" : "20");
  }
}

// `pre` and `post` carry spikes if the rule acts on them, and otherwise the activity.
static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  if (config->continuous.count + config->on_pre.count + config->on_post.count == 0)
    tec_block_error(block, NULL, "a `plasticity` needs `on_pre`, `on_post` or `continuous`");
  TEC_APPEND(tec_block_arena(block), config->variables,
             (TecVariable){"w", TEC_VECTOR(BATCH), .writable = true});
  add_traces(block, config);
  for (Scope side = PER_SOURCE; side <= PER_TARGET; side++) {
    const char *name = side == PER_SOURCE ? "pre" : "post";
    if (statements_at(config, ON_PRE + side).count > 0) {
      tec_add_input(block, (TecPort){name, TEC_SPIKES, TEC_REQUIRED, "`learn` connects it"});
    } else {
      add_signal(block, name, side, TEC_REQUIRED);
    }
  }
  add_signals(block, config->inputs, SHARED);
  add_signals(block, config->pre_inputs, PER_SOURCE);
  add_signals(block, config->post_inputs, PER_TARGET);
}

// One step of Euler's method, in which every slope is taken before any variable changes.
static TecStatements euler_step(const TecBlock *block, const Config *config) {
  TecArena *arena = tec_block_arena(block);
  TecEquations equations;
  if (!tec_equations_sort(arena, tec_block_diagnostics(block), config->continuous, &equations))
    return (TecStatements){0};
  TecStatements statements = equations.definitions;
  TEC_EACH(definition, statements) {
    TEC_EACH(variable, config->variables) {
      if (strcmp(variable->name, definition->target) != 0) continue;
      tec_error(tec_block_diagnostics(block), definition->place,
                "`%s` is a variable; its rate of change is written `d%s/dt = ...`", variable->name,
                variable->name);
    }
  }
  TEC_EACH(slope, equations.derivatives)
    TEC_APPEND(arena, statements,
               (TecStatement){slope->target, .value = slope->value, .place = slope->place});
  TEC_EACH(slope, equations.derivatives) {
    TecPlace place = slope->place;
    const TecExpr *move[] = {tec_expr_number(arena, place, tec_dt(block)),
                             tec_expr_name(arena, place, slope->target)};
    const TecExpr *sum[] = {tec_expr_name(arena, place, slope->derived),
                            tec_expr_call(arena, place, "*", move, 2)};
    TEC_APPEND(arena, statements,
               (TecStatement){slope->derived, .value = tec_expr_call(arena, place, "+", sum, 2),
                              .place = place});
  }
  return statements;
}

static bool is_plain(const TecExpr *expr) {
  bool plain = tec_expr_acts_on_each(expr) && !expr->has_draw && tec_shape_size(expr->shape) == 1;
  for (size_t i = 0; plain && i < expr->count; i++) plain = is_plain(expr->args[i]);
  return plain;
}

static void compile(const TecBlock *block, Config *config, size_t moment) {
  TecArena *arena = tec_block_arena(block);
  TecStatements statements =
      moment == CONTINUOUS ? euler_step(block, config) : statements_at(config, moment);
  TecNames names = {0};
  TecExprs uses = {0};
  TEC_EACH(variable, config->variables) TEC_APPEND(arena, names, variable->name);
  TEC_EACH(statement, statements) {
    TEC_APPEND(arena, uses, tec_expr_name(arena, statement->place, statement->target));
    tec_expr_collect_names(arena, statement->value, &uses);
    if (!statement->indexed && is_plain(statement->value)) continue;
    tec_error(
        tec_block_diagnostics(block), statement->place,
        "a rule acts on one synapse, so it takes no arrays or draws; pass those in as inputs");
  }
  config->uses[moment] = TEC_NEW_ARRAY(arena, bool, names.count);
  TEC_EACH(use, uses) {
    int position = tec_names_find(names, (*use)->name);
    if (position >= 0) config->uses[moment][position] = true;
  }
  if (statements.count > 0)
    config->programs[moment] = tec_block_statements(block, statements, config->variables, NULL);
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  TecShape weights = tec_input_shape(block, TEC_RULE_WEIGHTS);
  const size_t sizes[] = {weights.axes[1], weights.axes[0], 1};
  tec_check_rule(block);
  TEC_EACH(input, config->signals)
    tec_set_input_shape(block, input->port, TEC_VECTOR(sizes[input->scope]));
  if (!tec_check_distinct(block, "traces", config->variables)) return;
  for (size_t moment = 0; moment < MOMENTS; moment++) compile(block, config, moment);
}

// The synapses [first, end) of the fan of one line or target, which stand in the batch from `at`
// on.
typedef struct {
  TecFan fan;
  Scope side;
  size_t cell, first, end, at;
} Piece;

typedef struct {
  const TecInstance *instance;
  const Config *config;
  TecEvents events;
  TecGate gate;
  TecTraces *traces;
  uint32_t *line_sources;
  double **arrays;  // by variable
  TecMachine *machines[MOMENTS];
  size_t moment, count, piece_count;  // of the batch being gathered
  Piece pieces[BATCH];
} Plasticity;

#define EACH_SYNAPSE(n, piece) for (size_t n = (piece).first; n < (piece).end; n++)

TEC_INLINE void take(double *restrict batch, const double *values, double scale, Piece piece) {
  EACH_SYNAPSE(n, piece)
  batch[piece.at + n - piece.first] = values[tec_fan_place(&piece.fan, n)] * scale;
}

TEC_INLINE void take_signal(double *restrict batch, const double *signal, Scope scope, Piece piece,
                            const uint32_t *line_sources) {
  batch += piece.at;
  if (scope == piece.side) {
    double value = signal[scope == PER_SOURCE ? line_sources[piece.cell] : piece.cell];
    EACH_SYNAPSE(n, piece) batch[n - piece.first] = value;
  } else if (scope == PER_SOURCE && piece.fan.ends) {
    EACH_SYNAPSE(n, piece) batch[n - piece.first] = signal[line_sources[piece.fan.ends[n]]];
  } else {
    EACH_SYNAPSE(n, piece) batch[n - piece.first] = signal[tec_fan_end(&piece.fan, n)];
  }
}

TEC_KERNEL static void load(const Plasticity *self) {
  const Config *config = self->config;
  const bool *uses = config->uses[self->moment];
  for (size_t k = 0; k < self->piece_count; k++) {
    const Piece piece = self->pieces[k];
    take(self->arrays[WEIGHT], self->events.weights->values, 1, piece);
    size_t variable = FIRST_TRACE;
    for (size_t i = 0; i < config->traces.count; i++, variable++) {
      if (uses[variable])
        take(self->arrays[variable], self->traces[i].stored, *self->traces[i].scale, piece);
    }
    TEC_EACH(input, config->signals) {
      if (uses[variable] && input->scope != SHARED)
        take_signal(self->arrays[variable], tec_input(self->instance, input->port), input->scope,
                    piece, self->line_sources);
      variable++;
    }
  }
}

TEC_INLINE void put_weights(double *restrict weights, const double *batch, TecRule rule,
                            TecGate gate, Piece piece) {
  EACH_SYNAPSE(n, piece) {
    double *weight = &weights[tec_fan_place(&piece.fan, n)];
    double change = tec_gate_at(gate, tec_fan_end(&piece.fan, n)) *
                    (batch[piece.at + n - piece.first] - *weight);
    *weight = change == 0 ? *weight : tec_bounded(&rule, *weight + change);
  }
}

TEC_KERNEL static void store(const Plasticity *self) {
  const Config *config = self->config;
  double *weights = self->events.weights->values;
  bool learns = tec_learning(self->instance);
  for (size_t k = 0; k < self->piece_count; k++) {
    const Piece piece = self->pieces[k];
    for (size_t i = 0; i < config->traces.count; i++) {
      if (!config->uses[self->moment][FIRST_TRACE + i]) continue;
      double *restrict stored = self->traces[i].stored;
      const double *batch = self->arrays[FIRST_TRACE + i] + piece.at;
      double growth = 1 / *self->traces[i].scale;
      EACH_SYNAPSE(n, piece) stored[tec_fan_place(&piece.fan, n)] = batch[n - piece.first] * growth;
    }
    if (!learns) continue;
    if (piece.side == PER_TARGET || self->gate.stride == 0) {
      double gate = tec_gate_at(self->gate, piece.cell);
      put_weights(weights, self->arrays[WEIGHT], config->rule, (TecGate){&gate, 0}, piece);
    } else {
      put_weights(weights, self->arrays[WEIGHT], config->rule, self->gate, piece);
    }
  }
}

static void run_batch(Plasticity *self) {
  if (self->count == 0) return;
  load(self);
  tec_machine_run_part(self->machines[self->moment], BATCH, 0, self->count);
  store(self);
  self->count = self->piece_count = 0;
}

// `cell` is a line or a target.
static void add_fan(Plasticity *self, Scope side, size_t cell) {
  TecFan fan = (side == PER_SOURCE ? tec_fan_out : tec_fan_in)(&self->events, cell);
  for (size_t first = 0; first < fan.count;) {
    size_t length = MIN(fan.count - first, BATCH - self->count);
    self->pieces[self->piece_count++] =
        (Piece){fan, side, cell, first, first + length, self->count};
    first += length;
    self->count += length;
    if (self->count == BATCH) run_batch(self);
  }
}

static void add_touched(Plasticity *self) {
  const TecEvents *events = &self->events;
  if (self->moment == ON_PRE) {
    size_t count = 0;
    const uint32_t *lines = tec_arrived(events, &count);
    for (size_t n = 0; n < count; n++) add_fan(self, PER_SOURCE, lines[n]);
  } else if (self->moment == ON_POST) {
    for (size_t n = 0; n < events->post->count; n++)
      add_fan(self, PER_TARGET, events->post->cells[n]);
  } else if (events->weights->starts) {
    for (size_t line = 0; line < events->line_count; line++) add_fan(self, PER_SOURCE, line);
  } else {
    for (size_t target = 0; target < events->weights->target_count; target++)
      add_fan(self, PER_TARGET, target);
  }
}

static void step(void *data) {
  Plasticity *self = data;
  for (size_t i = 0; i < self->config->traces.count; i++) tec_traces_decay(&self->traces[i]);
  for (self->moment = 0; self->moment < MOMENTS; self->moment++) {
    if (!self->machines[self->moment]) continue;
    add_touched(self);
    run_batch(self);
  }
}

static uint32_t *find_line_sources(TecInstance *instance, const TecEvents *events) {
  const TecWeights *weights = events->weights;
  uint32_t *sources = tec_buffer(instance, events->line_count, sizeof(uint32_t));
  for (uint32_t line = 0, source = 0; line < events->line_count; line++) {
    while (weights->arrivals && source + 1 < weights->source_count &&
           weights->starts[source + 1] <= weights->arrivals->lines[line].first)
      source++;
    sources[line] = weights->arrivals ? source : line;
  }
  return sources;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  Plasticity *self = TEC_SELF(instance, Plasticity);
  self->instance = instance;
  self->config = config;
  self->events =
      tec_events(instance, config->on_pre.count ? tec_input_spikes(instance, TEC_RULE_PRE) : NULL,
                 config->on_post.count ? tec_input_spikes(instance, TEC_RULE_POST) : NULL);
  self->gate = tec_gate(instance);
  self->line_sources = find_line_sources(instance, &self->events);
  self->traces = tec_buffer(instance, config->traces.count, sizeof(TecTraces));
  for (size_t i = 0; i < config->traces.count; i++) {
    self->traces[i] = tec_traces(
        instance, tec_format(tec_run_arena(instance), "trace %s", config->traces.items[i].name),
        tec_weight_places(self->events.weights), config->taus[i]);
  }
  self->arrays = tec_buffer(instance, config->variables.count, sizeof(double *));
  size_t variable = 0;
  for (; variable < FIRST_TRACE + config->traces.count; variable++)
    self->arrays[variable] = tec_doubles(instance, BATCH);
  TEC_EACH(input, config->signals)
    self->arrays[variable++] = input->scope == SHARED ? (double *)tec_input(instance, input->port)
                                                      : tec_doubles(instance, BATCH);
  for (size_t moment = 0; moment < MOMENTS; moment++) {
    if (config->programs[moment])
      self->machines[moment] = tec_machine(instance, config->programs[moment], "rule",
                                           (const double *const *)self->arrays, NULL);
  }
  // Not at TEC_LEARN, since the traces go on while a phase has learning off.
  tec_on(instance, TEC_RESET, step, self);
}

const TecBlockType tec_plasticity_block = {
    "plasticity",
    "A learning rule of your own, as statements about one synapse and its weight `w`.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(TEC_GATE_PORT, TEC_WEIGHTS_PORT(TEC_REQUIRED)),
    .more_ports =
        "`pre` and `post`, which `learn` connects: spikes if the rule has `on_pre` or "
        "`on_post`, else activities that it can read; one input for each name in the lists of "
        "inputs",
    .declare = declare,
    .check = check,
    .build = build,
};
