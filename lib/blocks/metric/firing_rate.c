#include "blocks/metric/tally.h"

typedef struct {
  const TecSpikes *spikes;
  uint64_t *counts;  // of spikes, and of steps
  double cell_time;  // cells x dt
} FiringRate;

static void sample(void *data, double t) {
  (void)t;
  const FiringRate *self = data;
  self->counts[0] += self->spikes->count;
  self->counts[1]++;
}

static double finish(void *data) {
  const FiringRate *self = data;
  return (double)self->counts[0] / ((double)self->counts[1] * self->cell_time);
}

static void build(TecInstance *instance) {
  FiringRate *self = TEC_SELF(instance, FiringRate);
  *self = (FiringRate){tec_input_spikes(instance, 0),
                       tec_raw_state(instance, "counts", 2 * sizeof(uint64_t), TEC_DYNAMIC),
                       (double)tec_input_size(tec_block(instance), 0) * tec_clock(instance)->dt};
  tec_measure(instance, (TecMeasure){sample, finish, .self = self});
}

const TecBlockType tec_firing_rate_metric = {
    "firing_rate",
    "Spikes per cell and second, or per the model's own unit of time.",
    .inputs = TEC_PORTS({"of", TEC_SPIKES, TEC_REQUIRED, "a probe of spikes"}),
    .build = build,
};
