#include <Random123/threefry.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "support/harness.h"
#include "tectum/kernel.h"

typedef void (*Draw)(TecStream, uint64_t, size_t, size_t, double *);

static void words_are_those_of_threefry(void) {
  enum { FIRST = 5, GROUPS = 21 };
  uint32_t words[GROUPS * TEC_RANDOM_GROUP];
  tec_random_words((TecStream){0x100000002}, 0x300000004, FIRST, GROUPS, words);
  for (uint32_t i = 0; i < G_N_ELEMENTS(words); i++) {
    uint32_t block = (FIRST + i / TEC_RANDOM_GROUP) * TEC_LANES + i % TEC_LANES;
    threefry4x32_ctr_t expected =
        threefry4x32(((threefry4x32_ctr_t){{block, 0, 4, 3}}), ((threefry4x32_key_t){{2, 1}}));
    g_assert_cmpuint(words[i], ==, expected.v[i % TEC_RANDOM_GROUP / TEC_LANES]);
  }
}

static void a_range_holds_the_same_draws_as_the_whole(void) {
  enum { COUNT = 1500 };
  TecStream stream = tec_stream_from_seed(1);
  const Draw draws[] = {tec_random_uniform, tec_random_normal};
  for (size_t kind = 0; kind < G_N_ELEMENTS(draws); kind++) {
    double whole[COUNT];
    draws[kind](stream, 7, 0, COUNT, whole);
    for (size_t first = 0, count = 1; first + count < COUNT;
         first += TEC_RANDOM_GROUP, count += 37) {
      g_autofree double *part = g_new(double, count);
      draws[kind](stream, 7, first, count, part);
      for (size_t i = 0; i < count; i++) g_assert_cmpfloat(part[i], ==, whole[first + i]);
    }
  }
}

// The two deviates of one transform fall evenly into a grid of quantiles.
static void normal_pairs_are_independent_and_normal(void) {
  enum { COUNT = 1 << 20, BINS = 32, HALF = TEC_RANDOM_GROUP / 2 };
  g_autofree double *values = g_new(double, COUNT);
  tec_random_normal(tec_stream_from_seed(2), 0, 0, COUNT, values);
  double counts[BINS * BINS] = {0};
  double beyond_three = 0;
  for (size_t i = 0; i < COUNT; i++) {
    beyond_three += fabs(values[i]) > 3;
    if (i % TEC_RANDOM_GROUP >= HALF) continue;
    counts[(int)(BINS * gsl_cdf_ugaussian_P(values[i])) * BINS +
           (int)(BINS * gsl_cdf_ugaussian_P(values[i + HALF]))]++;
  }
  double expected = COUNT / 2.0 / (BINS * BINS);
  double chi_square = gsl_stats_tss_m(counts, 1, G_N_ELEMENTS(counts), expected) / expected;
  assert_close(gsl_cdf_chisq_P(chi_square, BINS * BINS - 1), 0.5, 0.499);
  double tail = 2 * gsl_cdf_ugaussian_Q(3) * COUNT;
  assert_close(beyond_three, tail, 4 * sqrt(tail));
  assert_close(gsl_stats_variance_m(values, 1, COUNT, 0), 1, 4 * sqrt(2.0 / COUNT));
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(words_are_those_of_threefry);
  ADD_TEST(a_range_holds_the_same_draws_as_the_whole);
  ADD_TEST(normal_pairs_are_independent_and_normal);
  return g_test_run();
}
