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
