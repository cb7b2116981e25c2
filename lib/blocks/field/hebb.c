// Gated second-order Hebbian learning (Sandamirskaya 2014), by Euler's method:
//   tau dW(y, x)/dt = gate (post(y) pre(x) - W(y, x) d),
// where the decay d is pre(x), post(y) or 1.
#include "blocks/field/stability.h"
#include "tectum/kernel.h"

enum { GATE, WEIGHTS, PRE, POST };
enum { SOURCE_GATED, TARGET_GATED, PLAIN };

typedef struct {
  double tau;
  int rule;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, tau, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE, .required = true,
              .help = "the time constant of the weights"),
    TEC_PARAM(
        Config, rule, TEC_CHOICE,
        .choices = (const char *const[]){"source_gated", "target_gated", "plain", NULL},
        .fallback = "source_gated",
        .help = "which weights decay: those from active sites, those to active sites, or all"),
    {0},
};

static void declare(TecBlock *block) {
  tec_check_step(block, "tau", ((const Config *)tec_config(block))->tau);
  tec_set_input_shape(block, GATE, TEC_SCALAR);
}

static void check(TecBlock *block) {
  TecShape weights = tec_input_shape(block, WEIGHTS);
  tec_set_input_shape(block, POST, TEC_VECTOR(weights.axes[0]));
  tec_set_input_shape(block, PRE, TEC_VECTOR(weights.axes[1]));
}

typedef struct {
  const TecWeights *weights;
  const double *gate, *pre, *post;  // the gate is NULL unless it is connected
  int rule;
  double rate;
} Hebb;

TEC_KERNEL static void learn(void *data) {
  const Hebb self = *(const Hebb *)data;
  const TecWeights weights = *self.weights;
  double rate = self.gate ? self.rate * *self.gate : self.rate;
  double by_source = self.rule == SOURCE_GATED;
  for (size_t y = 0; rate != 0 && y < weights.target_count; y++) {
    double *row = weights.values + y * weights.stride;
    double post = self.post[y];
    double decay = self.rule == TARGET_GATED ? post : 1 - by_source;
#pragma omp simd
    for (size_t x = 0; x < weights.source_count; x++)
      row[x] += rate * (post * self.pre[x] - row[x] * (decay + by_source * self.pre[x]));
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecBlock *block = tec_block(instance);
  Hebb *self = TEC_SELF(instance, Hebb);
  *self = (Hebb){tec_published(instance, WEIGHTS),
                 tec_input_connected(block, GATE) ? tec_input(instance, GATE) : NULL,
                 tec_input(instance, PRE),
                 tec_input(instance, POST),
                 config->rule,
                 tec_dt(block) / config->tau};
  if (self->weights->starts) tec_fail(instance, "`hebb` needs the dense weights of a `transform`");
  tec_on(instance, TEC_LEARN, learn, self);
}

const TecBlockType tec_hebb_block = {
    "hebb",
    "Gated Hebbian learning of a `transform` between nodes or fields of any shapes.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(
        {"gate", TEC_SIGNAL, 0, "multiplies the rate, if connected"},
        {"weights", TEC_WEIGHTS, TEC_REQUIRED, "the transform of the connection that names it"},
        {"pre", TEC_SIGNAL, TEC_REQUIRED, "the source's output, which `learn` connects"},
        {"post", TEC_SIGNAL, TEC_REQUIRED, "the target's output, which `learn` connects"}),
    .declare = declare,
    .check = check,
    .build = build,
};
