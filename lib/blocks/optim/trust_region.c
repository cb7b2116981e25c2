// Cumulative step-size adaptation (Hansen 2016, arXiv:1604.00772, equations 43 and 44):
//   P = (1 - c) P + sqrt(c (2 - c) mu) sum of reward z,  radius *= exp(c / damping (|P| / chi -
//   1)),
// where chi is the length that P has when the rewards are random.
#include "blocks/optim/batch.h"
#include "numeric/small.h"

enum { READOUTS, REWARDS, RESTART, START, GAIN };

typedef struct {
  double largest;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, largest, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1",
              .help = "the radius never exceeds this"),
    {0},
};

static void declare(TecBlock *block) {
  tec_single_inputs(block, RESTART, GAIN);
  tec_single_outputs(block, 0, 0);
}

typedef struct {
  const TecBatch *readouts, *rewards;
  const double *restart, *start, *gain;
  size_t size;
  double largest;
  double *out, *radius, *path, *positive, *mean;
} Region;

static void respond(void *data) {
  const Region *self = data;
  if (*self->restart != 0) memset(self->path, 0, self->size * sizeof(double));
  double radius = *self->restart != 0 ? *self->start : *self->radius * *self->gain;
  *self->out = *self->radius = tec_min(radius, self->largest);
}

static void advance(void *data) {
  const Region *self = data;
  size_t count = tec_paired_rows(self->readouts, self->rewards);
  if (count == 0) return;
  double d = (double)self->size;
  double mu = tec_positive_rewards(self->rewards, count, self->positive);
  double rate = (mu + 2) / (d + mu + 5);
  double damping = 1 + rate + 2 * tec_max(sqrt((mu - 1) / (d + 1)) - 1, 0);
  double chi = sqrt(d) * (1 - 1 / (4 * d) + 1 / (21 * d * d));
  double admit = sqrt(rate * (2 - rate) * mu);
  tec_small_product(self->mean, self->positive, self->readouts->rows, 1, count, self->size);
  double squares = 0;
  for (size_t i = 0; i < self->size; i++) {
    self->path[i] = (1 - rate) * self->path[i] + admit * self->mean[i];
    squares += self->path[i] * self->path[i];
  }
  *self->radius *= exp(tec_min(1, rate / damping * (sqrt(squares) / chi - 1)));
}

static void build(TecInstance *instance) {
  size_t size = tec_input_width(tec_block(instance), READOUTS);
  Region *self = TEC_SELF(instance, Region);
  *self = (Region){tec_input_batch(instance, READOUTS),
                   tec_input_batch(instance, REWARDS),
                   tec_input(instance, RESTART),
                   tec_input_or(instance, START, 0.4),
                   tec_input_or(instance, GAIN, 1),
                   size,
                   ((const Config *)tec_params(instance))->largest,
                   tec_output(instance, 0),
                   tec_state(instance, "radius", 1, TEC_DYNAMIC),
                   tec_state(instance, "path", size, TEC_DYNAMIC),
                   tec_doubles(instance, tec_input_capacity(tec_block(instance), READOUTS)),
                   tec_doubles(instance, size)};
  *self->radius = 0.4;
  tec_on(instance, TEC_RESPOND, respond, self);
  tec_on(instance, TEC_ADVANCE, advance, self);
}

const TecBlockType tec_trust_region_block = {
    "trust_region",
    "The radius of a search. It grows while successive steps agree, and shrinks while they cancel.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"readouts", TEC_BATCH, TEC_REQUIRED, "the generation's z, of unit variance"},
              TEC_REWARDS_PORT, TEC_RESTART_PORT,
              {"start", TEC_SIGNAL, TEC_DIRECT, "the radius after a restart; by default 0.4"},
              {"gain", TEC_SIGNAL, TEC_DIRECT, "a factor to apply in this step; by default 1"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the radius"}),
    .declare = declare,
    .build = build,
};
