// What the normalised Hebbian rules share: W += rate gate post pre^T / (floor + |pre|^2).
#pragma once

#include "blocks/learning/rule.h"

// A rule's configuration starts with this.
typedef struct {
  TecRule rule;
  double rate, floor;
} TecLocalRuleConfig;

#define TEC_LOCAL_RULE_PARAMS(default_rate)                                                       \
  TEC_PARAM(TecLocalRuleConfig, rate, TEC_NUMBER, .range = TEC_NON_NEGATIVE,                      \
            .fallback = (default_rate), .tunable = true, .help = "the learning rate per step"),   \
      TEC_PARAM(TecLocalRuleConfig, floor, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1e-3", \
                .help = "added to the squared activity that updates are divided by"),             \
      TEC_BOUNDS_PARAM

// The input that stands for `post` has a name of its own, so that `learn` leaves it to the user.
// clang-format off
#define TEC_LOCAL_RULE_PORTS(post, help) TEC_PORTS(TEC_GATE_PORT, TEC_WEIGHTS_PORT(TEC_REQUIRED), \
  {"pre", TEC_SIGNAL, TEC_REQUIRED, "the sources' activity, which `learn` connects"},            \
  {post, TEC_SIGNAL, TEC_REQUIRED, help})
// clang-format on

typedef struct {
  const TecLocalRuleConfig *config;
  const TecWeights *weights;
  TecGate gate;
  const double *pre, *post;
} TecLocalRule;

TecLocalRule tec_local_rule(TecInstance *instance);
void tec_local_rule_apply(const TecLocalRule *rule, double sign, const double *pre);
