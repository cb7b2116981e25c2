// Reservoirs and readouts: ReservoirPy's outputs, and what the mathematics demands.
#include <math.h>

#include "numeric/spectrum.h"
#include "support/harness.h"

static const double TOLERANCE = 1e-9;

static void assert_rows(Trace actual, size_t first, const json_t *rows) {
  g_assert_cmpuint(json_array_size(rows), >, 0);
  for (size_t i = 0; i < json_array_size(rows); i++) {
    const json_t *row = json_array_get(rows, i);
    g_assert_cmpuint(json_array_size(row), ==, actual.width);
    for (size_t k = 0; k < actual.width; k++) {
      assert_close(value_at(actual, first + i, k), json_number_value(json_array_get(row, k)),
                   TOLERANCE);
    }
  }
}

// Fifty rows of training and ten of testing, with `readout` on the reservoir of the reference.
static Result *run_reference(json_t *esn, const char *readout, bool feeds_back, const char *out) {
  return run_spec(
      "blocks:\n  x: {type: source, samples: %s}\n  y: {type: source, samples: %s}\n"
      "  r: {type: reservoir, units: 8, leak: %s, weights: %s, input_weights: %s, bias: %s,\n"
      "      feedback_weights: %s}\n  readout: {%s}\n"
      "connections: [{from: x, to: r}, {from: r, to: readout}, {from: y, to: readout.target}%s]\n"
      "phases: [{name: train, duration: 50}, {name: test, duration: 10, learn: false}]\n"
      "probes: {states: r, out: readout.%s, weights: readout.weights}",
      yaml_of(esn, "input"), yaml_of(esn, "target"), yaml_of(esn, "leak"), yaml_of(esn, "W"),
      yaml_of(esn, "Win"), yaml_of(esn, "bias"), yaml_of(json_object_get(esn, "force"), "Wfb"),
      readout, feeds_back ? ", {from: readout.corrected, to: r.feedback}" : "", out);
}

static void assert_final_weights(const Result *result, const json_t *expected) {
  const json_t *by_unit = json_object_get(expected, "Wout");
  for (size_t i = 0; i < 16; i++) {
    assert_close(value_at(trace(result, "weights"), 59, i),
                 json_number_value(json_array_get(json_array_get(by_unit, i % 8), i / 8)),
                 TOLERANCE);
  }
}

static void states_and_ridge_match_reservoirpy(void) {
  g_autoptr(json_t) esn = load_reference("esn_case");
  const json_t *ridge = json_object_get(esn, "ridge");
  g_autoptr(Result) result =
      run_reference(esn, "type: ridge_readout, penalty: 1e-3, washout: 5", false, "out");
  assert_rows(trace(result, "states"), 0, json_object_get(esn, "states"));
  assert_rows(trace(result, "out"), 50, json_object_get(ridge, "prediction_rows_50_60"));
  assert_final_weights(result, ridge);
}

static void rls_matches_reservoirpy(void) {
  g_autoptr(json_t) esn = load_reference("esn_case");
  for (size_t i = 0; i < 2; i++) {
    json_t *rls = json_array_get(json_object_get(esn, "rls"), i);
    g_autofree char *readout = g_strdup_printf("type: rls, bias: false, alpha: %s, forgetting: %s",
                                               yaml_of(rls, "alpha"), yaml_of(rls, "forgetting"));
    g_autoptr(Result) result = run_reference(esn, readout, false, "corrected");
    assert_rows(trace(result, "out"), 0, json_object_get(rls, "output_after_each_update"));
    assert_final_weights(result, rls);
  }
}

static void force_matches_reservoirpy(void) {
  g_autoptr(json_t) esn = load_reference("esn_case");
  const json_t *force = json_object_get(esn, "force");
  g_autoptr(Result) result =
      run_reference(esn, "type: rls, bias: false, alpha: 0.1", true, "corrected");
  assert_rows(trace(result, "states"), 0, json_object_get(force, "states"));
  assert_rows(trace(result, "out"), 0, json_object_get(force, "output"));
  assert_final_weights(result, force);
}

