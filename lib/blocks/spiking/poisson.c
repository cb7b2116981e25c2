// Each cell fires with probability rate dt in each step. Candidates are drawn at the highest rate
// and thinned (Lewis and Shedler 1979), so the cost follows the spikes rather than the cells.
#include "blocks/spiking/activity.h"
#include "numeric/trials.h"

typedef struct {
  int64_t count;
  const TecExpr *rate;
  const TecProgram *rates;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, count, TEC_INTEGER, .range = TEC_POSITIVE,
              .help = "how many cells; by default one for each value of the input"),
    TEC_PARAM(Config, rate, TEC_EXPRESSION, .unit = TEC_RATE, .fallback = "0", .tunable = true,
              .help = "a rate for all cells or for each, which the input adds to"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  if (config->count == 0) return;
  tec_set_input_shape(block, 0, TEC_VECTOR(config->count));
  tec_declare_spiking(block, (size_t)config->count);
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  if (!tec_input_connected(block, 0) && !tec_given(block, "rate"))
    tec_block_error(block, NULL, "a `poisson` needs a `rate`, or a signal that gives one");
  TecShape each = TEC_VECTOR(tec_input_size(block, 0));
  tec_declare_spiking(block, each.axes[0]);
  config->rates = tec_block_tunable_array(block, config->rate, &each);
}

typedef struct {
  TecInstance *instance;
  const TecClock *clock;
  const double *in, *base;
  double *rates;
  size_t count;
  double highest;
  TecTrials trials;
  TecSpikes *spikes;
} Poisson;

TEC_KERNEL static void update_rates(void *data) {
  Poisson *self = data;
  double highest = 0;
  int is_valid = 1;
  double dt = self->clock->dt;
#pragma omp simd reduction(max : highest) reduction(& : is_valid)
  for (size_t i = 0; i < self->count; i++) {
    double rate = self->rates[i] = self->base[i] + self->in[i];
    highest = tec_max(rate, highest);
    is_valid &= rate * dt <= 1 + 1e-12;
  }
  if (!is_valid) {
    tec_fail(self->instance,
             "a rate is above one spike per step of `dt` (%g), or not a number; `poisson_input` "
             "has no such limit",
             1 / dt);
  }
  self->highest = highest;
  tec_trials_set_chance(&self->trials, tec_min(highest * dt, 1));
}

static void draw(void *data) {
  Poisson *self = data;
  TecTrials *trials = &self->trials;
  uint32_t count = 0;
  tec_trials_start(trials, self->clock->steps);
  for (size_t cell = tec_trials_gap(trials); cell < self->count;
       cell += 1 + tec_trials_gap(trials)) {
    self->spikes->cells[count] = (uint32_t)cell;
    count += tec_trials_uniform(trials) * self->highest < self->rates[cell];
  }
  self->spikes->count = count;
}

static void build(TecInstance *instance) {
  static const uint64_t ONCE = 0;
  const Config *config = tec_params(instance);
  size_t count = tec_input_size(tec_block(instance), 0);
  double *base = tec_doubles(instance, count);
  Poisson *self = TEC_SELF(instance, Poisson);
  *self = (Poisson){instance,
                    tec_clock(instance),
                    tec_input(instance, 0),
                    base,
                    tec_doubles(instance, count),
                    count,
                    .trials.stream = tec_noise_stream(instance, "spikes"),
                    .spikes = tec_output_spikes(instance, 0)};
  tec_on(instance, TEC_TUNE, tec_machine_run,
         tec_array_machine(instance, config->rates, "rate", NULL, base, &ONCE));
  tec_on(instance, tec_input_connected(tec_block(instance), 0) ? TEC_ADVANCE : TEC_TUNE,
         update_rates, self);
  tec_on(instance, TEC_ADVANCE, draw, self);
  tec_build_activity(instance);
}

const TecBlockType tec_poisson_block = {
    "poisson",
    "Independent random spikes, at a constant rate or one that a signal gives.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_BROADCAST, "rates; a negative one counts as zero"}),
    TEC_SPIKING_OUTPUTS("the cells that fired"),
    .declare = declare,
    .check = check,
    .build = build,
};
