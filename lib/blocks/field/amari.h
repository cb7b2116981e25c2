// The dynamics that fields and nodes share (Amari 1977):
//   tau du = (-u + h + input) dt + q dW,   f(u) = 1 / (1 + exp(-beta u)).
#pragma once

#include "blocks/field/convolution.h"
#include "numeric/integrator.h"

// The configuration of both block types.
typedef struct {
  TecPlacement placement;
  TecShape shape;
  double tau, resting_level, beta, noise, tolerance;
  const TecExpr *initial, *noise_sigma;
  double self_excitation, mutual;
  int method;
  const TecProgram *start;
  TecConvolutionPlan noise_filter;  // it has no terms for white noise
} TecAmari;

#define TEC_AMARI_PARAMS                                                                    \
  TEC_PARAM(TecAmari, tau, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE,             \
            .help = "the time constant; by default 10 ms, or 10 if dt has no unit"),        \
      TEC_PARAM(TecAmari, resting_level, TEC_NUMBER, .fallback = "-5", .tunable = true,     \
                .help = "the activation without input"),                                    \
      TEC_PARAM(TecAmari, beta, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "4",     \
                .tunable = true, .help = "the steepness of the sigmoid"),                   \
      TEC_PARAM(TecAmari, noise, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0",    \
                .tunable = true,                                                            \
                .help =                                                                     \
                    "the strength q, per square root of a millisecond (of the model's own " \
                    "unit if dt has none)"),                                                \
      TEC_PARAM(TecAmari, initial, TEC_EXPRESSION,                                          \
                .help = "the activation at the start; by default the resting level"),       \
      TEC_PARAM(TecAmari, method, TEC_CHOICE, .choices = tec_integrator_methods,            \
                .fallback = "euler", .help = "how it is integrated; noise needs euler"),    \
      TEC_PARAM(TecAmari, tolerance, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1e-8", \
                .help = "the error allowed in each substep of an adaptive method")

extern const TecPort tec_amari_inputs[], tec_amari_outputs[];

void tec_amari_declare(TecBlock *block);
void tec_amari_check(TecBlock *block);
void tec_amari_build(TecInstance *instance);
