#include "numeric/statistics.h"

#include <math.h>
#include <stdlib.h>

#include "numeric/vector.h"

double tec_mean(const double *values, size_t count) {
  return count ? tec_sum(values, count) / (double)count : (double)NAN;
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
  if (count) qsort(values, count, sizeof *values, compare);
}

double tec_median(double *values, size_t count) {
  tec_sort(values, count);
  if (count == 0 || isnan(values[count - 1])) return NAN;
  return count % 2 ? values[count / 2] : (values[count / 2 - 1] + values[count / 2]) / 2;
}
