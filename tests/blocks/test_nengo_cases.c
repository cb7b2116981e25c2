// Cases recorded from Nengo. Its steps count from 1: its step k gives our sample k - 1.
#include <math.h>

#include "support/harness.h"

#define EACH_RUN(file, check)                                                 \
  do {                                                                        \
    g_autoptr(json_t) root = load_reference(file);                            \
    json_t *runs = json_object_get(root, "runs");                             \
    g_assert_cmpuint(json_array_size(runs), >, 0);                            \
    for (size_t i = 0; i < json_array_size(runs); i++) {                      \
      json_t *run = json_array_get(runs, i);                                  \
      check(json_object_get(run, "given"), json_object_get(run, "expected")); \
    }                                                                         \
  } while (0)

static double item(const json_t *list, size_t i) {
  return json_number_value(json_array_get(list, i));
}

static double cell(const json_t *matrix, size_t row, size_t column) {
  const json_t *entry = json_array_get(matrix, row);
  return json_is_array(entry) ? item(entry, column) : json_number_value(entry);
}

static double peak(const json_t *values) {
  double largest = fabs(json_number_value(values));
  for (size_t i = 0; i < json_array_size(values); i++)
    largest = fmax(largest, peak(json_array_get(values, i)));
  return largest;
}

// Row i of `expected` is our sample (i + 1) every - lag.
static void assert_series(Trace actual, const json_t *expected, size_t every, size_t lag,
                          double tolerance) {
  g_assert_cmpuint(json_array_size(expected), >, 0);
  for (size_t row = 0; row < json_array_size(expected); row++) {
    for (size_t column = 0; column < actual.width; column++) {
      assert_close(value_at(actual, (row + 1) * every - lag, column), cell(expected, row, column),
                   tolerance);
    }
  }
}

static void assert_counts(const Result *result, const char *probe, const json_t *expected) {
  if (!expected) return;
  Trace spikes = trace(result, probe);
  g_autofree double *counts = g_new0(double, json_array_size(expected));
  for (size_t row = 0; row < spikes.rows; row++) counts[(size_t)value_at(spikes, row, 0)]++;
  for (size_t i = 0; i < json_array_size(expected); i++)
    assert_close(counts[i], item(expected, i), 0);
}

static bool is_spiking(const json_t *given) {
  return g_strcmp0(json_string_value(json_object_get(given, "mode")), "spiking") == 0;
}

static const char *ensemble(json_t *given, const char *key) {
  json_t *own = json_object_get(given, key);
  g_autofree char *text = g_strdup_printf(
      "{type: ensemble, neurons: %zu, model: %s, tau_rc: %s s, tau_ref: %s s, min_voltage: %s, "
      "radius: %s, "
      "encoders: %s, gain: %s, bias: %s, voltage: %s}",
      json_array_size(json_object_get(own, "gain")), is_spiking(given) ? "lif" : "lif_rate",
      yaml_of(own, "tau_rc"), yaml_of(own, "tau_ref"), yaml_of(own, "min_voltage"),
      yaml_of(own, "radius"), yaml_of(own, "encoders"), yaml_of(own, "gain"), yaml_of(own, "bias"),
      yaml_of(own, "v0"));
  json_object_set_new(own, "block", json_string(text));
  return json_string_value(json_object_get(own, "block"));
}

static const char *run_section(json_t *given) {
  json_object_set_new(given, "run",
                      json_sprintf("run: {dt: %s s, duration: %s * %s s}\n", yaml_of(given, "dt"),
                                   yaml_of(given, "n_steps"), yaml_of(given, "dt")));
  return json_string_value(json_object_get(given, "run"));
}

// The rates at many points determine the gains and biases too.
static void check_tuning(json_t *given, json_t *expected) {
  const json_t *rates = json_object_get(expected, "rates");
  g_autoptr(Result) result = run_spec(
      "run: {dt: 1 ms, duration: %zu ms}\n"
      "blocks:\n"
      "  x: {type: source, samples: %s}\n"
      "  tuned: {type: ensemble, neurons: 10, model: lif_rate, encoders: 1, tau_rc: %s s, tau_ref: "
      "%s s,"
      " max_rates: %s, intercepts: %s}\n"
      "connections: [{from: x, to: tuned}]\n"
      "probes: {tuned: tuned.neurons}\n",
      json_array_size(rates), yaml_of(given, "x"), yaml_of(given, "tau_rc"),
      yaml_of(given, "tau_ref"), yaml_of(given, "max_rate"), yaml_of(given, "intercept"));
  for (size_t row = 0; row < json_array_size(rates); row++) {
    for (size_t i = 0; i < 10; i++) {
      double rate = cell(rates, row, i);
      assert_close(value_at(trace(result, "tuned"), row, i), rate, 1e-9 * rate);
    }
  }
}

static void lif_tuning(void) {
  EACH_RUN("lif_tuning", check_tuning);
}

