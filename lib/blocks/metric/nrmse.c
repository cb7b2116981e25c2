#include "blocks/metric/tally.h"

typedef struct {
  TecTally *errors;
  double *means;
  TecTotal *spread;
} Nrmse;

// The spread is gathered by the method of Welford (1962).
static void sample(void *data, double t) {
  const Nrmse *self = data;
  const TecTally *errors = self->errors;
  tec_tally_squared_errors(self->errors, t);
  double share = 1 / (self->spread->count + 1);
  double squares = 0;
  for (size_t i = 0; i < errors->size; i++) {
    double offset = errors->against[i] - self->means[i];
    self->means[i] += offset * share;
    squares += offset * (errors->against[i] - self->means[i]);
  }
  tec_total_add(self->spread, squares, 1);
}

static double finish(void *data) {
  const Nrmse *self = data;
  return sqrt(tec_tally_value(self->errors) / self->spread->value);
}

static void build(TecInstance *instance) {
  Nrmse *self = TEC_SELF(instance, Nrmse);
  self->errors = tec_tally(instance, NULL, NULL);
  self->means = tec_raw_state(instance, "means", self->errors->size * sizeof(double), TEC_DYNAMIC);
  self->spread = tec_raw_state(instance, "spread", sizeof(TecTotal), TEC_DYNAMIC);
  tec_measure(instance, (TecMeasure){sample, finish, .self = self});
}

const TecBlockType tec_nrmse_metric = {
    "nrmse",
    "The rmse divided by the standard deviation of `against`, each element taken about its own "
    "mean.",
    .inputs = TEC_PORTS(TEC_OF_PORT, TEC_AGAINST_PORT),
    .check = tec_require_same_shape,
    .build = build,
};
