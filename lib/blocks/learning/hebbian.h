// Rules that learn from rates: dw_ij/dt = rate gate_i (growth_i pre_j - decay_i w_ij), by Euler's
// method. Each rule derives growth and decay from the targets' activity.
#pragma once

#include "blocks/learning/rule.h"

typedef struct {
  TecRule rule;
  double rate, tau;
} TecHebbianConfig;

#define TEC_HEBBIAN_PARAMS                                                                        \
  TEC_PARAM(TecHebbianConfig, rate, TEC_NUMBER, .required = true, .tunable = true,                \
            .help = "the learning rate, per second or the model's own unit of time"),             \
      TEC_PARAM(TecHebbianConfig, tau, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_NON_NEGATIVE,   \
                .help = "filters both activities; by default 5 ms, or none if `dt` has no unit"), \
      TEC_BOUNDS_PARAM
#define TEC_HEBBIAN_PORTS TEC_PORTS(TEC_RULE_PORTS(TEC_SIGNAL, "activity"))

// State that follows `activity` through the rule's filter. At TEC_LEARN it holds this step's.
const double *tec_filter_activity(TecInstance *instance, const char *name, const double *activity,
                                  size_t count);

typedef struct {
  const TecHebbianConfig *config;
  const TecWeights *weights;
  TecGate gate;
  const double *pre, *post;  // filtered
  double *growth, *decay;    // by target
  double dt;
  double *own;  // for the rule's use
  struct TecHebbianStep *steps;
} TecHebbian;

// `derive` takes the TecHebbian and fills growth and decay, in each step that learns.
TecHebbian *tec_build_hebbian(TecInstance *instance, void (*derive)(void *hebbian));
