// What every optimiser module promises.
#include <math.h>

#include "support/harness.h"

// The first four converge.
enum { PRECISE = 4 };
static const char *const OPTIMISERS[] = {
    "nm_dual",          "nm_softmix",
    "cma_es",           "differential_evolution",
    "traditional",      "traditional, lambda: 0.9, schedule: adaptive",
    "nm_dual_basic",    "nm_dual_basic, basal_ganglia: true",
    "nm_softmix_basic", "random_search"};

static Result *minimise(const char *optimiser, const char *space, const char *problem,
                        Trial trial) {
  g_test_message("%s on %s", optimiser, problem);
  g_autofree char *spec = g_strdup_printf(
      "run: {until: f.done}\n"
      "blocks: {search: {type: %s, %s}, f: {type: objective, %s}}\n"
      "connections: [{from: search.candidates, to: f}, {from: f, to: search.values}]\n"
      "probes: {count: f.evaluations, history: f.best}\n"
      "metrics: {count: {type: final, of: count}, best: {type: final, of: history}}",
      optimiser, space, problem);
  Result *result = try_spec(spec, trial);
  assert_finished(result);
  return result;
}

// A point outside the bounds would score -1.
static void they_keep_to_uneven_bounds_and_spend_the_budget_exactly(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(OPTIMISERS); i++) {
    g_autoptr(Result) result =
        minimise(OPTIMISERS[i], "dimensions: 2, bounds: [[1e-3, 2e-3], [-700, 100]]",
                 "value: 'if(x[0] < 1e-3 or x[1] > 100, -1, 1e3*x[0] - x[1]/800)', budget: 1501",
                 (Trial){0});
    assert_close(metric(result, "count"), 1501, 0);
    g_assert_cmpfloat(metric(result, "best"), >=, 0.875);
    g_assert_cmpfloat(metric(result, "best"), <, 0.875 + (i < PRECISE ? 1e-6 : 0.1));
  }
}

static void they_work_in_one_dimension_on_a_small_budget(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(OPTIMISERS); i++) {
    g_autoptr(Result) result = minimise(OPTIMISERS[i], "dimensions: 1",
                                        "function: sphere, shift: 1.3, budget: 300", (Trial){0});
    g_assert_cmpfloat(metric(result, "best"), <, i < PRECISE ? 1e-6 : 0.01);
  }
}

static void they_find_their_way_round_nan_and_infinity(void) {
  for (size_t i = 0; i < G_N_ELEMENTS(OPTIMISERS); i++) {
    g_autoptr(Result) result = minimise(
        OPTIMISERS[i], "dimensions: 2",
        "value: 'if(x[0] < 0, nan, if(x[1] < 0, inf, sum((x - 1)^2)))', budget: 2000", (Trial){0});
    g_assert_cmpfloat(metric(result, "best"), <, i < PRECISE ? 1e-8 : 0.1);
  }
}

// The function has a value in 0.8% of the box.
static void they_find_a_small_region_in_a_sea_of_nan(void) {
  for (size_t i = 0; i < 3; i++) {
    for (uint64_t seed = 0; seed < 12; seed++) {
      g_autoptr(Result) result =
          minimise(OPTIMISERS[i], "dimensions: 3", "value: sum(sqrt(x - 3)), budget: 2000",
                   (Trial){.seed = seed});
      g_assert_cmpfloat(metric(result, "best"), <, 5);
    }
  }
}

static void they_spend_the_budget_on_functions_that_tell_them_nothing(void) {
  static const char *const VALUES[] = {"nan", "0", "-inf", "1e308*sign(x[0])", "normal(0, 1)"};
  for (size_t i = 0; i < G_N_ELEMENTS(OPTIMISERS); i++) {
    for (size_t k = 0; k < G_N_ELEMENTS(VALUES); k++) {
      g_autofree char *problem = g_strdup_printf("value: '%s', budget: 700", VALUES[k]);
      g_autoptr(Result) result = minimise(OPTIMISERS[i], "dimensions: 2", problem, (Trial){0});
      assert_close(metric(result, "count"), 700, 0);
    }
  }
}

static void the_scale_of_the_values_does_not_matter(void) {
  for (size_t i = 0; i < PRECISE; i++) {
    for (int power = -30; power <= 30; power += 60) {
      g_autofree char *problem =
          g_strdup_printf("value: 1e%d*sum(abs(x - 1)), budget: 4000", power);
      g_autoptr(Result) result = minimise(OPTIMISERS[i], "dimensions: 3", problem, (Trial){0});
      g_assert_cmpfloat(metric(result, "best"), <, pow(10, power - 6));
    }
  }
}

static void they_converge_beyond_the_critics_twenty_dimensions(void) {
  g_autoptr(Result) result =
      minimise("nm_dual", "dimensions: 23",
               "function: cigar, shift: 2, rotate: true, budget: 20000, target: 1e-8", (Trial){0});
  g_assert_cmpfloat(metric(result, "best"), <=, 1e-8);
}

static void generations_of_thousands_are_ranked_too(void) {
  g_autoptr(Result) result =
      minimise("cma_es, population: 1003, capacity: 1003", "dimensions: 2",
               "function: rastrigin, shift: 2, budget: 50000, target: 1e-8", (Trial){0});
  g_assert_cmpfloat(metric(result, "best"), <=, 1e-8);
}

static void they_resume_from_checkpoints_bit_for_bit(void) {
  static const char PROBLEM[] = "bbob: 3, budget: 2000";
  for (size_t i = 0; i < G_N_ELEMENTS(OPTIMISERS); i++) {
    g_autoptr(Result) straight =
        minimise(OPTIMISERS[i], "dimensions: 2", PROBLEM, (Trial){.seed = 5});
    g_autoptr(Result) resumed =
        minimise(OPTIMISERS[i], "dimensions: 2", PROBLEM, (Trial){.seed = 5, .resume_every = 13});
    assert_same_trace(trace(straight, "history"), trace(resumed, "history"));
    assert_same_trace(trace(straight, "count"), trace(resumed, "count"));
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(they_keep_to_uneven_bounds_and_spend_the_budget_exactly);
  ADD_TEST(they_work_in_one_dimension_on_a_small_budget);
  ADD_TEST(they_find_their_way_round_nan_and_infinity);
  ADD_TEST(they_find_a_small_region_in_a_sea_of_nan);
  ADD_TEST(they_spend_the_budget_on_functions_that_tell_them_nothing);
  ADD_TEST(the_scale_of_the_values_does_not_matter);
  ADD_TEST(they_converge_beyond_the_critics_twenty_dimensions);
  ADD_TEST(generations_of_thousands_are_ranked_too);
  ADD_TEST(they_resume_from_checkpoints_bit_for_bit);
  return g_test_run();
}