// Linear units that are reset to each unit vector in turn show the columns of their matrix.
static double drawn_radius(size_t units, double density, uint64_t seed, size_t *entries) {
  g_autofree char *spec = g_strdup_printf(
      "blocks:\n  x: {type: source, value: (range(%zu) == trial)*(phase.t == 0)}\n"
      "  r: {type: reservoir, units: %zu, density: %g, radius: 1.25, activation: linear, bias: 0,\n"
      "      input_weights: eye(channels)}\n"
      "connections: [{from: x, to: r}]\nphases: [{name: p, repeat: %zu, duration: 2, reset: "
      "true}]\n"
      "probes: {column: {from: r, when: phase.t == 1}}",
      units, units, density, units);
  g_autoptr(Result) result = try_spec(spec, (Trial){.seed = seed});
  assert_finished(result);
  Trace columns = trace(result, "column");
  g_autofree double *matrix = g_new(double, units *units);
  *entries = 0;
  for (size_t i = 0; i < units * units; i++) {
    matrix[i] = value_at(columns, i / units, i % units);
    *entries += matrix[i] != 0;
  }
  return tec_spectral_radius(matrix, units);
}

static void drawn_weights_have_the_radius_and_density_asked_for(void) {
  static const size_t UNITS[] = {1, 2, 7, 30, 101, 173};
  static const double DENSITIES[] = {0.001, 0.02, 0.1, 0.5};
  for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++) {
    for (size_t k = 0; k < G_N_ELEMENTS(DENSITIES); k++) {
      size_t entries = 0;
      assert_close(drawn_radius(UNITS[i], DENSITIES[k], i + k, &entries), 1.25, 1e-6);
      g_assert_cmpfloat((double)entries / (double)UNITS[i], ==,
                        fmax(1, round(DENSITIES[k] * (double)UNITS[i])));
    }
  }
}

static void given_weights_are_scaled_only_on_request(void) {
  g_autoptr(Result) result = run_spec(
      "params: {ring: '4*(outer(ones(9), range(9)) == outer((range(9) + 1) %% 9, ones(9)))'}\n"
      "run: {duration: 1}\nblocks:\n"
      "  a: &a {type: reservoir, units: 9, weights: $ring, bias: -5, initial: range(9), "
      "activation: relu}\n"
      "  b: {<<: *a, radius: 2, leak: 0.5}\nprobes: {a: 'a[:3]', b: 'b[2]'}");
  assert_values(result, "a", 0, 3, 7, 0, 3, 7);
  assert_close(value_at(trace(result, "b"), 0, 0), 1.5, 1e-12);
}

static void a_large_reservoir_gives_the_same_bits_on_two_threads(void) {
  static const char SPEC[] =
      "run: {duration: 5}\nblocks: {r: {type: reservoir, units: 803, density: 0.25}}\nprobes: {r: "
      "r}";
  g_autoptr(Result) one = try_spec(SPEC, (Trial){.threads = 1});
  g_autoptr(Result) two = try_spec(SPEC, (Trial){.threads = 2});
  assert_same_trace(trace(one, "r"), trace(two, "r"));
}

static void pooling_starts_afresh_after_a_reset(void) {
  g_autoptr(Result) result = run_spec(
      "blocks: {x: {type: source, samples: [-1, -5, -3, 4, 2]}, p: {type: pool, statistics: [mean, "
      "max, min, last]}}\nconnections: [{from: x, to: p}]\n"
      "phases: [{name: a, duration: 3}, {name: b, duration: 2, reset: true}]\n"
      "probes: {p: {from: p, when: step == 2 or step == 4}}");
  assert_values(result, "p", -3, -1, -5, -3, 3, 4, 2, 2);
}

// Noisy samples of a linear map, learned by the readouts `a` and `b`. `gate` may thin them.
static Result *fit_pair(size_t samples, const char *a, const char *b, const char *gate) {
  return run_spec(
      "blocks:\n  x: {type: source, value: '0.5 + normal(0, 1, 6)*[1, 2, 3, 0.1, 0.2, 0.3]'}\n"
      "  y: {type: function, value: '[x[0] - x[1] + normal(0, 2), x[2] + normal(0, 2)]'}\n"
      "  gate: {type: source, value: '%s or phase.index == 1'}\n  a: {%s}\n  b: {%s}\n"
      "connections: [{from: x, to: y}, {from: x, to: a}, {from: x, to: b}, {from: y, to: "
      "a.target},\n"
      "  {from: y, to: b.target}, {from: gate, to: a.gate}]\n"
      "phases: [{name: train, duration: %zu}, {name: test, duration: 5, learn: false}]\n"
      "probes: {a: {from: a, phase: test}, b: {from: b, phase: test}, y: y, penalty: a.penalty,\n"
      "  weights: a.weights, bias: a.bias, x: x}\n"
      "metrics: {gap: {type: rmse, of: a, against: b}, size: {type: rms, of: a}}",
      gate, a, b, samples);
}

static void assert_same_fit(const char *a, const char *b) {
  g_autoptr(Result) result = fit_pair(300, a, b, "true");
  g_assert_cmpfloat(metric(result, "size"), >, 0.5);
  assert_close(metric(result, "gap"), 0, 1e-6);
}

