// Recursive least squares. With g = P x and d = forgetting + x . g, each step makes
// W -= (W x - target) g^T / d and P = (P - g g^T / d) / forgetting, from P = I / alpha.
#include <math.h>
#include <string.h>

#include "blocks/reservoir/readout.h"
#include "numeric/linalg.h"
#include "numeric/vector.h"

enum { CORRECTED = TEC_READOUT_OWN_OUTPUT };
// Writing P costs more than reading it, so this many of its updates are made together.
enum { DEFERRED = 16 };

typedef struct {
  TecReadoutConfig readout;
  double alpha, forgetting;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, alpha, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1e-6",
              .help = "the ridge penalty it starts with; smaller learns faster"),
    TEC_PARAM(Config, forgetting, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "1",
              .tunable = true, .help = "how much each step discounts the earlier ones"),
    TEC_READOUT_PARAMS,
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  tec_declare_readout(block);
  if (config->forgetting == 0)
    tec_block_error(block, "forgetting", "`forgetting` must be above 0; 1 forgets nothing");
}

static void check(TecBlock *block) {
  tec_check_readout(block);
  tec_set_output_shape(block, CORRECTED, tec_output_shape(block, TEC_READOUT_OUT));
}

// P = scale (matrix - the sum of v v^T over the deferred rows v).
typedef struct {
  double scale;
  uint64_t updates;
} Progress;

typedef struct {
  TecReadout readout;
  size_t size, stride;  // with the bias as one more feature
  Progress *progress;
  double *matrix, *deferred, *x, *corrected;
} Rls;

static void catch_up(const Rls *self) {
  tec_gram_update(self->matrix, self->size, self->stride, self->progress->scale,
                  -self->progress->scale, self->deferred, DEFERRED);
  self->progress->scale = 1;
}

static void learn(const Rls *self) {
  const TecReadout *readout = &self->readout;
  double forgetting = ((const Config *)tec_params(readout->instance))->forgetting;
  double scale = self->progress->scale;
  size_t pending = self->progress->updates++ % DEFERRED;
  double *v = self->deferred + pending * self->stride;
  memcpy(self->x, readout->in, readout->features * sizeof(double));
  tec_symmetric_vector(v, self->matrix, self->size, self->stride, self->x);
  for (const double *earlier = self->deferred; earlier < v; earlier += self->stride)
    tec_add_scaled(v, -tec_dot(earlier, self->x, self->size), earlier, self->size);
  double divisor = forgetting + scale * tec_dot(v, self->x, self->size);
  if (!(divisor > 0 && isfinite(divisor))) {
    tec_fail(readout->instance,
             "its estimate broke down: the input is not finite, or `alpha` is "
             "too small, or `forgetting` too far below 1");
  }
  for (size_t i = 0; i < readout->outputs; i++) {
    double error = readout->out[i] - readout->target[i];
    double step = -error * scale / divisor;
    tec_add_scaled(readout->weights.values + i * readout->features, step, v, readout->features);
    if (readout->config->bias) readout->bias[i] += step * v[readout->features];
    self->corrected[i] = readout->target[i] + error * forgetting / divisor;
  }
  double root = sqrt(scale / divisor);
  for (size_t i = 0; i < self->size; i++) v[i] *= root;
  self->progress->scale = scale / forgetting;
  if (pending + 1 == DEFERRED) catch_up(self);
}

static void respond(void *data) {
  const Rls *self = data;
  if (tec_readout_learns(&self->readout)) {
    learn(self);
  } else if (tec_readout_is_open(&self->readout)) {
    memcpy(self->corrected, self->readout.out, self->readout.outputs * sizeof(double));
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  Rls *self = TEC_SELF(instance, Rls);
  tec_build_readout(instance, &self->readout);
  self->size = self->readout.features + config->readout.bias;
  self->stride = tec_padded(self->size);
  size_t row_bytes = self->stride * sizeof(double);
  self->progress = tec_raw_state(instance, "progress", sizeof(Progress), TEC_LEARNED);
  self->matrix = tec_raw_state(instance, "inverse", self->size * row_bytes, TEC_LEARNED);
  self->deferred = tec_raw_state(instance, "deferred", DEFERRED * row_bytes, TEC_LEARNED);
  self->x = tec_doubles(instance, self->size);
  self->corrected = tec_output(instance, CORRECTED);
  self->progress->scale = 1;
  self->x[self->size - 1] = 1;
  for (size_t i = 0; i < self->size; i++) self->matrix[i * self->stride + i] = 1 / config->alpha;
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_rls_block = {
    "rls",
    "A linear readout that learns in every step, by recursive least squares.",
    PARAMS,
    sizeof(Config),
    TEC_READOUT_INPUTS(TEC_DIRECT),
    TEC_READOUT_OUTPUTS({"corrected", TEC_SIGNAL, TEC_DIRECT,
                         "the output after learning from this step, which FORCE feeds back"}),
    .declare = declare,
    .check = check,
    .build = build,
};
