// Spike-timing-dependent plasticity in its most general form here: the triplet rule of Pfister and
// Gerstner (2006). Each trace rises by 1 at its spike and decays exponentially.
//   at an arrival:     w -= post (a_minus + a3_minus slow_pre)
//   at a target spike: w += pre (a_plus + a3_plus slow_post)
// Arrivals go first, so a coincident pair strengthens. Slow traces are read before they rise.
#pragma once

#include "blocks/learning/rule.h"
#include "blocks/learning/traces.h"

enum { TEC_PAIR_ALL, TEC_PAIR_NEAREST };

typedef struct {
  TecRule rule;
  double a_plus, a_minus, tau_plus, tau_minus;
  double a3_plus, a3_minus, tau_x, tau_y;
  int pairing;
  double exponent;
} TecTiming;

extern const char *const tec_pairings[];

#define TEC_TAU_PARAM(field, value, text)                                          \
  TEC_PARAM(TecTiming, field, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE, \
            .fallback = (value), .help = (text))
#define TEC_AMPLITUDE_PARAM(field, text) \
  TEC_PARAM(TecTiming, field, TEC_NUMBER, .required = true, .tunable = true, .help = (text))
#define TEC_PAIR_PARAMS(default_plus, default_minus)                                             \
  TEC_AMPLITUDE_PARAM(a_plus, "the gain when a target fires just after an arrival"),             \
      TEC_AMPLITUDE_PARAM(a_minus, "the loss when a spike arrives just after the target fired"), \
      TEC_TAU_PARAM(tau_plus, default_plus, "how fast the gain falls with the interval"),        \
      TEC_TAU_PARAM(tau_minus, default_minus, "how fast the loss falls with the interval"),      \
      TEC_PARAM(                                                                                 \
          TecTiming, pairing, TEC_CHOICE, .choices = tec_pairings, .fallback = "all",            \
          .help = "a spike pairs with all earlier ones of the other side, or only the latest"),  \
      TEC_BOUNDS_PARAM

void tec_check_timing(TecBlock *block);
// Changes go to the weights; or, ungated and unbounded, to `eligibility` if that is not NULL.
void tec_build_timing(TecInstance *instance, const TecTraces *eligibility);
