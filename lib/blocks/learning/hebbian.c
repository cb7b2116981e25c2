#include "blocks/learning/hebbian.h"

#include <math.h>

static const double DEFAULT_TAU = 0.005;

typedef struct {
  const double *activity;
  double *filtered;
  size_t count;
  double keep;
} Filter;

TEC_KERNEL static void filter(void *data) {
  const Filter self = *(const Filter *)data;
#pragma omp simd
  for (size_t i = 0; i < self.count; i++)
    self.filtered[i] = self.keep * self.filtered[i] + (1 - self.keep) * self.activity[i];
}

const double *tec_filter_activity(TecInstance *instance, const char *name, const double *activity,
                                  size_t count) {
  const TecHebbianConfig *config = tec_params(instance);
  const TecBlock *block = tec_block(instance);
  double tau = tec_given(block, "tau") || !tec_in_seconds(block) ? config->tau : DEFAULT_TAU;
  Filter *self = TEC_SELF(instance, Filter);
  *self = (Filter){activity, tec_state(instance, name, count, TEC_DYNAMIC), count,
                   tau > 0 ? exp(-tec_dt(block) / tau) : 0};
  tec_on(instance, TEC_ADVANCE, filter, self);
  return self->filtered;
}

// This step's change of the weights into one target: w = keep w + growth pre.
typedef struct TecHebbianStep {
  double keep, growth;
} Step;

static void scale_to_step(void *data) {
  const TecHebbian *self = data;
  double rate = self->config->rate * self->dt;
  for (size_t i = 0; i < self->weights->target_count; i++) {
    double factor = rate * tec_gate_at(self->gate, i);
    self->steps[i] = (Step){1 - factor * self->decay[i], factor * self->growth[i]};
  }
}

TEC_KERNEL static void learn_dense(void *data) {
  const TecHebbian *self = data;
  const TecWeights *weights = self->weights;
  const TecRule rule = self->config->rule;
  const double *pre = self->pre;
  size_t count = weights->source_count;
  for (size_t i = 0; i < weights->target_count; i++) {
    const Step step = self->steps[i];
    if (step.growth == 0 && step.keep == 1) continue;
    double *row = weights->values + i * weights->stride;
#pragma omp simd
    for (size_t j = 0; j < count; j++)
      row[j] = tec_bounded(&rule, step.keep * row[j] + step.growth * pre[j]);
  }
}

TEC_KERNEL static void learn_sparse(void *data) {
  const TecHebbian *self = data;
  const TecWeights weights = *self->weights;
  const TecRule rule = self->config->rule;
  const Step *steps = self->steps;
  for (size_t j = 0; j < weights.source_count; j++) {
    double pre = self->pre[j];
    size_t end = weights.starts[j + 1];
#pragma omp simd
    for (size_t k = weights.starts[j]; k < end; k++) {
      double keep = steps[weights.targets[k]].keep;
      double growth = steps[weights.targets[k]].growth;
      double moved = tec_bounded(&rule, keep * weights.values[k] + growth * pre);
      weights.values[k] = (growth == 0) & (keep == 1) ? weights.values[k] : moved;
    }
  }
}

TecHebbian *tec_build_hebbian(TecInstance *instance, void (*derive)(void *hebbian)) {
  const TecWeights *weights = tec_published(instance, TEC_RULE_WEIGHTS);
  size_t targets = weights->target_count;
  TecHebbian *self = TEC_SELF(instance, TecHebbian);
  *self = (TecHebbian){tec_params(instance),
                       weights,
                       tec_gate(instance),
                       .growth = tec_doubles(instance, targets),
                       .decay = tec_doubles(instance, targets),
                       .steps = tec_buffer(instance, targets, sizeof(Step)),
                       .dt = tec_clock(instance)->dt};
  self->pre = tec_filter_activity(instance, "pre_trace", tec_input(instance, TEC_RULE_PRE),
                                  weights->source_count);
  self->post =
      tec_filter_activity(instance, "post_trace", tec_input(instance, TEC_RULE_POST), targets);
  tec_on(instance, TEC_LEARN, derive, self);
  tec_on(instance, TEC_LEARN, scale_to_step, self);
  tec_on(instance, TEC_LEARN, weights->starts ? learn_sparse : learn_dense, self);
  return self;
}
