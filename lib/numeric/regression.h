// Ridge regression from gathered sums, with the penalty chosen by leave-one-out.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Each sample is a row of its features, its targets and a 1, from which `origin` was subtracted.
typedef struct {
  size_t features, outputs;
  const double *gram;    // the upper triangle of the sum of row^T row
  const double *origin;  // zero unless `has_bias`
  const double *rows;    // some of the samples, to leave out in turn if there is a choice
  size_t row_count;
  const double *penalties;  // with none, they span the scale of the features
  size_t penalty_count;
  bool has_bias;      // which is not penalised
  bool standardises;  // the penalty applies to features of deviation 1
  bool per_sample;    // penalties are multiplied by the number of samples
} TecRegression;

// Minimises |weights x + bias - target|^2, summed over the samples, + penalty |weights|^2, where
// `weights` is outputs x features. Returns why it cannot, or NULL.
const char *tec_regress(const TecRegression *problem, double *weights, double *bias,
                        double *penalty);
