// A dynamic neural field. Its interactions are kernels on connections, its own included.
#include <math.h>

#include "blocks/field/amari.h"
#include "blocks/field/family.h"
#include "numeric/vector.h"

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

// Weights whose squares sum to 1 leave the variance at each site as it is.
static void plan_noise_filter(const TecBlock *block, TecAmari *config) {
  enum { CUTOFF = 5 };
  TecArena *arena = tec_block_arena(block);
  const TecSpace *space = &config->placement.space;
  double sigma[TEC_MOST_AXES] = {0};
  if (!tec_read_per_axis(block, config->noise_sigma, "noise_sigma", space->rank, TEC_NON_NEGATIVE,
                         sigma)) {
    return;
  }
  double reach[] = {CUTOFF * sigma[0], CUTOFF * sigma[1], CUTOFF * sigma[2]};
  TecKernelTerm unscaled = tec_gaussian_term(arena, space, 1, sigma, reach, false);
  double power = 1;
  for (size_t axis = 0; axis < space->rank; axis++) {
    const TecTaps *taps = &unscaled.axes[axis];
    // Taps at both ends that meet on one site add before they are squared.
    double overlap =
        space->circular[axis] && taps->count > space->sites[axis] ? taps->weights[0] : 0;
    power *= tec_dot(taps->weights, taps->weights, taps->count) + 2 * overlap * overlap;
  }
  TecKernelTerms terms = {0};
  TEC_APPEND(arena, terms, tec_gaussian_term(arena, space, 1 / sqrt(power), sigma, reach, false));
  config->noise_filter = tec_plan_convolution(arena, space, terms, TEC_BY_SIZE);
}

static void declare(TecBlock *block) {
  TecAmari *config = tec_config(block);
  tec_amari_declare(block);
  if (tec_settle_space(block, config->shape, NULL) && config->noise_sigma)
    plan_noise_filter(block, config);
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
