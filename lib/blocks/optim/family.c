#include "tectum/registry.h"

extern const TecBlockType tec_attractor_block, tec_batch_rows_block, tec_covariance_rule_block,
    tec_decoder_rule_block, tec_displace_block, tec_objective_block, tec_random_points_block,
    tec_rank_reward_block, tec_restarts_block, tec_search_box_block, tec_trust_region_block;

static const TecBlockType *const BLOCKS[] = {
    &tec_attractor_block,     &tec_batch_rows_block,   &tec_covariance_rule_block,
    &tec_decoder_rule_block,  &tec_displace_block,     &tec_objective_block,
    &tec_random_points_block, &tec_rank_reward_block,  &tec_restarts_block,
    &tec_search_box_block,    &tec_trust_region_block, NULL};

static const TecLowering LOWERINGS[] = {
    {"batch_rows", TEC_LOWER_SOURCE, TEC_BATCH, .into = TEC_INTO(TEC_SIGNAL)},
    {0},
};

const TecFamily tec_optim_family = {"optim", BLOCKS, .lowerings = LOWERINGS};
