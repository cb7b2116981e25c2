// Time to first spike. Each window reads the input as it starts: a value of 1 or more fires in the
// window's first step, smaller ones later in proportion, and 0 or less not at all.
#include <math.h>

#include "blocks/spiking/activity.h"

typedef struct {
  double window;
  size_t steps;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, window, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE, .required = true,
              .help = "a value x fires after (1 - x) times this; then the next window starts"),
    {0},
};

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  tec_whole_steps(block, "window", config->window, &config->steps);
  tec_declare_spiking(block, tec_input_size(block, 0));
}

typedef struct {
  const double *in;
  double *due;  // the step of the window in which each cell fires, or -1
  uint64_t *step;
  size_t count, steps;
  TecSpikes *spikes;
} Latency;

static void advance(void *data) {
  const Latency *self = data;
  double steps = (double)self->steps;
  for (size_t i = 0; *self->step == 0 && i < self->count; i++) {
    double wait = floor((1 - self->in[i]) * steps + 1e-9);
    self->due[i] = self->in[i] > 0 ? fmin(fmax(wait, 0), steps - 1) : -1;
  }
  self->spikes->count = 0;
  for (uint32_t i = 0; i < self->count; i++) {
    if (self->due[i] == (double)*self->step) self->spikes->cells[self->spikes->count++] = i;
  }
  *self->step = (*self->step + 1) % self->steps;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t count = tec_input_size(tec_block(instance), 0);
  Latency *self = TEC_SELF(instance, Latency);
  *self = (Latency){tec_input(instance, 0),
                    tec_state(instance, "due", count, TEC_DYNAMIC),
                    tec_raw_state(instance, "step", sizeof(uint64_t), TEC_DYNAMIC),
                    count,
                    config->steps,
                    tec_output_spikes(instance, 0)};
  tec_on(instance, TEC_ADVANCE, advance, self);
  tec_build_activity(instance);
}

const TecBlockType tec_latency_block = {
    "latency",
    "One spike per value and window: the larger the value, the earlier.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_REQUIRED, "values between 0 and 1"}),
    TEC_SPIKING_OUTPUTS("one cell for each value"),
    .check = check,
    .build = build,
};
