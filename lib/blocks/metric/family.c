#include "tectum/registry.h"

extern const TecBlockType tec_mean_metric, tec_min_metric, tec_max_metric, tec_rms_metric,
    tec_rmse_metric, tec_nrmse_metric, tec_final_metric, tec_crossing_metric,
    tec_firing_rate_metric;

const TecFamily tec_metric_family = {
    "metric",
    .metrics = (const TecBlockType *const[]){&tec_mean_metric, &tec_min_metric, &tec_max_metric,
                                             &tec_rms_metric, &tec_rmse_metric, &tec_nrmse_metric,
                                             &tec_final_metric, &tec_crossing_metric,
                                             &tec_firing_rate_metric, NULL},
};
