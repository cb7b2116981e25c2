// Differential Hebbian learning under a global phase s = +-1 that alternates in every step:
// W += rate s change p^T / (floor + |p|^2), while the feedback is scaled by 1 + s. A neuron's own
// motion cancels over two steps and the feedback's push remains, so no synapse sees the error.
#include "blocks/control/local_rule.h"

typedef struct {
  TecLocalRuleConfig rule;
  int64_t skip;
} Config;

static const TecParam PARAMS[] = {
    TEC_LOCAL_RULE_PARAMS("0.04"),
    TEC_PARAM(Config, skip, TEC_INTEGER, .range = TEC_NON_NEGATIVE, .fallback = "20",
              .help = "steps without learning at the start of each trial, while neurons settle"),
    {0},
};

static void declare(TecBlock *block) {
  tec_set_output_shape(block, 0, TEC_SCALAR);
}

typedef struct {
  TecLocalRule rule;
  const TecClock *clock;
  TecStream stream;
  uint64_t skip;
  double *share;  // 1 + s
} GatedHebb;

static void draw_phase(void *data) {
  const GatedHebb *self = data;
  double draw = 0;
  tec_random_uniform(self->stream, self->clock->steps, 0, 1, &draw);
  *self->share = draw < 0.5 ? 0 : 2;
}

static void learn(void *data) {
  const GatedHebb *self = data;
  if (self->clock->steps - self->clock->phase_start < self->skip) return;
  tec_local_rule_apply(&self->rule, *self->share - 1, self->rule.pre);
}

static void alternate(void *data) {
  const GatedHebb *self = data;
  *self->share = 2 - *self->share;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  GatedHebb *self = TEC_SELF(instance, GatedHebb);
  *self = (GatedHebb){tec_local_rule(instance), tec_clock(instance),
                      tec_noise_stream(instance, "phase"), (uint64_t)config->skip,
                      tec_output(instance, 0)};
  tec_on(instance, TEC_PHASE_START, draw_phase, self);
  tec_on(instance, TEC_LEARN, learn, self);
  tec_on(instance, TEC_RESET, alternate, self);
}

const TecBlockType tec_gated_hebb_block = {
    "gated_hebb",
    "Differential Hebbian learning whose sign alternates with the feedback's presence.",
    PARAMS,
    sizeof(Config),
    TEC_LOCAL_RULE_PORTS("change", "each target's rate of change"),
    TEC_PORTS({"share", TEC_SIGNAL, TEC_STATE, "0 or 2: what to multiply the feedback by"}),
    .declare = declare,
    .check = tec_check_rule,
    .build = build,
};
