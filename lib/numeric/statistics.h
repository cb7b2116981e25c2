// Summaries of a sample. Each is NaN if the sample is too small or holds a NaN.
#pragma once

#include <stddef.h>

double tec_mean(const double *values, size_t count);
// With count - 1 in the denominator.
double tec_variance(const double *values, size_t count);
double tec_deviation(const double *values, size_t count);
// Sorts `values`, with NaN last.
void tec_sort(double *values, size_t count);
// Sorts `values`.
double tec_median(double *values, size_t count);
// The mean without the lowest and highest quarters, each rounded down. Sorts `values`.
double tec_interquartile_mean(double *values, size_t count);

// A mean or a difference of means, its 95% interval by Student's t, and the two-sided p-value of
// the hypothesis that it is 0.
typedef struct {
  double value, low, high, p;
} TecEstimate;

// For a paired test, pass the differences.
TecEstimate tec_estimate_mean(const double *values, size_t count);
// mean(a) - mean(b) for independent samples, by Welch's method.
TecEstimate tec_estimate_difference(const double *a, size_t a_count, const double *b,
                                    size_t b_count);
// The chance that a value of `a` is below one of `b`, with ties as a half: Mann and Whitney's U
// over the number of pairs. Both must be sorted.
double tec_probability_lower(const double *a, size_t a_count, const double *b, size_t b_count);
// Holm's step-down correction, in place. A NaN is no test, and stays.
void tec_holm(double *p, size_t count);
