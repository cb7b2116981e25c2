#include "tectum/registry.h"

extern const TecBlockType tec_read_weights_block;

static const TecLowering LOWERINGS[] = {
    {"read_weights", TEC_LOWER_SOURCE, TEC_WEIGHTS, .into = TEC_INTO(TEC_SIGNAL)},
    {0},
};

const TecFamily tec_learning_family = {
    "learning",
    .blocks = (const TecBlockType *const[]){&tec_read_weights_block, NULL},
    .lowerings = LOWERINGS,
};
