#include "blocks/metric/tally.h"

static void sample(void *tally, double t) {
  (void)t;
  tec_tally_extreme(tally, -1);
}

static void build(TecInstance *instance) {
  tec_tally(instance, sample, tec_tally_value);
}

const TecBlockType tec_min_metric = {
    "min",
    "The smallest element of any sample.",
    .inputs = TEC_PORTS(TEC_OF_PORT),
    .build = build,
};
