// What the two rules that learn the shape of a search share: ports, rates and statistics.
// A read-out z becomes the offset y = z M, whose covariance is C = M^T M.
#pragma once

#include "blocks/optim/batch.h"
#include "numeric/small.h"

typedef struct {
  int64_t dimensions;
  double rate;
} TecAdaptationConfig;

typedef struct TecAdaptation {
  const TecAdaptationConfig *config;
  size_t size;
  const TecBatch *readouts, *offsets, *rewards;
  const double *restart;
  double *out, *gain, *narrowest;
  double *mixing, *trace, *generations;  // state
  double *covariance;                    // state, if the rule keeps it
  double *positive, *mean, *weighted, *product;
  // Of the present generation: its size, its effective number of winners, and the rates of
  // learning from the trace and from the generation itself.
  size_t count;
  double mu, trace_rate, batch_rate;
  void (*learn)(const struct TecAdaptation *self);
} TecAdaptation;

extern const TecParam tec_adaptation_params[];
extern const TecPort tec_adaptation_inputs[], tec_adaptation_outputs[];

void tec_adaptation_declare(TecBlock *block);
void tec_adaptation_check(TecBlock *block);
TecAdaptation *tec_adaptation_build(TecInstance *instance, void (*learn)(const TecAdaptation *));

// With v the rows of `rows` and w the rewards: trace = (1 - c) trace + sqrt(c (2 - c) mu) sum w v
// over the winners, and product = sum w v^T y over all, each loser's w times punishment d / |z|^2.
void tec_adaptation_gather(const TecAdaptation *self, const TecBatch *rows, double punishment);
// Scales M to a mean variance of 1, and hands the factor taken out to `gain`.
void tec_adaptation_normalise(const TecAdaptation *self);
