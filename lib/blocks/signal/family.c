#include "tectum/registry.h"

extern const TecBlockType tec_source_block, tec_noise_block, tec_band_noise_block, tec_sum_block,
    tec_function_block, tec_state_block, tec_transform_block, tec_gain_block, tec_delay_block,
    tec_lowpass_block, tec_alpha_block, tec_ode_block;

static const TecLowering LOWERINGS[] = {
    {"function", TEC_LOWER_FUNCTION, TEC_SIGNAL, .when = "function", .takes = {"function"},
     .rename = "value"},
    {"transform", TEC_LOWER_TRANSFORM, TEC_SIGNAL, .when = "transform", .takes = {"transform"},
     .rename = "matrix"},
    {"gain", TEC_LOWER_WEIGHT, TEC_SIGNAL, .when = "weight", .takes = {"weight"}},
    {"delay", TEC_LOWER_DELAY, TEC_SIGNAL, .when = "delay", .takes = {"delay"}, .rename = "time"},
    {"lowpass", TEC_LOWER_SYNAPSE, TEC_SIGNAL, .when = "synapse", .bare = "tau"},
    {0},
};

const TecFamily tec_signal_family = {
    "signal",
    .blocks =
        (const TecBlockType *const[]){&tec_source_block, &tec_noise_block, &tec_band_noise_block,
                                      &tec_sum_block, &tec_function_block, &tec_state_block,
                                      &tec_transform_block, &tec_gain_block, &tec_delay_block,
                                      &tec_lowpass_block, &tec_alpha_block, &tec_ode_block, NULL},
    .lowerings = LOWERINGS,
};
