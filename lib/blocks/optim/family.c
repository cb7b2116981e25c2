#include "tectum/registry.h"

extern const TecBlockType tec_attractor_block, tec_batch_join_block, tec_batch_rows_block,
    tec_batch_split_block, tec_blend_block, tec_broad_value_block, tec_covariance_rule_block,
    tec_decoder_rule_block, tec_differential_trials_block, tec_displace_block,
    tec_elite_memory_block, tec_hebbian_readout_block, tec_heuristics_block, tec_improvement_block,
    tec_local_critic_block, tec_mirror_block, tec_objective_block, tec_option_values_block,
    tec_quadratic_critic_block, tec_random_points_block, tec_rank_reward_block, tec_restarts_block,
    tec_search_box_block, tec_search_features_block, tec_sigmoid_population_block,
    tec_soft_mix_block, tec_sparse_sampler_block, tec_spike_sampler_block, tec_spike_traces_block,
    tec_survivors_block, tec_trust_region_block, tec_winner_take_all_block;

static const TecBlockType *const BLOCKS[] = {&tec_attractor_block,
                                             &tec_batch_join_block,
                                             &tec_batch_rows_block,
                                             &tec_batch_split_block,
                                             &tec_blend_block,
                                             &tec_broad_value_block,
                                             &tec_covariance_rule_block,
                                             &tec_decoder_rule_block,
                                             &tec_differential_trials_block,
                                             &tec_displace_block,
                                             &tec_elite_memory_block,
                                             &tec_hebbian_readout_block,
                                             &tec_heuristics_block,
                                             &tec_improvement_block,
                                             &tec_local_critic_block,
                                             &tec_mirror_block,
                                             &tec_objective_block,
                                             &tec_option_values_block,
                                             &tec_quadratic_critic_block,
                                             &tec_random_points_block,
                                             &tec_rank_reward_block,
                                             &tec_restarts_block,
                                             &tec_search_box_block,
                                             &tec_search_features_block,
                                             &tec_sigmoid_population_block,
                                             &tec_soft_mix_block,
                                             &tec_sparse_sampler_block,
                                             &tec_spike_sampler_block,
                                             &tec_spike_traces_block,
                                             &tec_survivors_block,
                                             &tec_trust_region_block,
                                             &tec_winner_take_all_block,
                                             NULL};

static const TecLowering LOWERINGS[] = {
    {"batch_rows", TEC_LOWER_SOURCE, TEC_BATCH, .into = TEC_INTO(TEC_SIGNAL)},
    {0},
};

const TecFamily tec_optim_family = {"optim", BLOCKS, .lowerings = LOWERINGS};
