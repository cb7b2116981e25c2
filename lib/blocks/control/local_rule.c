#include "blocks/control/local_rule.h"

#include <math.h>

#include "numeric/vector.h"

enum { POST, WEIGHTS, PRE };

void tec_local_rule_check(TecBlock *block) {
  TecShape weights = tec_input_shape(block, WEIGHTS);
  tec_set_input_shape(block, POST, TEC_VECTOR(weights.axes[0]));
  tec_set_input_shape(block, PRE, TEC_VECTOR(weights.axes[1]));
}

TecLocalRule tec_local_rule(TecInstance *instance) {
  TecLocalRule rule = {tec_params(instance), tec_published(instance, WEIGHTS)};
  if (rule.weights->starts)
    tec_fail(instance, "this rule needs the dense weights of a `transform`");
  return rule;
}

TEC_KERNEL void tec_local_rule_apply(const TecLocalRule *rule, double sign, const double *post,
                                     const double *pre) {
  const TecWeights weights = *rule->weights;
  const TecLocalRuleConfig config = *rule->config;
  double bound = config.bound > 0 ? config.bound : (double)INFINITY;
  double step =
      sign * config.rate / (config.floor + tec_dot_inline(pre, pre, weights.source_count));
  for (size_t row = 0; row < weights.target_count; row++) {
    double factor = step * post[row];
    double *values = weights.values + row * weights.stride;
#pragma omp simd
    for (size_t i = 0; i < weights.source_count; i++)
      values[i] = tec_min(bound, tec_max(-bound, values[i] + factor * pre[i]));
  }
}
