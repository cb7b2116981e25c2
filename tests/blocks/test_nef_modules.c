// Networks of ensembles, above all the standard modules, compute what they are named for.
#include <math.h>

#include "support/harness.h"

enum { ACTIONS = 4, NETWORKS = 10 };

// The mean of one column over the last 100 samples.
static double settled(const Result *result, const char *probe, size_t column) {
  Trace values = trace(result, probe);
  double sum = 0;
  for (size_t row = values.rows - 100; row < values.rows; row++)
    sum += value_at(values, row, column);
  return sum / 100;
}

// Feeds constants to the inputs `first` and, if `b` is given, `b`.
static void assert_computes(const char *module, const char *a, const char *b,
                            const double *expected, size_t count, double tolerance) {
  g_autoptr(Result) result = run_spec(
      "run: {dt: 1 ms, duration: 200 ms}\n"
      "blocks: {a: {type: source, value: %s}, b: {type: source, value: %s}, m: {%s}}\n"
      "connections: [{from: a, to: m}%s]\nprobes: {out: {from: m, synapse: 10 ms}}",
      a, b ? b : "0", module, b ? ", {from: b, to: m.b}" : "");
  g_assert_cmpuint(trace(result, "out").width, ==, count);
  for (size_t i = 0; i < count; i++)
    assert_close(settled(result, "out", i), expected[i], tolerance);
}

static void an_array_holds_a_vector_longer_than_its_radius(void) {
  assert_computes("type: ensemble_array, ensembles: 3, dimensions: 2",
                  "[0.6, -0.5, 0, 0.8, -0.7, 0.1]", NULL,
                  (const double[]){0.6, -0.5, 0, 0.8, -0.7, 0.1}, 6, 0.06);
}

static void a_product_multiplies_each_element(void) {
  assert_computes("type: product, dimensions: 3, magnitude: 2", "[1.5, -1, 0.5]", "[1, 1.5, 0]",
                  (const double[]){1.5, -1.5, 0}, 3, 0.12);
}

static void convolution_binds_and_unbinds(void) {
  assert_computes("type: circular_convolution, dimensions: 4", "[0.6, 0, -0.8, 0]",
                  "[0, 0.6, 0, 0]", (const double[]){0, 0.36, 0, -0.48}, 4, 0.08);
  assert_computes("type: circular_convolution, dimensions: 5, invert_b: true",
                  "[0.6, 0.3, -0.5, 0, 0]", "[0, 1, 0, 0, 0]",
                  (const double[]){0.3, -0.5, 0, 0, 0.6}, 5, 0.08);
  assert_computes("type: circular_convolution, dimensions: 3, invert_a: true", "[0, 1, 0]",
                  "[0.6, 0.3, -0.5]", (const double[]){0.3, -0.5, 0.6}, 3, 0.08);
}

static void an_integrator_holds_what_it_has_summed(void) {
  g_autoptr(Result) result = run_spec(
      "run: {dt: 1 ms, duration: 700 ms}\n"
      "blocks: {u: {type: source, piecewise: {0 ms: [2, -1], 300 ms: 0}},\n"
      "  m: {type: integrator, dimensions: 2, neurons: 400}}\n"
      "connections: [{from: u, to: m}]\nprobes: {out: {from: m, synapse: 10 ms}}");
  assert_close(settled(result, "out", 0), 0.6, 0.08);
  assert_close(settled(result, "out", 1), -0.3, 0.08);
}

// Few outputs of many neurons are fitted iteratively, and many outputs directly.
static void both_ways_to_fit_decoders_agree(void) {
  g_autoptr(Result) result = run_spec(
      "run: {dt: 1 ms, duration: 50 ms}\n"
      "blocks: {x: {type: source, value: 20*t - 0.5}, a: {type: ensemble, neurons: 803, "
      "eval_points: 500}}\n"
      "connections: [{from: x, to: a}]\n"
      "probes: {few: {from: a, function: '[x[0]^2, 0, sin(3*x[0])]'},\n"
      "  many: {from: a, function: 'concat(x^2, 0, sin(3*x), ones(9))'}}\n"
      "metrics: {gap: {type: rmse, of: few, against: 'many[:3]'}}");
  g_assert_cmpfloat(metric(result, "gap"), >, 0);
  g_assert_cmpfloat(metric(result, "gap"), <, 1e-5);
}

static double entry(const json_t *run, const char *key, size_t index) {
  return json_number_value(
      json_array_get(json_object_get(json_object_get(run, "expected"), key), index));
}

static void assert_selects(json_t *run, const json_t *tolerance) {
  g_autofree char *spec = g_strdup_printf(
      "run: {dt: 1 ms, duration: 300 ms}\n"
      "blocks: {u: {type: source, value: %s}, ganglia: {type: basal_ganglia, actions: 4},\n"
      "  thalamus: {type: thalamus, actions: 4}}\n"
      "connections: [{from: u, to: ganglia}, {from: ganglia, to: thalamus}]\n"
      "probes: {ganglia: {from: ganglia, synapse: 10 ms}, thalamus: {from: thalamus, synapse: 10 "
      "ms}}",
      yaml_of(json_object_get(run, "given"), "utilities"));
  double ganglia[ACTIONS] = {0}, thalamus[ACTIONS] = {0}, wins = 0;
  for (uint64_t seed = 0; seed < NETWORKS; seed++) {
    g_autoptr(Result) result = try_spec(spec, (Trial){.seed = seed});
    assert_finished(result);
    size_t winner = 0;
    for (size_t i = 0; i < ACTIONS; i++) {
      ganglia[i] += settled(result, "ganglia", i) / NETWORKS;
      thalamus[i] += settled(result, "thalamus", i) / NETWORKS;
      if (settled(result, "thalamus", i) > settled(result, "thalamus", winner)) winner = i;
    }
    wins += entry(run, "wins", winner) > 0;
  }
  g_assert_cmpfloat(wins / NETWORKS, >=, number_of(tolerance, "min_win_fraction"));
  double allowed = number_of(tolerance, "mean_abs_with_ridge_decoders");
  bool is_tie = g_str_equal(json_string_value(json_object_get(run, "name")), "tie");
  for (size_t i = 0; i < ACTIONS; i++) {
    g_test_message("ganglia %+.3f, thalamus %+.3f", ganglia[i] - entry(run, "ganglia", i),
                   thalamus[i] - entry(run, "thalamus", i));
    assert_close(ganglia[i], entry(run, "ganglia", i), allowed);
    if (!is_tie) assert_close(thalamus[i], entry(run, "thalamus", i), allowed);
  }
}

static void action_selection_matches_nengo(void) {
  g_autoptr(json_t) reference = load_reference("action_selection");
  const json_t *runs = json_object_get(reference, "runs");
  g_assert_cmpuint(json_array_size(runs), ==, 5);
  for (size_t i = 0; i < json_array_size(runs); i++)
    assert_selects(json_array_get(runs, i), json_object_get(reference, "tolerance"));
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(an_array_holds_a_vector_longer_than_its_radius);
  ADD_TEST(a_product_multiplies_each_element);
  ADD_TEST(convolution_binds_and_unbinds);
  ADD_TEST(an_integrator_holds_what_it_has_summed);
  ADD_TEST(both_ways_to_fit_decoders_agree);
  ADD_TEST(action_selection_matches_nengo);
  return g_test_run();
}
