#include "tectum/registry.h"

extern const TecBlockType tec_read_weights_block, tec_stdp_block, tec_triplet_stdp_block,
    tec_reward_stdp_block, tec_rate_hebb_block, tec_oja_block, tec_bcm_block, tec_voja_block,
    tec_plasticity_block, tec_weight_statistics_metric;

static const TecLowering LOWERINGS[] = {
    {"read_weights", TEC_LOWER_SOURCE, TEC_WEIGHTS, .into = TEC_INTO(TEC_SIGNAL)},
    {0},
};

const TecFamily tec_learning_family = {
    "learning",
    .blocks = (const TecBlockType *const[]){&tec_stdp_block, &tec_triplet_stdp_block,
                                            &tec_reward_stdp_block, &tec_rate_hebb_block,
                                            &tec_oja_block, &tec_bcm_block, &tec_voja_block,
                                            &tec_plasticity_block, &tec_read_weights_block, NULL},
    .metrics = (const TecBlockType *const[]){&tec_weight_statistics_metric, NULL},
    .lowerings = LOWERINGS,
};
