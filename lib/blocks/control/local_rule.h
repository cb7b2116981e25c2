// What the normalised Hebbian rules share: W += rate post pre^T / (floor + |pre|^2), then clipped.
#pragma once

#include "blocks/signal/ports.h"

// A rule's configuration starts with this.
typedef struct {
  double rate, floor, bound;
} TecLocalRuleConfig;

#define TEC_LOCAL_RULE_PARAMS(default_rate, default_bound)                                        \
  TEC_PARAM(TecLocalRuleConfig, rate, TEC_NUMBER, .range = TEC_NON_NEGATIVE,                      \
            .fallback = (default_rate), .tunable = true, .help = "the learning rate per step"),   \
      TEC_PARAM(TecLocalRuleConfig, floor, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1e-3", \
                .help = "added to the squared activity that updates are divided by"),             \
      TEC_PARAM(TecLocalRuleConfig, bound, TEC_NUMBER, .range = TEC_POSITIVE,                     \
                .fallback = (default_bound),                                                      \
                .help = "if given, weights are clipped to plus or minus this")

// These follow the main input, which has one value for each receiver.
#define TEC_LOCAL_RULE_PORTS                                                         \
  {"weights", TEC_WEIGHTS, TEC_REQUIRED,                                             \
   "a connection gives them by naming this rule in `learn`"},                        \
  {                                                                                  \
    "pre", TEC_SIGNAL, TEC_REQUIRED, "the senders' activity, which `learn` connects" \
  }

typedef struct {
  const TecLocalRuleConfig *config;
  const TecWeights *weights;
} TecLocalRule;

void tec_local_rule_check(TecBlock *block);
TecLocalRule tec_local_rule(TecInstance *instance);
void tec_local_rule_apply(const TecLocalRule *rule, double sign, const double *post,
                          const double *pre);
