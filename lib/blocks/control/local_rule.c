#include "blocks/control/local_rule.h"

#include "numeric/vector.h"

TecLocalRule tec_local_rule(TecInstance *instance) {
  TecLocalRule rule = {tec_params(instance), tec_published(instance, TEC_RULE_WEIGHTS),
                       tec_gate(instance), tec_input(instance, TEC_RULE_PRE),
                       tec_input(instance, TEC_RULE_POST)};
  if (rule.weights->starts)
    tec_fail(instance, "this rule needs the dense weights of a `transform`");
  return rule;
}

TEC_KERNEL void tec_local_rule_apply(const TecLocalRule *rule, double sign, const double *pre) {
  const TecWeights weights = *rule->weights;
  const TecLocalRuleConfig config = *rule->config;
  double step =
      sign * config.rate / (config.floor + tec_dot_inline(pre, pre, weights.source_count));
  for (size_t row = 0; row < weights.target_count; row++) {
    double factor = step * tec_gate_at(rule->gate, row) * rule->post[row];
    if (factor == 0) continue;
    double *values = weights.values + row * weights.stride;
#pragma omp simd
    for (size_t i = 0; i < weights.source_count; i++)
      values[i] = tec_bounded(&config.rule, values[i] + factor * pre[i]);
  }
}
