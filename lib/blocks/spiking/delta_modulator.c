// Each value has a level, which starts at zero. When the value is a whole step above or below its
// level, a cell fires and the level moves one step that way. So step (ups - downs) tracks the
// value.
#include "blocks/spiking/activity.h"

typedef struct {
  double step;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, step, TEC_NUMBER, .range = TEC_POSITIVE, .required = true, .tunable = true,
              .help = "the change that one spike stands for"),
    {0},
};

static void check(TecBlock *block) {
  tec_declare_spiking(block, 2 * tec_input_size(block, 0));
}

typedef struct {
  const Config *config;
  const double *in;
  double *level;
  size_t count;
  TecSpikes *spikes;
} Modulator;

static void follow(const Modulator *self, double direction, size_t first_cell) {
  for (size_t i = 0; i < self->count; i++) {
    if (!(direction * (self->in[i] - self->level[i]) >= self->config->step)) continue;
    self->level[i] += direction * self->config->step;
    self->spikes->cells[self->spikes->count++] = (uint32_t)(first_cell + i);
  }
}

static void advance(void *data) {
  const Modulator *self = data;
  self->spikes->count = 0;
  follow(self, 1, 0);
  follow(self, -1, self->count);
}

static void build(TecInstance *instance) {
  size_t count = tec_input_size(tec_block(instance), 0);
  Modulator *self = TEC_SELF(instance, Modulator);
  *self = (Modulator){tec_params(instance), tec_input(instance, 0),
                      tec_state(instance, "level", count, TEC_DYNAMIC), count,
                      tec_output_spikes(instance, 0)};
  tec_on(instance, TEC_ADVANCE, advance, self);
  tec_build_activity(instance);
}

const TecBlockType tec_delta_modulator_block = {
    "delta_modulator",
    "Spikes that report each rise and fall of a signal by a fixed step.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_REQUIRED, "n values"}),
    TEC_SPIKING_OUTPUTS("n cells for rises, then n for falls"),
    .check = check,
    .build = build,
};
