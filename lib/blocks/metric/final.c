#include "blocks/metric/tally.h"

static void sample(void *data, double t) {
  (void)t;
  const TecTally *self = data;
  *self->total = (TecTotal){*self->of, .count = 1};
}

static void build(TecInstance *instance) {
  TecTally *tally = tec_tally(instance, NULL, NULL);
  tec_measure(instance, (TecMeasure){sample, tec_tally_value, tally, .wants_closing_sample = true});
}

const TecBlockType tec_final_metric = {
    "final",
    "The last value: that in which the run, phase or trial ends.",
    .inputs = TEC_PORTS(TEC_OF_PORT),
    .check = tec_require_single_value,
    .build = build,
};
