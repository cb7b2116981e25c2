// Carries spikes through their delays, and adds the weights of those that arrive. Threads share
// out the targets, so each target's sum keeps its order whatever their number.
#include <glib.h>
#include <math.h>

#include "blocks/spiking/activity.h"
#include "blocks/spiking/projection.h"

enum { EVENTS_WORTH_THREADS = 1000, LINES_AHEAD = 4, TARGETS_PER_CACHE_LINE = 16 };
enum { SHORT_LINE = 8, EVENTS_AT_ONCE = 512 };

// A spike on its way. It reaches the lines up to `end` one after another.
typedef struct {
  uint32_t line, end;
  uint32_t wait;  // in steps, before it reaches `line`
} Flight;

// A line's short-term state just after its last spike; all zeros when rested.
typedef struct {
  double in_use, depleted;
  uint64_t step;
} Resources;

typedef struct {
  TecInstance *instance;
  const TecProjection *config;
  TecSynapseTable *table;
  const TecSpikes *spikes;
  double *out;
  const bool *is_heard;
  double scale, weight;  // `weight` is that of all synapses, if they have no values
  size_t tasks, mean_line_length;

  Flight *flights;
  uint64_t *flight_count;
  size_t capacity;  // of flights, and of arrivals
  uint32_t *arrived;

  Resources *resources;
  double *efficacies;  // by arrival
} Delivery;

static void launch(const Delivery *self) {
  const TecSynapseTable *table = self->table;
  size_t count = *self->flight_count;
  if (count + self->spikes->count > self->capacity) {
    tec_fail(self->instance, "a source fires more than once in a step");
    return;
  }
  for (uint32_t i = 0; i < self->spikes->count; i++) {
    uint32_t source = self->spikes->cells[i];
    uint32_t line = table->first_lines[source];
    Flight flight = {line, table->first_lines[source + 1], table->arrivals.lines[line].delay};
    if (flight.line < flight.end) self->flights[count++] = flight;
  }
  *self->flight_count = count;
}

// Which spikes are due cannot be predicted, so they are picked out without a branch.
static void fly(const Delivery *self) {
  const TecSynapseLine *lines = self->table->arrivals.lines;
  Flight *flights = self->flights;
  uint32_t *due = self->arrived;
  size_t count = *self->flight_count;
  size_t arrived = 0;
  for (size_t i = 0; i < count; i++) {
    due[arrived] = (uint32_t)i;
    arrived += flights[i].wait-- == 0;
  }
  for (size_t n = arrived; n-- > 0;) {
    Flight *flight = &flights[due[n]];
    uint32_t line = self->arrived[n] = flight->line++;
    flight->wait = lines[line + 1].delay - lines[line].delay - 1;
    if (flight->line == flight->end) *flight = flights[--count];
  }
  *self->flight_count = count;
  self->table->arrivals.count = arrived;
}

static double fading(double time, double tau) {
  return tau > 0 ? exp(-time / tau) : 0;
}

// At a spike u += U (1 - u), the synapse passes on u x, and x -= u x. Between spikes u decays to 0
// and x recovers to 1.
static void release(const Delivery *self) {
  const TecShortTerm *model = &self->config->short_term;
  const TecArrivals *arrivals = &self->table->arrivals;
  const TecClock *clock = tec_clock(self->instance);
  for (size_t n = 0; n < arrivals->count; n++) {
    Resources *line = &self->resources[arrivals->reached[n]];
    double time = (double)(clock->steps - line->step) * clock->dt;
    double in_use = line->in_use * fading(time, model->facilitation);
    double depleted = line->depleted * fading(time, model->depression);
    in_use += model->use * (1 - in_use);
    self->efficacies[n] = in_use * (1 - depleted);
    *line = (Resources){in_use, depleted + self->efficacies[n], clock->steps};
  }
}

// The first synapse in [first, end) whose target is `target` or later. It has no branch to
// mispredict.
static size_t first_from(const uint32_t *targets, size_t first, size_t end, size_t target) {
  if (first == end) return first;
  for (size_t count = end - first; count > 1; count -= count / 2)
    first += targets[first + count / 2 - 1] < target ? count / 2 : 0;
  return first + (targets[first] < target);
}

static void prefetch_line(const TecSynapseTable *table, size_t n) {
  const TecArrivals *arrivals = &table->arrivals;
  if (n + LINES_AHEAD < arrivals->count)
    __builtin_prefetch(&arrivals->lines[arrivals->reached[n + LINES_AHEAD]]);
  if (n >= arrivals->count) return;
  size_t first = arrivals->lines[arrivals->reached[n]].first;
  size_t end = MIN(arrivals->lines[arrivals->reached[n] + 1].first,
                   first + (size_t)8 * TARGETS_PER_CACHE_LINE);
  for (size_t k = first; k < end; k += TARGETS_PER_CACHE_LINE)
    __builtin_prefetch(&table->weights.targets[k]);
  __builtin_prefetch(&table->weights.targets[end]);
}

// Serves the targets in [low, high).
static void add_weights(const Delivery *self, size_t low, size_t high) {
  const TecArrivals *arrivals = &self->table->arrivals;
  const uint32_t *targets = self->table->weights.targets;
  const double *values = self->table->weights.values;
  double *restrict out = self->out;
  for (size_t n = 0; n < LINES_AHEAD; n++) prefetch_line(self->table, n);
  for (size_t n = 0; n < arrivals->count; n++) {
    prefetch_line(self->table, n + LINES_AHEAD);
    size_t first = arrivals->lines[arrivals->reached[n]].first;
    size_t end = arrivals->lines[arrivals->reached[n] + 1].first;
    if (low > 0) first = first_from(targets, first, end, low);
    if (high < self->table->weights.target_count) end = first_from(targets, first, end, high);
    double scale = self->efficacies ? self->scale * self->efficacies[n] : self->scale;
    if (values) {
      for (size_t k = first; k < end; k++) out[targets[k]] += scale * values[k];
    } else {
      double weight = scale * self->weight;
#pragma GCC unroll 4
      for (size_t k = first; k < end; k++) out[targets[k]] += weight;
    }
  }
}

