#include <math.h>

#include "support/harness.h"

static void neurons_fire_at_their_maximum_rate(void) {
  for (const char *const *model = (const char *const[]){"lif", "poisson", NULL}; *model; model++) {
    g_autoptr(Result) result = run_spec(
        "run: {duration: 4 s, dt: 1 ms}\n"
        "blocks:\n"
        "  x: {type: source, value: [3, 4]}\n"
        "  a: {type: ensemble, model: %s, neurons: 101, dimensions: 2, radius: 5, encoders: [6, "
        "8], max_rates: 300 Hz}\n"
        "connections: [{from: x, to: a}]\n"
        "probes: {spikes: {from: \"a.spikes[1::2]\", store: false}}\nmetrics: {rate: {type: "
        "firing_rate, of: spikes}}\n",
        *model);
    assert_close(metric(result, "rate"), 300, **model == 'l' ? 0.3 : 4);
  }
}

static void every_model_decodes_a_function_in_any_dimension(void) {
  static const struct {
    const char *model;
    int dimensions;
    double error;
  } CASES[] = {
      {"lif", 2, 0.03}, {"lif_rate", 3, 0.03}, {"poisson", 2, 0.08}, {"lif_rate", 8, 0.06}};
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autoptr(Result) result = run_spec(
        "params: {d: %d}\nrun: {duration: 1 s, dt: 1 ms}\n"
        "blocks:\n"
        "  x: {type: band_noise, high: 2 Hz, period: 1 s, rms: 0.5/sqrt($d), size: $d}\n"
        "  a: {type: ensemble, model: %s, neurons: 500, dimensions: $d}\n"
        "connections: [{from: x, to: a}]\n"
        "probes:\n"
        "  actual: {<<: &read {function: \"[x[0] - x[1], x[0]*x[1]]\", synapse: 30 ms}, from: "
        "\"a[[1, 0]]\"}\n"
        "  ideal: {<<: *read, from: \"x[[1, 0]]\"}\n"
        "metrics: {rmse: {type: rmse, of: actual, against: ideal}}\n",
        CASES[i].dimensions, CASES[i].model);
    assert_close(metric(result, "rmse"), 0, CASES[i].error);
  }
}

static void direct_input_silences_an_ensemble(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 200 ms, dt: 1 ms}\n"
      "blocks: {stop: {type: source, piecewise: {100 ms: -2}}, a: {type: ensemble, neurons: 50}}\n"
      "connections: [{from: stop, to: a.neurons}]\nprobes: {spikes: a.spikes}\n"
      "metrics: {free: {type: firing_rate, of: spikes, before: 100 ms}, held: {type: firing_rate, "
      "of: spikes, after: 100 ms}}\n");
  g_assert_cmpfloat(metric(result, "free"), >, 30);
  assert_close(metric(result, "held"), 0, 0);
}

static void pes_learns_a_transform(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 3000}\n"
      "blocks: {x: {type: noise, size: 3}, y: {type: sum, size: 2}, rule: {type: pes, rate: 0.1, "
      "tau: 0}}\n"
      "connections:\n"
      "  - {name: map, from: x, to: y, transform: 0, learn: rule}\n"
      "  - {from: y, to: rule}\n"
      "  - {from: x, to: rule, transform: \"-[[1, 2, 3], [4, 5, 6]]\"}\n"
      "probes: {weights: {from: map.weights, every: 3000}}\n");
  for (size_t i = 0; i < 6; i++)
    assert_close(value_at(trace(result, "weights"), 1, i), (double)i + 1, 1e-9);
}

static void trouble_fails_the_run(void) {
  static const char *const CASES[][2] = {
      {"a: {type: ensemble, neurons: 50, max_rates: \"normal(490, 50)\"}}", "cannot be reached"},
      {"a: {type: ensemble, neurons: 5}}\nprobes: {p: {from: a, function: log(x)}}",
       "not finite at the evaluation point"},
      {"a: {type: ensemble, neurons: 5, gain: 0, bias: 0}}\nprobes: {p: a}", "no neuron fires"},
      {"a: {type: ensemble, neurons: 5}, x: {type: source, value: sqrt(2 ms - t)}}\nconnections: "
       "[{from: x, to: a}]",
       "block `a` at t = 0.004 s"},
      {"a: {type: ensemble, neurons: 1e5}}\nprobes: {p: a}", "more memory"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec =
        g_strconcat("run: {duration: 10 ms, dt: 1 ms}\nblocks: {", CASES[i][0], NULL);
    g_autoptr(Result) result = try_spec(spec, (Trial){0});
    assert_contains(result->failure, CASES[i][1]);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(neurons_fire_at_their_maximum_rate);
  ADD_TEST(every_model_decodes_a_function_in_any_dimension);
  ADD_TEST(direct_input_silences_an_ensemble);
  ADD_TEST(pes_learns_a_transform);
  ADD_TEST(trouble_fails_the_run);
  return g_test_run();
}
