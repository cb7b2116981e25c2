// A += rate (sum of reward x - A), over the rewarded points x.
#include "blocks/optim/batch.h"
#include "numeric/small.h"

enum { POINTS, REWARDS, RESTART, START };

typedef struct {
  int64_t dimensions;
  double rate;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_PARAM(Config, rate, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "1", .tunable = true,
              .help = "how much of the way it moves in a generation"),
    {0},
};

static void declare(TecBlock *block) {
  TecShape point = TEC_VECTOR(((const Config *)tec_config(block))->dimensions);
  tec_single_inputs(block, RESTART, RESTART);
  tec_set_input_shape(block, START, point);
  tec_set_output_shape(block, 0, point);
}

static void check(TecBlock *block) {
  tec_check_width(block, POINTS, "points", tec_output_size(block, 0));
}

typedef struct {
  const Config *config;
  const TecBatch *points, *rewards;
  const double *restart, *start;
  double *out, *position, *positive, *target;
} Attractor;

static void respond(void *data) {
  const Attractor *self = data;
  size_t bytes = (size_t)self->config->dimensions * sizeof(double);
  if (*self->restart != 0) memcpy(self->position, self->start, bytes);
  memcpy(self->out, self->position, bytes);
}

static void advance(void *data) {
  const Attractor *self = data;
  size_t size = (size_t)self->config->dimensions;
  size_t count = tec_paired_rows(self->points, self->rewards);
  if (count == 0) return;
  tec_positive_rewards(self->rewards, count, self->positive);
  tec_small_product(self->target, self->positive, self->points->rows, 1, count, size);
  for (size_t i = 0; i < size; i++)
    self->position[i] += self->config->rate * (self->target[i] - self->position[i]);
}

static void build(TecInstance *instance) {
  size_t size = tec_output_size(tec_block(instance), 0);
  Attractor *self = TEC_SELF(instance, Attractor);
  *self = (Attractor){tec_params(instance),
                      tec_input_batch(instance, POINTS),
                      tec_input_batch(instance, REWARDS),
                      tec_input(instance, RESTART),
                      tec_input(instance, START),
                      tec_output(instance, 0),
                      tec_state(instance, "position", size, TEC_DYNAMIC),
                      tec_doubles(instance, tec_input_capacity(tec_block(instance), POINTS)),
                      tec_doubles(instance, size)};
  tec_on(instance, TEC_RESPOND, respond, self);
  tec_on(instance, TEC_ADVANCE, advance, self);
}

const TecBlockType tec_attractor_block = {
    "attractor",
    "The centre of a search, drawn to the rewarded points of each generation.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"points", TEC_BATCH, TEC_REQUIRED, "the generation"}, TEC_REWARDS_PORT,
              TEC_RESTART_PORT, {"start", TEC_SIGNAL, TEC_DIRECT, "where a restart puts it"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the centre"}),
    .declare = declare,
    .check = check,
    .build = build,
};
