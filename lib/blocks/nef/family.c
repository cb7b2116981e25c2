#include "tectum/registry.h"

extern const TecBlockType tec_ensemble_block, tec_decoder_block, tec_pes_block;

static const TecLowering LOWERINGS[] = {
    // A rule learns the decoders with the transform multiplied in, as in Nengo.
    {"decoder", TEC_LOWER_SOURCE, TEC_POPULATION, .when = "learn",
     .takes = {"function", "decoders", "solver", "transform"}},
    {"decoder", TEC_LOWER_SOURCE, TEC_POPULATION, ~TEC_INTO(TEC_POPULATION),
     .takes = {"function", "decoders", "solver"}},
    {0},
};

const TecFamily tec_nef_family = {
    "nef",
    .blocks = (const TecBlockType *const[]){&tec_ensemble_block, &tec_decoder_block, &tec_pes_block,
                                            NULL},
    .lowerings = LOWERINGS,
};
