// dw/dt = rate (post pre - decay w).
#include "blocks/learning/hebbian.h"

typedef struct {
  TecHebbianConfig hebbian;
  double decay;
} Config;

static const TecParam PARAMS[] = {
    TEC_HEBBIAN_PARAMS,
    TEC_PARAM(Config, decay, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0",
              .tunable = true, .help = "a weight settles at the mean of post x pre over this"),
    {0},
};

static void derive(void *data) {
  const TecHebbian *self = data;
  const Config *config = (const Config *)self->config;
  for (size_t i = 0; i < self->weights->target_count; i++) {
    self->growth[i] = self->post[i];
    self->decay[i] = config->decay;
  }
}

static void build(TecInstance *instance) {
  tec_build_hebbian(instance, derive);
}

const TecBlockType tec_rate_hebb_block = {
    "rate_hebb",
    "Strengthens weights between cells that are active together.",
    PARAMS,
    sizeof(Config),
    TEC_HEBBIAN_PORTS,
    .check = tec_check_rule,
    .build = build,
};
