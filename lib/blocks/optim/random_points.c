#include "blocks/optim/batch.h"

enum { UNIFORM, NORMAL };

typedef struct {
  int64_t dimensions, capacity;
  int distribution;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_CAPACITY_PARAM(Config),
    TEC_PARAM(Config, distribution, TEC_CHOICE,
              .choices = (const char *const[]){"uniform", "normal", NULL}, .fallback = "uniform",
              .help = "uniform in the unit box, or standard normal"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  tec_single_inputs(block, 0, 0);
  tec_declare_batch(block, 0, config->capacity, config->dimensions);
}

typedef struct {
  const Config *config;
  const double *count;
  TecBatch *out;
  TecStream stream;
  const TecClock *clock;
} Points;

static void respond(void *data) {
  const Points *self = data;
  self->out->count = tec_row_count(*self->count, (size_t)self->config->capacity);
  size_t total = self->out->count * (size_t)self->config->dimensions;
  if (self->config->distribution == NORMAL) {
    tec_random_normal(self->stream, self->clock->steps, 0, total, self->out->rows);
    return;
  }
  tec_random_uniform(self->stream, self->clock->steps, 0, total, self->out->rows);
  for (size_t i = 0; i < total; i++) self->out->rows[i] = 2 * self->out->rows[i] - 1;
}

static void build(TecInstance *instance) {
  Points *self = TEC_SELF(instance, Points);
  *self = (Points){tec_params(instance), tec_input_or(instance, 0, INFINITY),
                   tec_output_batch(instance, 0), tec_noise_stream(instance, "points"),
                   tec_clock(instance)};
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_random_points_block = {
    "random_points",
    "A batch of independent random points in each step.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(TEC_COUNT_PORT),
    TEC_PORTS({"out", TEC_BATCH, TEC_DIRECT, "the points"}),
    .declare = declare,
    .build = build,
};
