// Prescribed error sensitivity (MacNeil and Eliasmith 2011): W -= (rate dt / n) error trace^T,
// where the trace filters the n senders' activity and already holds this step's.
#include <math.h>

#include "blocks/signal/ports.h"
#include "numeric/vector.h"

enum { ERROR, WEIGHTS, PRE };

typedef struct {
  double rate, tau;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, rate, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "1e-4",
              .tunable = true, .help = "the learning rate"),
    TEC_PARAM(Config, tau, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_NON_NEGATIVE,
              .fallback = "5 ms", .help = "the time constant of the activity trace"),
    {0},
};

static void check(TecBlock *block) {
  TecShape weights = tec_input_shape(block, WEIGHTS);
  tec_set_input_shape(block, ERROR, TEC_VECTOR(weights.axes[0]));
  tec_set_input_shape(block, PRE, TEC_VECTOR(weights.axes[1]));
}

typedef struct {
  const Config *config;
  const TecWeights *weights;
  const double *error, *activity;
  double *trace;
  double dt, keep;
} Pes;

TEC_KERNEL static void update_trace(void *data) {
  const Pes self = *(const Pes *)data;
  size_t count = self.weights->source_count;
#pragma omp simd
  for (size_t i = 0; i < count; i++)
    self.trace[i] = self.keep * self.trace[i] + (1 - self.keep) * self.activity[i];
}

static void learn(void *data) {
  const Pes *self = data;
  const TecWeights *weights = self->weights;
  tec_add_outer(weights->values, weights->target_count, weights->source_count, weights->stride,
                -self->config->rate * self->dt / (double)weights->source_count, self->error,
                self->trace);
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecWeights *weights = tec_published(instance, WEIGHTS);
  double dt = tec_clock(instance)->dt;
  if (weights->starts) tec_fail(instance, "`pes` needs dense weights: decoders or a transform");
  Pes *self = TEC_SELF(instance, Pes);
  *self = (Pes){config,
                weights,
                tec_input(instance, ERROR),
                tec_input(instance, PRE),
                tec_state(instance, "trace", weights->source_count, TEC_DYNAMIC),
                dt,
                config->tau > 0 ? exp(-dt / config->tau) : 0};
  tec_on(instance, TEC_ADVANCE, update_trace, self);
  tec_on(instance, TEC_LEARN, learn, self);
}

const TecBlockType tec_pes_block = {
    "pes",
    "Error-driven learning of decoders or a transform.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"error", TEC_SIGNAL, TEC_REQUIRED, "the actual output minus the wanted one"},
              {"weights", TEC_WEIGHTS, TEC_REQUIRED,
               "a connection gives them by naming this rule in `learn`"},
              {"pre", TEC_SIGNAL, TEC_REQUIRED, "the senders' activity, which `learn` connects"}),
    .check = check,
    .build = build,
};
