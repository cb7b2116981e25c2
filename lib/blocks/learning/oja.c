// Oja (1982): dw/dt = rate (post pre - beta post^2 w).
#include "blocks/learning/hebbian.h"

typedef struct {
  TecHebbianConfig hebbian;
  double beta;
} Config;

static const TecParam PARAMS[] = {
    TEC_HEBBIAN_PARAMS,
    TEC_PARAM(Config, beta, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "1", .tunable = true,
              .help = "a linear target's weights settle at a length of 1/sqrt(beta)"),
    {0},
};

static void derive(void *data) {
  const TecHebbian *self = data;
  const Config *config = (const Config *)self->config;
  for (size_t i = 0; i < self->weights->target_count; i++) {
    self->growth[i] = self->post[i];
    self->decay[i] = config->beta * self->post[i] * self->post[i];
  }
}

static void build(TecInstance *instance) {
  tec_build_hebbian(instance, derive);
}

const TecBlockType tec_oja_block = {
    "oja",
    "Hebbian learning that normalises itself, and finds the first principal component.",
    PARAMS,
    sizeof(Config),
    TEC_HEBBIAN_PORTS,
    .check = tec_check_rule,
    .build = build,
};
