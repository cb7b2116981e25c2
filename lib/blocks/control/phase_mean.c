#include "blocks/control/phase_mean.h"

#include "numeric/vector.h"

typedef struct {
  const TecInstance *instance;
  TecNames phase;
  const double *values;
  size_t count;
  double *mean, *sums, *samples;
  bool *is_gathering;
} PhaseMean;

static void open_phase(void *data) {
  const PhaseMean *self = data;
  *self->is_gathering =
      tec_in_any_phase(self->instance, self->phase) && tec_learning(self->instance);
}

static void gather(void *data) {
  const PhaseMean *self = data;
  if (!*self->is_gathering) return;
  tec_add_scaled(self->sums, 1, self->values, self->count);
  ++*self->samples;
}

static void close_phase(void *data) {
  const PhaseMean *self = data;
  if (!*self->is_gathering || *self->samples == 0) return;
  for (size_t i = 0; i < self->count; i++) self->mean[i] = self->sums[i] / *self->samples;
}

const double *tec_phase_mean(TecInstance *instance, TecNames phase, const double *values,
                             size_t count) {
  PhaseMean *self = TEC_SELF(instance, PhaseMean);
  *self = (PhaseMean){instance,
                      phase,
                      values,
                      count,
                      tec_state(instance, "mean", count, TEC_LEARNED),
                      tec_raw_state(instance, "sums", count * sizeof(double), TEC_LASTING),
                      tec_raw_state(instance, "samples", sizeof(double), TEC_LASTING),
                      tec_raw_state(instance, "is_gathering", sizeof(bool), TEC_LASTING)};
  tec_on(instance, TEC_PHASE_START, open_phase, self);
  tec_on(instance, TEC_ADVANCE, gather, self);
  tec_on(instance, TEC_PHASE_END, close_phase, self);
  return self->mean;
}
