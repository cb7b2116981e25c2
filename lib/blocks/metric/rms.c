#include "blocks/metric/tally.h"
#include "numeric/vector.h"

static void sample(void *data, double t) {
  (void)t;
  const TecTally *self = data;
  tec_total_add(self->total, tec_dot(self->of, self->of, self->size), self->size);
}

static void build(TecInstance *instance) {
  tec_tally(instance, sample, tec_tally_root_mean);
}

const TecBlockType tec_rms_metric = {
    "rms",
    "The root mean square over samples and elements.",
    .inputs = TEC_PORTS(TEC_OF_PORT),
    .build = build,
};