// Nengo is too slow when the refractory period is below dt, so that run is held to the rate curve.
static void assert_analytic_intervals(Trace spikes, const json_t *given) {
  const json_t *currents = json_array_get(json_object_get(given, "current"), 0);
  double tau_rc = number_of(given, "tau_rc");
  double dt = number_of(given, "dt");
  for (size_t i = 0; i < json_array_size(currents); i++) {
    double current = item(currents, i);
    double first = tau_rc * log((current - item(json_object_get(given, "v0"), i)) / (current - 1));
    double interval = number_of(given, "tau_ref") + tau_rc * log(current / (current - 1));
    double count = 0;
    for (size_t row = 0; row < spikes.rows; row++) {
      if (value_at(spikes, row, 0) != (double)i) continue;
      if (interval >= dt)
        assert_close(time_at(spikes, row), first + count * interval + dt / 2, dt / 2 + 1e-9);
      count++;
    }
    double end = number_of(given, "n_steps") * dt;
    assert_close(count, current > 1 ? fmin(floor((end - first) / interval) + 1, end / dt) : 0,
                 interval < dt);
  }
}

static void check_spikes(json_t *given, json_t *expected) {
  size_t neurons = json_array_size(json_object_get(given, "v0"));
  g_autoptr(Result) result = run_spec(
      "%sblocks:\n"
      "  current: {type: source, samples: %s, hold: %s * %s s}\n"
      "  a: {type: ensemble, neurons: %zu, gain: 1, bias: 0, tau_rc: %s s, tau_ref: %s s, "
      "min_voltage: %s, voltage: %s}\n"
      "connections: [{from: current, to: a.neurons}]\n"
      "probes: {voltage: a.voltage, spikes: a.spikes}\n",
      run_section(given), yaml_of(given, "current"), yaml_of(given, "hold_steps"),
      yaml_of(given, "dt"), neurons, yaml_of(given, "tau_rc"), yaml_of(given, "tau_ref"),
      yaml_of(given, "min_voltage"), yaml_of(given, "v0"));
  Trace spikes = trace(result, "spikes");
  if (!expected) {
    assert_analytic_intervals(spikes, given);
    return;
  }
  assert_series(trace(result, "voltage"), json_object_get(expected, "voltage"),
                (size_t)number_of(given, "sample_every"), 0, 1e-9);
  for (size_t i = 0; i < neurons; i++) {
    const json_t *steps = json_array_get(json_object_get(expected, "spike_steps"), i);
    size_t seen = 0;
    for (size_t row = 0; row < spikes.rows; row++) {
      if (value_at(spikes, row, 0) == (double)i)
        assert_close(time_at(spikes, row) / number_of(given, "dt"), item(steps, seen++), 1e-6);
    }
    g_assert_cmpuint(seen, ==, json_array_size(steps));
  }
}

static void lif_spikes(void) {
  EACH_RUN("lif_spikes", check_spikes);
}

static void check_synapse(json_t *given, json_t *expected) {
  g_autoptr(Result) result = run_spec(
      "%sparams: {synapse: {type: %s, tau: %s s}}\n"
      "blocks: {one: {type: source, value: 1}, pulse: {type: source, value: (step == 0)/dt}}\n"
      "probes: {step: {from: one, synapse: $synapse}, impulse: {from: pulse, synapse: $synapse}}\n",
      run_section(given), yaml_of(given, "kind"), yaml_of(given, "tau"));
  for (const char *const *name = (const char *const[]){"step", "impulse", NULL}; *name; name++) {
    const json_t *series = json_object_get(expected, *name);
    assert_series(trace(result, *name), series, 1, 1, 1e-9 * peak(series));
  }
}

static void synapses(void) {
  EACH_RUN("synapse", check_synapse);
}

// The targets are a table, so the function looks up the row of the nearest point.
static void check_decoders(json_t *given, json_t *expected) {
  json_t *own = json_object_get(given, "population");
  size_t neurons = json_array_size(json_object_get(own, "gain"));
  const json_t *points = json_object_get(given, "eval_points");
  g_autoptr(Result) result = run_spec(
      "run: {dt: 1 ms, duration: %zu ms}\n"
      "params: {points: %s, targets: %s}\n"
      "blocks:\n"
      "  x: {type: source, samples: $points}\n"
      "  a: {type: ensemble, model: lif_rate, neurons: %zu, dimensions: %zu, radius: %s, encoders: "
      "%s, gain: %s, bias: %s,"
      " eval_points: $points}\n"
      "  y: {type: sum}\n"
      "connections:\n"
      "  - {from: x, to: a}\n"
      "  - {name: fit, from: a, to: y, solver: %s, function: \"$targets[argmin(sum(($points - "
      "x)^2, 1))]\"}\n"
      "probes: {decoders: fit.weights, y: y}\n",
      json_array_size(points), yaml_of(given, "eval_points"), yaml_of(given, "targets"), neurons,
      json_array_size(json_array_get(points, 0)), yaml_of(own, "radius"), yaml_of(own, "encoders"),
      yaml_of(own, "gain"), yaml_of(own, "bias"), yaml_of(given, "reg"));
  const json_t *decoders = json_object_get(expected, "decoders");
  for (size_t row = 0; row < json_array_size(decoders); row++) {
    for (size_t i = 0; i < neurons; i++) {
      assert_close(value_at(trace(result, "decoders"), 0, row * neurons + i),
                   cell(decoders, row, i), 1e-8 * peak(decoders));
    }
    double squares = 0;
    for (size_t p = 0; p < json_array_size(points); p++) {
      squares += pow(
          value_at(trace(result, "y"), p, row) - cell(json_object_get(given, "targets"), p, row),
          2);
    }
    double rmse = item(json_object_get(expected, "rmse"), row);
    assert_close(sqrt(squares / (double)json_array_size(points)), rmse, 1e-8 * rmse);
  }
}

