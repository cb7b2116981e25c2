// The weights as the measured phase or trial ends. Absent synapses do not count.
#include <math.h>

#include "blocks/signal/ports.h"

enum { MEAN, STD, LEAST, MOST, COUNT, FRACTION, STATISTICS };

typedef struct {
  int statistic;
  double above, below;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(
        Config, statistic, TEC_CHOICE, .fallback = "mean",
        .choices = (const char *const[]){"mean", "std", "min", "max", "count", "fraction", NULL},
        .help = "of the weights between `above` and `below`; `fraction` is their share of all"),
    TEC_PARAM(Config, above, TEC_NUMBER, .fallback = "-inf",
              .help = "counts only weights over this"),
    TEC_PARAM(Config, below, TEC_NUMBER, .fallback = "inf",
              .help = "counts only weights under this"),
    {0},
};

typedef struct {
  const Config *config;
  const TecWeights *weights;
  double *result;
} Meter;

// Welford's (1962) running mean and squared deviations.
static void sample(void *data, double t) {
  (void)t;
  const Meter *self = data;
  const TecWeights *weights = self->weights;
  size_t rows = weights->starts ? 1 : weights->target_count;
  size_t length = weights->starts ? weights->starts[weights->source_count] : weights->source_count;
  double found[STATISTICS] = {[LEAST] = NAN, [MOST] = NAN};
  for (size_t row = 0; row < rows; row++) {
    for (size_t k = 0; k < length; k++) {
      double weight = weights->values[row * weights->stride + k];
      if (!(weight > self->config->above && weight < self->config->below)) continue;
      double deviation = weight - found[MEAN];
      found[MEAN] += deviation / ++found[COUNT];
      found[STD] += deviation * (weight - found[MEAN]);
      found[LEAST] = fmin(found[LEAST], weight);
      found[MOST] = fmax(found[MOST], weight);
    }
  }
  if (found[COUNT] == 0) found[MEAN] = found[STD] = NAN;
  found[STD] = sqrt(found[STD] / (found[COUNT] - 1));
  found[FRACTION] = found[COUNT] / (double)(rows * length);
  *self->result = found[self->config->statistic];
}

static double finish(void *data) {
  return *((const Meter *)data)->result;
}

static void build(TecInstance *instance) {
  Meter *self = TEC_SELF(instance, Meter);
  *self = (Meter){tec_params(instance), tec_published(instance, 0),
                  tec_raw_state(instance, "result", sizeof(double), TEC_DYNAMIC)};
  *self->result = NAN;
  tec_measure(instance, (TecMeasure){sample, finish, .self = self});
}

const TecBlockType tec_weight_statistics_metric = {
    "weights",
    "A statistic of a connection's weights, when the run or the metric's phase ends.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"of", TEC_WEIGHTS, TEC_REQUIRED, "`name.weights` of a named connection"}),
    .build = build,
};
