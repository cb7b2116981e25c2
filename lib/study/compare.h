// The statistics of one metric over a variant's stored runs, and against a baseline.
#pragma once

#include "numeric/statistics.h"
#include "store/read.h"

typedef struct {
  size_t count;    // of values, which the rest describes
  size_t failed;   // runs
  size_t missing;  // finished runs that have no value
  TecEstimate mean;
  double deviation, median, interquartile_mean;
} TecSummary;

TecSummary tec_summarise(const TecStoredVariant *variant, size_t metric);

typedef struct {
  TecEstimate difference;  // the variant minus the baseline
  size_t pairs;            // the seeds that it is paired over; 0 for Welch's method
  double probability_lower;
} TecContrast;

// Pairs the runs by seed if at least two, and at least half of the smaller sample, have a partner.
// The two may come from different revisions, so each has its own position of the metric.
TecContrast tec_contrast(const TecStoredVariant *variant, size_t metric,
                         const TecStoredVariant *baseline, size_t baseline_metric);

typedef struct {
  const TecResults *results;
  TecNames metrics;
  const TecStoredVariant *baseline;  // among `results`; may be NULL
  // In place of `baseline`: another revision, in which each variant has a namesake. May be NULL.
  const TecResults *before;
  bool higher_is_better;
  bool is_for_people;  // with rounded numbers, and each interval in one cell
  // Adds a column that pictures each mean on its metric's axis, from `low` to `high`. May be NULL.
  const char *(*draw)(TecArena *arena, TecEstimate mean, double low, double high);
} TecComparison;

// A row for each metric and variant. Holm's correction is over the variants of one metric.
void tec_comparison_rows(const TecComparison *comparison, TecRows rows);
// One row for each run: its parameters and its metrics.
void tec_wide_rows(const TecResults *results, const char *experiment, TecRows rows);

// The variant with this label, or else the only one that has each comma-separated part of `text`
// in its label or as a parameter's value. NULL after setting `error`.
const TecStoredVariant *tec_find_variant(const TecResults *results, const char *text,
                                         GError **error);
