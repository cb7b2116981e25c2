// Izhikevich (2007): spike pairs change a synapse's eligibility c, which decays, and dw/dt = c
// reward.
#include "blocks/learning/timing.h"

enum { REWARD = TEC_RULE_FIRST_OWN };

typedef struct {
  TecTiming timing;
  double tau_eligibility, every;
  size_t steps;
} Config;

static const TecParam PARAMS[] = {
    TEC_PAIR_PARAMS("20 ms", "20 ms"),
    TEC_PARAM(Config, tau_eligibility, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE,
              .fallback = "1 s", .help = "how long a pair of spikes can still be rewarded"),
    TEC_PARAM(Config, every, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE,
              .help = "gathers the reward for this long before the weights change, which is "
                      "faster; by default one step"),
    {0},
};

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  tec_check_timing(block);
  tec_require_times(block, (const char *const[]){"tau_eligibility", NULL});
  tec_set_input_shape(block, REWARD, TEC_VECTOR(1));
  tec_whole_steps(block, "every", config->every > 0 ? config->every : tec_dt(block),
                  &config->steps);
}

typedef struct {
  uint64_t steps;
  double reward;  // its integral over those steps
} Gathered;

typedef struct {
  const Config *config;
  const TecWeights *weights;
  TecGate gate;
  TecTraces eligibility;
  const double *reward;
  Gathered *gathered;
  double dt;
} Rewarder;

TEC_KERNEL static void move(const TecRule *bounds, double *weights, const double *eligibility,
                            double factor, size_t count) {
  const TecRule rule = *bounds;
#pragma omp simd
  for (size_t k = 0; k < count; k++)
    weights[k] = tec_bounded(&rule, weights[k] + factor * eligibility[k]);
}

static void learn(void *data) {
  const Rewarder *self = data;
  const TecWeights *weights = self->weights;
  const TecRule *rule = &self->config->timing.rule;
  const double *stored = self->eligibility.stored;
  self->gathered->reward += *self->reward * self->dt;
  if (++self->gathered->steps < self->config->steps) return;
  double factor = self->gathered->reward * *self->eligibility.scale;
  *self->gathered = (Gathered){0};
  if (factor == 0) return;
  if (self->gate.stride == 0) {
    if (*self->gate.values != 0)
      move(rule, weights->values, stored, factor * *self->gate.values, self->eligibility.count);
    return;
  }
  for (size_t k = 0; k < self->eligibility.count; k++) {
    double gate = self->gate.values[weights->targets ? weights->targets[k] : k / weights->stride];
    if (gate != 0)
      weights->values[k] = tec_bounded(rule, weights->values[k] + factor * gate * stored[k]);
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecWeights *weights = tec_published(instance, TEC_RULE_WEIGHTS);
  Rewarder *self = TEC_SELF(instance, Rewarder);
  *self = (Rewarder){
      config,
      weights,
      tec_gate(instance),
      tec_traces(instance, "eligibility", tec_weight_places(weights), config->tau_eligibility),
      tec_input(instance, REWARD),
      tec_raw_state(instance, "gathered", sizeof(Gathered), TEC_DYNAMIC),
      tec_clock(instance)->dt};
  tec_on(instance, TEC_LEARN, learn, self);
  tec_build_timing(instance, &self->eligibility);
}

const TecBlockType tec_reward_stdp_block = {
    "reward_stdp",
    "Spike timing marks synapses as eligible, and a later reward changes them.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(
        TEC_RULE_PORTS(TEC_SPIKES, "spikes"),
        {"reward", TEC_SIGNAL, TEC_REQUIRED, "one value: dw/dt is this times the eligibility"}),
    .check = check,
    .build = build,
};
