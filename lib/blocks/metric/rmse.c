#include "blocks/metric/tally.h"

static void build(TecInstance *instance) {
  tec_tally(instance, tec_tally_squared_errors, tec_tally_root_mean);
}

const TecBlockType tec_rmse_metric = {
    "rmse",
    "The root mean square of the difference between two probes, whenever the first samples.",
    .inputs = TEC_PORTS(TEC_OF_PORT, TEC_AGAINST_PORT),
    .check = tec_require_same_shape,
    .build = build,
};
