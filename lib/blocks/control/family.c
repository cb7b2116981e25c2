#include "tectum/registry.h"

extern const TecBlockType tec_random_encoder_block, tec_leaky_population_block, tec_soma_block,
    tec_centre_block, tec_random_decoder_block, tec_comparator_block, tec_critic_block,
    tec_actor_block, tec_fixed_gain_block, tec_feedback_projection_block, tec_feedback_hebb_block,
    tec_gated_hebb_block, tec_replay_block;

const TecFamily tec_control_family = {
    "control",
    .blocks =
        (const TecBlockType *const[]){
            &tec_random_encoder_block, &tec_leaky_population_block, &tec_soma_block,
            &tec_centre_block, &tec_random_decoder_block, &tec_comparator_block, &tec_critic_block,
            &tec_actor_block, &tec_fixed_gain_block, &tec_feedback_projection_block,
            &tec_feedback_hebb_block, &tec_gated_hebb_block, &tec_replay_block, NULL},
};
