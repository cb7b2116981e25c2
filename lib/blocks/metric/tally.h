// What the streaming metrics share: one running value over all elements of all samples.
#pragma once

#include <math.h>

#include "blocks/signal/ports.h"

#define TEC_OF_PORT \
  { "of", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the probe to measure" }
#define TEC_AGAINST_PORT \
  { "against", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the probe that holds the right values" }

typedef struct {
  double value, lost;  // `lost` is the rounding error of a sum so far
  double count;
} TecTotal;

typedef struct {
  const double *of, *against;
  size_t size;
  TecTotal *total;
} TecTally;

// Compensated, so that a mean over billions of samples keeps its digits.
static inline void tec_total_add(TecTotal *total, double term, size_t count) {
  double corrected = term - total->lost;
  double sum = total->value + corrected;
  total->lost = isfinite(sum) ? (sum - total->value) - corrected : 0;
  total->value = sum;
  total->count += (double)count;
}

// `sample` and `finish` receive the TecTally.
TecTally *tec_tally(TecInstance *instance, void (*sample)(void *, double),
                    double (*finish)(void *));
double tec_tally_value(void *tally);
double tec_tally_mean(void *tally);
double tec_tally_root_mean(void *tally);
void tec_tally_squared_errors(void *tally, double t);
// Keeps the largest `sign` * element, or NaN once there has been one.
void tec_tally_extreme(const TecTally *tally, double sign);

// `check` callbacks: `of` is a single value; `against` has the shape of `of`.
void tec_require_single_value(TecBlock *block);
void tec_require_same_shape(TecBlock *block);
