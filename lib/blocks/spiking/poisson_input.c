// Background input without cells or synapses: in each step each target gets `weight` times its own
// Poisson count of mean rate dt. A count is how many of the distribution's steps a random word
// passes.
#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <math.h>

#include "blocks/spiking/activity.h"
#include "tectum/kernel.h"

// Counts beyond 7 deviations, and 14 more, are rarer than one random word in 2^32.
enum { MOST_PER_STEP = 10000, DEVIATIONS = 7, MOST_LEVELS = 2 * DEVIATIONS * (100 + 1) + 2 };

typedef struct {
  double rate, weight;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, rate, TEC_NUMBER, .unit = TEC_RATE, .range = TEC_NON_NEGATIVE,
              .required = true, .tunable = true,
              .help = "of all the spikes that one target gets, such as `1000 * 10 Hz`"),
    TEC_PARAM(Config, weight, TEC_NUMBER, .required = true, .tunable = true,
              .help = "what each spike adds"),
    {0},
};

static void check(TecBlock *block) {
  TecShape out;
  if (tec_target_shape(block, &out)) {
    tec_set_output_shape(block, 0, out);
  } else {
    tec_block_error(block, NULL, "connect this `poisson_input` to a variable of `neurons`");
  }
}

typedef struct {
  TecInstance *instance;
  const Config *config;
  const TecClock *clock;
  TecStream stream;
  double *out;
  const bool *is_heard;
  size_t count, tasks;
  unsigned fewest;
  size_t level_count;
  uint32_t levels[MOST_LEVELS];
} Background;

static void tune(void *data) {
  Background *self = data;
  double mean = self->config->rate * self->clock->dt;
  self->level_count = self->fewest = 0;
  if (mean > MOST_PER_STEP)
    tec_fail(self->instance, "its `rate` is past the limit of %d spikes in a step", MOST_PER_STEP);
  if (mean > MOST_PER_STEP || mean == 0) return;
  self->fewest = (unsigned)fmax(mean - DEVIATIONS * sqrt(mean), 0);
  for (unsigned spikes = self->fewest; self->level_count < MOST_LEVELS; spikes++) {
    double level = round(gsl_cdf_poisson_P(spikes, mean) * 0x1p32);
    if (!(level < 0x1p32)) break;
    self->levels[self->level_count++] = (uint32_t)level;
  }
}

TEC_KERNEL static void serve_share(void *data, size_t task) {
  enum { BATCH = TEC_RANDOM_BATCH, GROUP = TEC_RANDOM_GROUP };
  const Background *self = data;
  size_t batches = (self->count + BATCH - 1) / BATCH;
  double weight = self->config->weight;
  size_t end = tec_task_start(batches, task + 1, self->tasks);
  for (size_t batch = tec_task_start(batches, task, self->tasks); batch < end; batch++) {
    size_t count = MIN(self->count - batch * BATCH, BATCH);
    size_t groups = (count + GROUP - 1) / GROUP;
    uint32_t words[BATCH];
    int32_t spikes[BATCH];
    tec_random_words(self->stream, self->clock->steps, batch * (BATCH / GROUP), groups, words);
    for (size_t i = 0; i < groups * GROUP; i++) spikes[i] = (int32_t)self->fewest;
    for (size_t k = 0; k < self->level_count; k++) {
      for (size_t i = 0; i < groups * GROUP; i++) spikes[i] += words[i] >= self->levels[k];
    }
    for (size_t i = 0; i < count; i++) self->out[batch * BATCH + i] += weight * spikes[i];
  }
}

static void deliver(void *data) {
  Background *self = data;
  if (*self->is_heard) tec_parallel(self->instance, self->tasks, serve_share, self);
}

static void build(TecInstance *instance) {
  size_t count = tec_output_size(tec_block(instance), 0);
  Background *self = TEC_SELF(instance, Background);
  *self = (Background){instance,
                       tec_params(instance),
                       tec_clock(instance),
                       tec_noise_stream(instance, "spikes"),
                       tec_output(instance, 0),
                       tec_receiver_enabled(instance, 0),
                       count,
                       .tasks = tec_cell_tasks(instance, count)};
  tec_on(instance, TEC_TUNE, tune, self);
  tec_on(instance, TEC_DELIVER, deliver, self);
}

const TecBlockType tec_poisson_input_block = {
    "poisson_input",
    "Many independent random spikes into each cell, at no cost in synapses.",
    PARAMS,
    sizeof(Config),
    .outputs = TEC_PORTS({"out", TEC_JUMPS, 0, "for one variable of `neurons`"}),
    .declare = tec_await_target,
    .check = check,
    .build = build,
};
