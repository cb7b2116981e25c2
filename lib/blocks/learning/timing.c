#include "blocks/learning/timing.h"

#include <math.h>

const char *const tec_pairings[] = {"all", "nearest", NULL};

// The traces of the lines, or of the targets.
typedef struct {
  TecTraces fast, slow;
} Side;

typedef struct {
  const TecInstance *instance;
  const TecTiming *config;
  TecEvents events;
  TecGate gate;
  Side pre, post;
  const TecTraces *eligibility;
} Timing;

void tec_check_timing(TecBlock *block) {
  const TecTiming *config = tec_config(block);
  tec_check_rule(block);
  if (config->exponent > 0 && !isfinite(config->rule.high - config->rule.low))
    tec_block_error(block, "exponent", "`exponent` needs finite `bounds`");
  if (config->a_plus > 0 && config->a_minus < 0) {
    tec_block_error(block, "a_minus",
                    "`a_minus` is subtracted, so a loss is positive; a `plasticity` rule can "
                    "strengthen on both sides");
  }
  tec_require_times(block, (const char *const[]){"tau_plus", "tau_minus", NULL});
}

// Gütig et al. (2003): a change shrinks as the weight nears the bound that it moves towards.
static double softened(const TecTiming *config, double weight, double change) {
  const TecRule *rule = &config->rule;
  double room =
      fmax(change > 0 ? rule->high - weight : weight - rule->low, 0) / (rule->high - rule->low);
  return change * (config->exponent == 1 ? room : pow(room, config->exponent));
}

// Changes each synapse by `size` times the trace at its other end. The `gate` goes by that end.
static void change(const Timing *self, TecFan fan, double size, const TecTraces *others,
                   TecGate gate) {
  const double *stored = others->stored;
  size *= *others->scale;
  if (self->eligibility) {
    size /= *self->eligibility->scale;
    for (size_t n = 0; n < fan.count; n++)
      self->eligibility->stored[tec_fan_place(&fan, n)] += size * stored[tec_fan_end(&fan, n)];
    return;
  }
  const TecTiming config = *self->config;
  for (size_t n = 0; n < fan.count; n++) {
    double *weight = &self->events.weights->values[tec_fan_place(&fan, n)];
    size_t end = tec_fan_end(&fan, n);
    double step = size * stored[end] * tec_gate_at(gate, end);
    if (config.exponent > 0) step = softened(&config, *weight, step);
    *weight = step == 0 ? *weight : tec_bounded(&config.rule, *weight + step);
  }
}

static double slow_trace(const Side *side, size_t i) {
  return side->slow.stored ? tec_trace(&side->slow, i) : 0;
}

static void mark_spike(const Timing *self, const Side *side, size_t i) {
  double memory = self->config->pairing == TEC_PAIR_ALL;
  tec_trace_set(&side->fast, i, 1 + memory * tec_trace(&side->fast, i));
  if (side->slow.stored) tec_trace_set(&side->slow, i, 1 + memory * tec_trace(&side->slow, i));
}

static void decay(const Side *side) {
  tec_traces_decay(&side->fast);
  if (side->slow.stored) tec_traces_decay(&side->slow);
}

static void follow_spikes(void *data) {
  const Timing *self = data;
  const TecTiming *config = self->config;
  const TecEvents *events = &self->events;
  bool learns = self->eligibility || tec_learning(self->instance);
  decay(&self->pre);
  decay(&self->post);
  if (self->eligibility) tec_traces_decay(self->eligibility);
  size_t count = 0;
  const uint32_t *lines = tec_arrived(events, &count);
  for (size_t n = 0; n < count; n++) {
    double loss = config->a_minus + config->a3_minus * slow_trace(&self->pre, lines[n]);
    if (learns) change(self, tec_fan_out(events, lines[n]), -loss, &self->post.fast, self->gate);
    mark_spike(self, &self->pre, lines[n]);
  }
  for (size_t n = 0; n < events->post->count; n++) {
    size_t target = events->post->cells[n];
    double gain = config->a_plus + config->a3_plus * slow_trace(&self->post, target);
    TecGate gate = {self->gate.values + target * self->gate.stride, 0};
    if (learns) change(self, tec_fan_in(events, target), gain, &self->pre.fast, gate);
    mark_spike(self, &self->post, target);
  }
}

void tec_build_timing(TecInstance *instance, const TecTraces *eligibility) {
  const TecTiming *config = tec_params(instance);
  Timing *self = TEC_SELF(instance, Timing);
  *self = (Timing){instance, config,
                   tec_events(instance, tec_input_spikes(instance, TEC_RULE_PRE),
                              tec_input_spikes(instance, TEC_RULE_POST)),
                   tec_gate(instance), .eligibility = eligibility};
  size_t lines = self->events.line_count;
  size_t targets = self->events.weights->target_count;
  self->pre.fast = tec_traces(instance, "pre", lines, config->tau_plus);
  self->post.fast = tec_traces(instance, "post", targets, config->tau_minus);
  if (config->tau_x > 0) {
    self->pre.slow = tec_traces(instance, "slow_pre", lines, config->tau_x);
    self->post.slow = tec_traces(instance, "slow_post", targets, config->tau_y);
  }
  // Not at TEC_LEARN, since the traces go on while a phase has learning off.
  tec_on(instance, TEC_RESET, follow_spikes, self);
}