static void add_events(const Delivery *self, const uint32_t *synapses, size_t count) {
  const TecWeights *weights = &self->table->weights;
  for (size_t i = 0; i < count; i++)
    self->out[weights->targets[synapses[i]]] +=
        self->scale * (weights->values ? weights->values[synapses[i]] : self->weight);
}

// A loop over each short line would mostly be mispredicted, so their synapses are listed first.
static void add_short_lines(const Delivery *self) {
  const TecArrivals *arrivals = &self->table->arrivals;
  uint32_t synapses[EVENTS_AT_ONCE + SHORT_LINE];
  size_t count = 0;
  for (size_t n = 0; n < arrivals->count; n++) {
    const TecSynapseLine *line = &arrivals->lines[arrivals->reached[n]];
    for (uint32_t k = line->first; k < line[1].first; k += SHORT_LINE) {
      for (uint32_t i = 0; i < SHORT_LINE; i++) synapses[count + i] = k + i;
      count += MIN(line[1].first - k, SHORT_LINE);
      if (count < EVENTS_AT_ONCE) continue;
      add_events(self, synapses, count);
      count = 0;
    }
  }
  add_events(self, synapses, count);
}

static void serve_share(void *data, size_t task) {
  const Delivery *self = data;
  size_t count = self->table->weights.target_count;
  add_weights(self, tec_task_start(count, task, self->tasks),
              tec_task_start(count, task + 1, self->tasks));
}

static void deliver(void *data) {
  Delivery *self = data;
  TecArrivals *arrivals = &self->table->arrivals;
  if (self->flights) {
    launch(self);
    fly(self);
  } else {
    arrivals->count = self->spikes->count;
  }
  if (arrivals->count == 0) return;
  if (self->resources) release(self);
  if (!*self->is_heard) return;
  if (self->mean_line_length < SHORT_LINE && !self->efficacies) {
    add_short_lines(self);
  } else if (self->tasks > 1 && arrivals->count * self->mean_line_length >= EVENTS_WORTH_THREADS) {
    tec_parallel(self->instance, self->tasks, serve_share, self);
  } else {
    add_weights(self, 0, self->table->weights.target_count);
  }
}

static void fall_silent(void *table) {
  ((TecSynapseTable *)table)->arrivals.count = 0;
}

// Only the count is reset, so memory past the spikes in flight is never touched.
static void build_flights(Delivery *self) {
  TecSynapseTable *table = self->table;
  for (size_t source = 0; source < table->weights.source_count; source++) {
    size_t end = table->first_lines[source + 1];
    self->capacity +=
        1 + (end > table->first_lines[source] ? table->arrivals.lines[end - 1].delay : 0);
  }
  self->flights =
      tec_raw_state(self->instance, "flights", self->capacity * sizeof(Flight), TEC_LASTING);
  self->flight_count = tec_raw_state(self->instance, "flight_count", sizeof(uint64_t), TEC_DYNAMIC);
  table->arrivals.reached = self->arrived =
      tec_buffer(self->instance, self->capacity, sizeof(uint32_t));
}

static void show_weight(void *data) {
  const Delivery *self = data;
  const TecWeights *weights = &self->table->weights;
  for (size_t k = 0; k < weights->starts[weights->source_count]; k++)
    weights->values[k] = self->weight;
}

void tec_build_delivery(TecInstance *instance, double scale) {
  static const uint64_t ONCE = 0;
  const TecProjection *config = tec_params(instance);
  TecSynapseTable *table = tec_build_synapse_table(instance);
  if (!table) return;
  size_t lines = table->arrivals.line_count;
  Delivery *self = TEC_SELF(instance, Delivery);
  *self = (Delivery){instance,
                     config,
                     table,
                     tec_input_spikes(instance, 0),
                     tec_output(instance, TEC_PROJECTION_OUT),
                     tec_receiver_enabled(instance, TEC_PROJECTION_OUT),
                     scale,
                     .mean_line_length = table->arrivals.lines[lines].first / MAX(lines, 1)};
  self->tasks = tec_cell_tasks(instance, table->weights.target_count);
  if (config->delays.kind != TEC_SAME || config->delay_steps > 0 || config->short_term.use > 0) {
    build_flights(self);
  } else {
    table->arrivals.reached = self->spikes->cells;
  }
  if (config->short_term.use > 0) {
    self->resources = tec_raw_state(instance, "resources", lines * sizeof(Resources), TEC_DYNAMIC);
    self->efficacies = tec_doubles(instance, self->capacity);
  }
  if (config->weights.kind == TEC_SAME) {
    tec_on(
        instance, TEC_TUNE, tec_machine_run,
        tec_array_machine(instance, config->weights.program, "weight", NULL, &self->weight, &ONCE));
  }
  if (config->weight->has_live && table->weights.values)
    tec_on(instance, TEC_TUNE, show_weight, self);
  tec_publish(instance, TEC_PROJECTION_WEIGHTS, &table->weights);
  tec_on(instance, TEC_DELIVER, deliver, self);
  tec_on(instance, TEC_DISABLE, fall_silent, table);
}
