// The rates are those of Hansen (2016), The CMA evolution strategy: a tutorial, table 1.
#include "blocks/optim/adaptation.h"

#include "numeric/vector.h"

enum { READOUTS, OFFSETS, REWARDS, RESTART };
enum { MIXING, GAIN, NARROWEST };

const TecParam tec_adaptation_params[] = {
    TEC_DIMENSIONS_PARAM(TecAdaptationConfig),
    TEC_PARAM(TecAdaptationConfig, rate, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "1",
              .tunable = true, .help = "scales the standard learning rates; 0 learns nothing"),
    {0},
};

const TecPort tec_adaptation_inputs[] = {
    {"readouts", TEC_BATCH, TEC_REQUIRED, "the generation's z, of unit variance"},
    {"offsets", TEC_BATCH, TEC_REQUIRED, "the generation's y = z M"},
    TEC_REWARDS_PORT,
    TEC_RESTART_PORT,
    {0},
};

const TecPort tec_adaptation_outputs[] = {
    {"mixing", TEC_SIGNAL, TEC_DIRECT, "M, scaled to a mean variance of 1"},
    {"gain", TEC_SIGNAL, TEC_STATE, "the factor that this scaling took out in the last step"},
    {"narrowest", TEC_SIGNAL, TEC_DIRECT, "an estimate of the smallest variance"},
    {0},
};

void tec_adaptation_declare(TecBlock *block) {
  int64_t size = ((const TecAdaptationConfig *)tec_config(block))->dimensions;
  if (!tec_check_dimensions(block, size)) return;
  tec_single_inputs(block, RESTART, RESTART);
  tec_set_output_shape(block, MIXING, TEC_MATRIX(size, size));
  tec_single_outputs(block, GAIN, NARROWEST);
}

void tec_adaptation_check(TecBlock *block) {
  size_t size = tec_output_shape(block, MIXING).axes[0];
  if (tec_check_width(block, READOUTS, "readouts", size))
    tec_check_width(block, OFFSETS, "offsets", size);
}

TEC_KERNEL void tec_adaptation_gather(const TecAdaptation *self, const TecBatch *rows,
                                      double punishment) {
  size_t size = self->size;
  double d = (double)size;
  double rate = (4 + self->mu / d) / (d + 4 + 2 * self->mu / d);
  double admit = sqrt(rate * (2 - rate) * self->mu);
  tec_small_product(self->mean, self->positive, rows->rows, 1, self->count, size);
  for (size_t i = 0; i < size; i++)
    self->trace[i] = (1 - rate) * self->trace[i] + admit * self->mean[i];
  for (size_t row = 0; row < self->count; row++) {
    const double *z = self->readouts->rows + row * size;
    double reward = self->rewards->rows[row];
    double scales[] = {1, punishment * d / (tec_dot_inline(z, z, size) + 1e-30)};
    reward *= scales[reward < 0];
#pragma omp simd
    for (size_t i = 0; i < size; i++)
      self->weighted[row * size + i] = reward * rows->rows[row * size + i];
  }
  tec_small_cross(self->product, self->weighted, self->offsets->rows, size, self->count, size);
}

TEC_KERNEL void tec_adaptation_normalise(const TecAdaptation *self) {
  size_t total = tec_padded(self->size * self->size);
  *self->gain = sqrt(tec_dot_padded(self->mixing, self->mixing, total) / (double)self->size);
  double inverse = 1 / *self->gain;
#pragma omp simd
  for (size_t i = 0; i < total; i++) self->mixing[i] *= inverse;
}

static void start(const TecAdaptation *self) {
  tec_set_identity(self->mixing, self->size);
  if (self->covariance) tec_set_identity(self->covariance, self->size);
  memset(self->trace, 0, self->size * sizeof(double));
  *self->generations = 0;
  *self->narrowest = 1;
}

typedef struct {
  TecAdaptation rule;
  double *narrowest;  // the output
} Block;

static void respond(void *data) {
  const Block *block = data;
  const TecAdaptation *self = &block->rule;
  if (*self->restart != 0) start(self);
  memcpy(self->out, self->mixing, self->size * self->size * sizeof(double));
  *block->narrowest = *self->narrowest;
}

static void advance(void *data) {
  *((const TecAdaptation *)data)->gain = 1;
}

static void learn_generation(void *data) {
  TecAdaptation *self = data;
  double rate = self->config->rate;
  self->count = tec_paired_rows(self->readouts, self->rewards);
  if (self->count == 0 || self->offsets->count < self->count || rate == 0) return;
  double d = (double)self->size;
  double mu = self->mu = tec_positive_rewards(self->rewards, self->count, self->positive);
  self->trace_rate = tec_min(0.5, rate * 2 / ((d + 1.3) * (d + 1.3) + mu));
  self->batch_rate =
      tec_min(1 - self->trace_rate, rate * 2 * (mu - 1.75 + 1 / mu) / ((d + 2) * (d + 2) + mu));
  ++*self->generations;
  self->learn(self);
}

TecAdaptation *tec_adaptation_build(TecInstance *instance, void (*learn)(const TecAdaptation *)) {
  size_t size = tec_input_width(tec_block(instance), READOUTS);
  size_t capacity = tec_input_capacity(tec_block(instance), READOUTS);
  Block *block = TEC_SELF(instance, Block);
  block->narrowest = tec_output(instance, NARROWEST);
  block->rule = (TecAdaptation){tec_params(instance),
                                size,
                                tec_input_batch(instance, READOUTS),
                                tec_input_batch(instance, OFFSETS),
                                tec_input_batch(instance, REWARDS),
                                tec_input(instance, RESTART),
                                tec_output(instance, MIXING),
                                tec_output(instance, GAIN),
                                tec_state(instance, "smallest variance", 1, TEC_DYNAMIC),
                                tec_state(instance, "matrix", size * size, TEC_DYNAMIC),
                                tec_state(instance, "trace", size, TEC_DYNAMIC),
                                tec_state(instance, "generations", 1, TEC_DYNAMIC),
                                .positive = tec_doubles(instance, capacity),
                                .mean = tec_doubles(instance, size),
                                .weighted = tec_doubles(instance, capacity * size),
                                .product = tec_doubles(instance, size * size),
                                .learn = learn};
  start(&block->rule);
  *block->rule.gain = 1;
  tec_on(instance, TEC_RESPOND, respond, block);
  tec_on(instance, TEC_ADVANCE, advance, &block->rule);
  tec_on(instance, TEC_LEARN, learn_generation, &block->rule);
  return &block->rule;
}
