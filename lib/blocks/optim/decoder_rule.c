// Reward-modulated Hebbian learning of decoders D, with an eligibility trace E:
//   D = (1 - c1/2 - cm (1 - k)/2) D + (c1/2) E E^T D + (cm/2) sum w a y^T,
// where a is the part of the activity that reached the read-out y. That part lies in the span of
// the first, orthonormal decoders D0. So D = D0 M always, a = D0 z, and the rule is applied to M
// alone; in that form it is the MA-ES of Beyer and Sendhoff (2017).
#include "blocks/optim/adaptation.h"

// The smallest variance costs d^3, and changes slowly.
enum { GENERATIONS_PER_ESTIMATE = 16 };

TEC_KERNEL static void learn(const TecAdaptation *self) {
  size_t size = self->size;
  double c1 = self->trace_rate / 2;
  double cm = self->batch_rate / 2;
  double *mixing = self->mixing;
  double punishment = tec_min(1, 0.25 / (cm * (double)size));
  double keep = 1 - c1 - cm * (1 - punishment);
  tec_adaptation_gather(self, self->readouts, punishment);
  tec_small_product(self->mean, self->trace, mixing, 1, size, size);
  for (size_t i = 0; i < size; i++) {
    double factor = c1 * self->trace[i];
#pragma omp simd
    for (size_t j = 0; j < size; j++) {
      mixing[i * size + j] =
          keep * mixing[i * size + j] + factor * self->mean[j] + cm * self->product[i * size + j];
    }
  }
  tec_adaptation_normalise(self);
  if ((size_t)*self->generations % (GENERATIONS_PER_ESTIMATE + size) != 0) return;
  tec_small_cross(self->product, mixing, mixing, size, size, size);
  *self->narrowest = tec_small_cholesky(self->product, size);
}

static void build(TecInstance *instance) {
  tec_adaptation_build(instance, learn);
}

const TecBlockType tec_decoder_rule_block = {
    "decoder_rule",
    "Learns the shape of a search by a reward-modulated Hebbian rule on an ensemble's decoders.",
    tec_adaptation_params,
    sizeof(TecAdaptationConfig),
    tec_adaptation_inputs,
    tec_adaptation_outputs,
    .declare = tec_adaptation_declare,
    .check = tec_adaptation_check,
    .build = build,
};
