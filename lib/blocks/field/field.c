// A dynamic neural field. Its interactions are kernels on connections, its own included.
#include "blocks/field/amari.h"
#include "blocks/field/family.h"

static const TecParam PARAMS[] = {
    TEC_PARAM(TecAmari, shape, TEC_SHAPE, .required = true,
              .help = "the number of sites on each of one to three axes"),
    TEC_SPACE_PARAMS("by default "),
    TEC_AMARI_PARAMS,
    TEC_PARAM(TecAmari, noise_sigma, TEC_EXPRESSION,
              .help = "smooths the noise with a Gaussian of this width, keeping its variance; by "
                      "default it is white"),
    {0},
};

static void declare(TecBlock *block) {
  TecAmari *config = tec_config(block);
  tec_amari_declare(block);
  if (tec_settle_space(block, config->shape, NULL) && config->noise_sigma)
    config->noise_filter = tec_plan_smoothing(block, config->noise_sigma, "noise_sigma", true);
}

const TecBlockType tec_field_block = {
    "field",
    "A dynamic neural field: tau du/dt = -u + resting_level + input + noise.",
    PARAMS,
    sizeof(TecAmari),
    tec_amari_inputs,
    tec_amari_outputs,
    .declare = declare,
    .check = tec_amari_check,
    .build = tec_amari_build,
};
