// The expected values are SciPy 1.17's.
#include <math.h>

#include "numeric/statistics.h"
#include "support/harness.h"
#include "tectum/random.h"

#define A \
  { 2.5, 1, 4, 4, 7.25, 3, 4, -1.5, 9 }
#define B \
  { 3, 4, 4, 8, 6.5, 5, 10, 2, 9.5 }
#define C \
  { 4, 12, 6, 6.5 }

static void assert_estimate(TecEstimate actual, double low, double high, double p) {
  assert_close(actual.low, low, 1e-12);
  assert_close(actual.high, high, 1e-12);
  assert_close(actual.p, p, 1e-13);
}

static void summaries_match_scipy(void) {
  double a[] = A;
  double c[] = C;
  assert_close(tec_mean(a, 9), 3.6944444444444446, 1e-15);
  assert_close(tec_deviation(a, 9), 3.1068919803845416, 1e-15);
  assert_close(tec_median(a, 9), 4, 0);
  assert_close(tec_interquartile_mean(a, 9), 3.5, 0);
  assert_close(tec_median(c, 4), 6.25, 0);
  assert_close(tec_interquartile_mean(c, 4), 6.25, 0);
}

static void tests_match_scipy(void) {
  double a[] = A;
  double b[] = B;
  double c[] = C;
  double differences[9];
  for (size_t i = 0; i < 9; i++) differences[i] = a[i] - b[i];
  assert_estimate(tec_estimate_mean(a, 9), 1.3062758596446407, 6.082613029244248,
                  0.007322009344567122);
  assert_estimate(tec_estimate_mean(differences, 9), -3.785937391009335, -0.3807292756573324,
                  0.02243634001977444);
  assert_estimate(tec_estimate_difference(a, 9, c, 4), -8.480846257841584, 1.6197351467304744,
                  0.14352567230730548);
  assert_estimate(tec_estimate_mean((double[]){1, 2}, 2), -4.853102368087347, 7.853102368087347,
                  0.20483276469913345);
  tec_sort(a, 9);
  tec_sort(b, 9);
  tec_sort(c, 4);
  assert_close(tec_probability_lower(a, 9, b, 9), 56.5 / 81, 1e-15);
  assert_close(tec_probability_lower(a, 9, c, 4), 28.5 / 36, 1e-15);
}

static void one_value_has_no_interval(void) {
  double one[] = {3};
  TecEstimate estimate = tec_estimate_mean(one, 1);
  assert_close(estimate.value, 3, 0);
  assert_close(tec_median(one, 1), 3, 0);
  assert_close(tec_interquartile_mean(one, 1), 3, 0);
  g_assert_true(isnan(estimate.low) && isnan(estimate.high) && isnan(estimate.p));
  g_assert_true(isnan(tec_deviation(one, 1)) && isnan(tec_mean(one, 0)));
  g_assert_true(isnan(tec_estimate_difference(one, 1, (double[])C, 4).p));
}

static void equal_values_have_no_spread(void) {
  double same[] = {0.1, 0.1, 0.1};
  assert_close(tec_mean(same, 3), 0.1, 0);
  assert_estimate(tec_estimate_mean(same, 3), 0.1, 0.1, 0);
  g_assert_true(isnan(tec_estimate_mean((double[]){0, 0}, 2).p));
  g_assert_true(isnan(tec_estimate_difference(same, 3, same, 2).p));
  assert_close(tec_probability_lower(same, 3, same, 3), 0.5, 0);
}

static void holm_steps_down(void) {
  double p[] = {0.04, 0.01, NAN, 0.03, 0.6, 0.01};
  const double expected[] = {0.09, 0.05, NAN, 0.09, 0.6, 0.05};
  tec_holm(p, 6);
  for (size_t i = 0; i < 6; i++)
    assert_close(i == 2 ? isnan(p[i]) != 0 : p[i], i == 2 ? 1 : expected[i], 1e-15);
}

// Three standard errors of a share of 0.95 over 6,000 samples are 0.0085.
static void intervals_cover_the_truth(void) {
  enum { SAMPLES = 6000, LARGEST = 30 };
  static const size_t SIZES[] = {2, 5, LARGEST};
  for (size_t k = 0; k < G_N_ELEMENTS(SIZES); k++) {
    double covered = 0;
    double welch_covered = 0;
    for (uint64_t i = 0; i < SAMPLES; i++) {
      double values[2 * LARGEST];
      tec_random_normal(tec_stream_from_seed(k), i, 0, G_N_ELEMENTS(values), values);
      for (size_t n = LARGEST; n < G_N_ELEMENTS(values); n++) values[n] *= 3;
      TecEstimate mean = tec_estimate_mean(values, SIZES[k]);
      TecEstimate difference = tec_estimate_difference(values, 12, values + LARGEST, 7);
      covered += mean.low < 0 && 0 < mean.high;
      welch_covered += difference.low < 0 && 0 < difference.high;
    }
    g_test_message("n = %zu: %.4f; Welch: %.4f", SIZES[k], covered / SAMPLES,
                   welch_covered / SAMPLES);
    assert_close(covered / SAMPLES, 0.95, 0.0085);
    assert_close(welch_covered / SAMPLES, 0.95, 0.0085);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(summaries_match_scipy);
  ADD_TEST(tests_match_scipy);
  ADD_TEST(one_value_has_no_interval);
  ADD_TEST(equal_values_have_no_spread);
  ADD_TEST(holm_steps_down);
  ADD_TEST(intervals_cover_the_truth);
  return g_test_run();
}