static void equivalent_settings_give_one_fit(void) {
  assert_same_fit("type: ridge_readout, penalty: 7, bias: false",
                  "type: rls, alpha: 7, bias: false");
  assert_same_fit("type: ridge_readout, penalty: 0", "type: rls, alpha: 1e-7");
  assert_same_fit("type: ridge_readout, penalty: 0.1, per_sample: true",
                  "type: ridge_readout, penalty: 30");
  assert_same_fit("type: ridge_readout, penalty: 0, standardise: true",
                  "type: ridge_readout, penalty: 0");
}

static double left_out_error(size_t samples, double penalty) {
  double total = 0;
  g_autofree char *readout = g_strdup_printf("type: ridge_readout, penalty: %.17g", penalty);
  for (size_t out = 0; out < samples; out++) {
    g_autofree char *gate = g_strdup_printf("step != %zu", out);
    g_autoptr(Result) fit = fit_pair(samples, readout, "type: rls", gate);
    for (size_t k = 0; k < 2; k++) {
      double error = value_at(trace(fit, "bias"), samples, k) - value_at(trace(fit, "y"), out, k);
      for (size_t i = 0; i < 6; i++)
        error +=
            value_at(trace(fit, "weights"), samples, 6 * k + i) * value_at(trace(fit, "x"), out, i);
      total += error * error;
    }
  }
  return total;
}

static void the_penalty_is_the_one_that_really_leaving_out_finds(void) {
  for (size_t samples = 5; samples < 20; samples += 7) {
    double best = 0, least = INFINITY;
    for (int power = -3; power < 6; power++) {
      double error = left_out_error(samples, pow(3, power));
      if (error < least) best = pow(3, power);
      least = fmin(least, error);
    }
    g_autoptr(Result) result =
        fit_pair(samples, "type: ridge_readout, penalty: '3^range(-3, 6)'", "type: rls", "true");
    assert_close(value_at(trace(result, "penalty"), samples, 0), best, 1e-12);
  }
}

static void ridge_is_frozen_outside_its_phase_and_unharmed_by_offsets(void) {
  g_autoptr(Result) result = run_spec(
      "params: {slope: 2}\nblocks:\n  x: {type: source, value: '[1e8 + step %% 7, 5]'}\n"
      "  y: {type: source, value: $slope*(step %% 7)}\n"
      "  a: {type: ridge_readout, standardise: true, trial_rows: 50}\n"
      "connections: [{from: x, to: a}, {from: y, to: a.target}]\n"
      "phases: [{name: train, duration: 700}, {name: test, repeat: 2, duration: 7, set: {slope: "
      "9}}]\n"
      "probes: {a: a}");
  g_assert_cmpfloat(value_at(trace(result, "a"), 699, 0), ==, 0);
  assert_close(value_at(trace(result, "a"), 713, 0), 12, 1e-6);
}

static void mistakes_with_readouts_are_explained(void) {
  static const char SPEC[] =
      "blocks: {x: {type: source, value: [t, 2*t]}, a: {type: ridge_readout, %s}}\n"
      "connections: [{from: x, to: a}, {from: x, to: a.target}]\n"
      "phases: [{name: train, duration: 4}]";
  static const char *const CASES[][2] = {{"phase: fit", "there is no phase `fit`"},
                                         {"penalty: -1", "must be a positive number"},
                                         {"washout: 4", "no samples to fit"},
                                         {"penalty: 0, washout: 3", "a larger `penalty`"}};
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strdup_printf(SPEC, CASES[i][0]);
    g_autoptr(Result) result = try_spec(spec, (Trial){0});
    assert_contains(*result->errors ? result->errors : result->failure, CASES[i][1]);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(states_and_ridge_match_reservoirpy);
  ADD_TEST(rls_matches_reservoirpy);
  ADD_TEST(force_matches_reservoirpy);
  ADD_TEST(drawn_weights_have_the_radius_and_density_asked_for);
  ADD_TEST(given_weights_are_scaled_only_on_request);
  ADD_TEST(a_large_reservoir_gives_the_same_bits_on_two_threads);
  ADD_TEST(pooling_starts_afresh_after_a_reset);
  ADD_TEST(equivalent_settings_give_one_fit);
  ADD_TEST(the_penalty_is_the_one_that_really_leaving_out_finds);
  ADD_TEST(ridge_is_frozen_outside_its_phase_and_unharmed_by_offsets);
  ADD_TEST(mistakes_with_readouts_are_explained);
  return g_test_run();
}
