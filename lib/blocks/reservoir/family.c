#include "tectum/registry.h"

extern const TecBlockType tec_episodes_block, tec_series_block, tec_reservoir_block, tec_pool_block,
    tec_ridge_readout_block, tec_rls_block, tec_accuracy_metric, tec_confusion_metric;

const TecFamily tec_reservoir_family = {
    "reservoir",
    .blocks = (const TecBlockType *const[]){&tec_episodes_block, &tec_series_block,
                                            &tec_reservoir_block, &tec_pool_block,
                                            &tec_ridge_readout_block, &tec_rls_block, NULL},
    .metrics = (const TecBlockType *const[]){&tec_accuracy_metric, &tec_confusion_metric, NULL},
};
