#include "numeric/statistics.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#include "numeric/vector.h"

double tec_mean(const double *values, size_t count) {
  if (count == 0) return NAN;
  // Rounding would give equal values a mean beside them, and so a spread to be significant in.
  size_t equal = 1;
  while (equal < count && values[equal] == values[0]) equal++;
  return equal == count ? values[0] : tec_sum(values, count) / (double)count;
}

double tec_variance(const double *values, size_t count) {
  if (count < 2) return NAN;
  double mean = tec_mean(values, count);
  double squares = 0;
  for (size_t i = 0; i < count; i++) squares += (values[i] - mean) * (values[i] - mean);
  return squares / (double)(count - 1);
}

double tec_deviation(const double *values, size_t count) {
  return sqrt(tec_variance(values, count));
}

static int compare(const void *left, const void *right) {
  double a = *(const double *)left;
  double b = *(const double *)right;
  if (isnan(a) || isnan(b)) return (isnan(a) != 0) - (isnan(b) != 0);
  return (a > b) - (a < b);
}

void tec_sort(double *values, size_t count) {
  size_t sorted = 1;
  while (sorted < count && values[sorted - 1] <= values[sorted]) sorted++;
  if (sorted < count) qsort(values, count, sizeof *values, compare);
}

double tec_median(double *values, size_t count) {
  tec_sort(values, count);
  if (count == 0 || isnan(values[count - 1])) return NAN;
  return count % 2 ? values[count / 2] : (values[count / 2 - 1] + values[count / 2]) / 2;
}

double tec_interquartile_mean(double *values, size_t count) {
  tec_sort(values, count);
  if (count == 0 || isnan(values[count - 1])) return NAN;
  return tec_mean(values + count / 4, count - 2 * (count / 4));
}

static TecEstimate student(double value, double standard_error, double freedom) {
  if (!isfinite(standard_error) || !isfinite(value)) return (TecEstimate){value, NAN, NAN, NAN};
  if (standard_error == 0) return (TecEstimate){value, value, value, value == 0 ? (double)NAN : 0};
  double reach = gsl_cdf_tdist_Qinv(0.025, freedom) * standard_error;
  return (TecEstimate){value, value - reach, value + reach,
                       2 * gsl_cdf_tdist_Q(fabs(value) / standard_error, freedom)};
}

TecEstimate tec_estimate_mean(const double *values, size_t count) {
  return student(tec_mean(values, count), sqrt(tec_variance(values, count) / (double)count),
                 (double)count - 1);
}

TecEstimate tec_estimate_difference(const double *a, size_t a_count, const double *b,
                                    size_t b_count) {
  double a_part = tec_variance(a, a_count) / (double)a_count;
  double variance = a_part + tec_variance(b, b_count) / (double)b_count;
  // Welch-Satterthwaite degrees of freedom.
  double share = a_part / variance;
  double freedom = 1 / (share * share / ((double)a_count - 1) +
                        (1 - share) * (1 - share) / ((double)b_count - 1));
  return student(tec_mean(a, a_count) - tec_mean(b, b_count), sqrt(variance), freedom);
}

// How many of the sorted values are below `limit`, or with `or_equal` not above it.
static size_t count_below(const double *values, size_t count, double limit, bool or_equal) {
  size_t first = 0;
  while (first < count) {
    size_t middle = (first + count) / 2;
    if (values[middle] < limit || (or_equal && values[middle] == limit)) {
      first = middle + 1;
    } else {
      count = middle;
    }
  }
  return first;
}

double tec_probability_lower(const double *a, size_t a_count, const double *b, size_t b_count) {
  if (!a_count || !b_count || isnan(a[a_count - 1]) || isnan(b[b_count - 1])) return NAN;
  size_t halves = 2 * a_count * b_count;
  for (size_t i = 0; i < a_count; i++)
    halves -= count_below(b, b_count, a[i], false) + count_below(b, b_count, a[i], true);
  return (double)halves / (double)(2 * a_count * b_count);
}

static int compare_targets(const void *left, const void *right) {
  return compare(*(double *const *)left, *(double *const *)right);
}

void tec_holm(double *p, size_t count) {
  g_autofree double **rising = g_new(double *, count + 1);
  size_t tests = 0;
  for (size_t i = 0; i < count; i++) {
    if (!isnan(p[i])) rising[tests++] = &p[i];
  }
  qsort(rising, tests, sizeof *rising, compare_targets);
  double least = 0;
  for (size_t i = 0; i < tests; i++)
    *rising[i] = least = fmax(least, fmin(1, (double)(tests - i) * *rising[i]));
}