static void decoders(void) {
  EACH_RUN("decoders", check_decoders);
}

static void check_feedforward(json_t *given, json_t *expected) {
  g_autoptr(Result) result = run_spec(
      "%sblocks: {u: {type: source, samples: %s}, a: %s, b: %s}\n"
      "connections: [{from: u, to: a}, {from: a, to: b, decoders: %s, synapse: %s s}]\n"
      "probes: {output: {from: b, decoders: %s, synapse: %s s}%s}\n",
      run_section(given), yaml_of(given, "input"), ensemble(given, "a"), ensemble(given, "b"),
      yaml_of(given, "decoders_a"), yaml_of(given, "tau_ab"), yaml_of(given, "decoders_b"),
      yaml_of(given, "tau_out"), is_spiking(given) ? ", a: a.spikes, b: b.spikes" : "");
  assert_series(trace(result, "output"), json_object_get(expected, "output"), 1, 1, 1e-9);
  assert_counts(result, "a", json_object_get(expected, "spike_counts_a"));
  assert_counts(result, "b", json_object_get(expected, "spike_counts_b"));
}

static void feedforward(void) {
  EACH_RUN("feedforward", check_feedforward);
}

static void check_recurrent(json_t *given, json_t *expected) {
  g_autoptr(Result) result = run_spec(
      "%sparams: {tau: %s s}\nblocks: {u: {type: source, samples: %s}, a: %s}\n"
      "connections: [{from: u, to: a, transform: %s, synapse: $tau}, {from: a, to: a, decoders: "
      "%s, synapse: $tau}]\n"
      "probes: {output: {from: a, decoders: %s, synapse: %s s}%s}\n",
      run_section(given), yaml_of(given, "tau_rec"), yaml_of(given, "input"), ensemble(given, "a"),
      yaml_of(given, "input_gain"), yaml_of(given, "decoders_rec"), yaml_of(given, "decoders_out"),
      yaml_of(given, "tau_out"), is_spiking(given) ? ", a: a.spikes" : "");
  assert_series(trace(result, "output"), json_object_get(expected, "output"),
                (size_t)number_of(given, "sample_every"), 1, 1e-9);
  assert_counts(result, "a", json_object_get(expected, "spike_counts_a"));
}

static void recurrent(void) {
  EACH_RUN("recurrent", check_recurrent);
}

static void check_pes(json_t *given, json_t *expected) {
  g_autoptr(Result) result = run_spec(
      "%sblocks:\n"
      "  u: {type: source, samples: %s}\n"
      "  target: {type: source, samples: %s}\n"
      "  a: %s\n"
      "  output: {type: sum}\n"
      "  rule: {type: pes, rate: %s, tau: %s s}\n"
      "connections:\n"
      "  - {from: u, to: a}\n"
      "  - {name: plastic, from: a, to: output, decoders: %s, synapse: %s s, learn: rule}\n"
      "  - {from: output, to: rule.error}\n"
      "  - {from: target, to: rule.error, transform: -1}\n"
      "probes: {output: output, decoders: plastic.weights%s}\n",
      run_section(given), yaml_of(given, "input"), yaml_of(given, "target"), ensemble(given, "a"),
      yaml_of(given, "learning_rate"), yaml_of(given, "tau_pre"), yaml_of(given, "decoders0"),
      yaml_of(given, "tau_out"), is_spiking(given) ? ", a: a.spikes" : "");
  assert_series(trace(result, "output"), json_object_get(expected, "output"),
                (size_t)number_of(given, "sample_every"), 1, 1e-9);
  assert_counts(result, "a", json_object_get(expected, "spike_counts_a"));
  const json_t *steps = json_object_get(given, "decoder_steps");
  const json_t *learned = json_object_get(expected, "decoders");
  Trace weights = trace(result, "decoders");
  for (size_t k = 0; k < json_array_size(steps); k++) {
    for (size_t i = 0; i < weights.width; i++) {
      assert_close(value_at(weights, (size_t)item(steps, k) - 1, i),
                   cell(json_array_get(learned, k), 0, i), 1e-9 * peak(learned));
    }
  }
}

static void pes(void) {
  EACH_RUN("pes", check_pes);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(lif_tuning);
  ADD_TEST(lif_spikes);
  ADD_TEST(synapses);
  ADD_TEST(decoders);
  ADD_TEST(feedforward);
  ADD_TEST(recurrent);
  ADD_TEST(pes);
  return g_test_run();
}
