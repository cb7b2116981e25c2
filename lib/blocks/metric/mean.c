#include "blocks/metric/tally.h"
#include "numeric/vector.h"

static void sample(void *data, double t) {
  (void)t;
  const TecTally *self = data;
  tec_total_add(self->total, self->size == 1 ? *self->of : tec_sum(self->of, self->size),
                self->size);
}

static void build(TecInstance *instance) {
  tec_tally(instance, sample, tec_tally_mean);
}

const TecBlockType tec_mean_metric = {
    "mean",
    "The mean over samples and elements.",
    .inputs = TEC_PORTS(TEC_OF_PORT),
    .build = build,
};
