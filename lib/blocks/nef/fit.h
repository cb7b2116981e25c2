// Fitting decoders. With rates A and targets Y at m points, ridge regression gives
// (A^T A + m sigma^2 I) D^T = A^T Y, where sigma = regularisation * max A.
#pragma once

#include "tectum/instance.h"

typedef struct {
  TecInstance *instance;
  const TecPopulation *population;
  const double *points, *targets;  // one row for each point
  size_t count, outputs;
  double regularisation;
} TecDecoderFit;

// Writes `decoders` (outputs x neurons), which must be zero. False if there are none that fit.
bool tec_fit_decoders(const TecDecoderFit *fit, double *decoders);

// The same without forming A^T A, which for thousands of neurons is far quicker. False, leaving
// `decoders` zero, where it is not.
bool tec_fit_decoders_iteratively(const TecDecoderFit *fit, double *decoders);

// Adds Y^T A to `cross`, and A^T A to `gram` unless that is NULL. Returns the penalty m sigma^2.
// `rates` is room for `rows_at_once` padded rows.
double tec_gather_rates(const TecDecoderFit *fit, double *rates, size_t rows_at_once, double *cross,
                        double *gram);
