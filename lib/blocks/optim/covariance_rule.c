// Covariance matrix adaptation with negative weights (Hansen 2016, equation 47):
//   C = (1 - c1 - cm sum w) C + c1 p^T p + cm sum w y^T y,
// with the Cholesky factor of C as M (Krause, Arbonès and Igel 2016).
#include "blocks/optim/adaptation.h"

// C changes slowly in many dimensions, so it is factorised only once in d / this generations.
enum { DIMENSIONS_PER_WAIT = 25 };

TEC_KERNEL static void learn(const TecAdaptation *self) {
  size_t size = self->size;
  double c1 = self->trace_rate;
  double cm = self->batch_rate;
  double *covariance = self->covariance;
  // The last bound keeps C positive definite.
  double punishment = tec_min(tec_min(1 + c1 / cm, 2), (1 - c1 - cm) / ((double)size * cm));
  double keep = 1 - c1 - cm * (1 - punishment);
  tec_adaptation_gather(self, self->offsets, punishment);
  for (size_t i = 0; i < size; i++) {
    double factor = c1 * self->trace[i];
#pragma omp simd
    for (size_t j = 0; j < size; j++) {
      covariance[i * size + j] = keep * covariance[i * size + j] + factor * self->trace[j] +
                                 cm * self->product[i * size + j];
    }
  }
  if ((size_t)*self->generations % (1 + size / DIMENSIONS_PER_WAIT) != 0) return;
  memcpy(self->product, covariance, size * size * sizeof(double));
  *self->narrowest = tec_small_cholesky(self->product, size);
  if (*self->narrowest == 0) return;
  memcpy(self->mixing, self->product, size * size * sizeof(double));
  tec_adaptation_normalise(self);
  double inverse = 1 / *self->gain;
#pragma omp simd
  for (size_t i = 0; i < tec_padded(size * size); i++) covariance[i] *= inverse * inverse;
  for (size_t i = 0; i < size; i++) self->trace[i] *= inverse;
}

static void build(TecInstance *instance) {
  TecAdaptation *self = tec_adaptation_build(instance, learn);
  self->covariance = tec_state(instance, "covariance", self->size * self->size, TEC_DYNAMIC);
  tec_set_identity(self->covariance, self->size);
}

const TecBlockType tec_covariance_rule_block = {
    "covariance_rule",
    "Learns the shape of a search as CMA-ES does, from the covariance of the rewarded offsets.",
    tec_adaptation_params,
    sizeof(TecAdaptationConfig),
    tec_adaptation_inputs,
    tec_adaptation_outputs,
    .declare = tec_adaptation_declare,
    .check = tec_adaptation_check,
    .build = build,
};
