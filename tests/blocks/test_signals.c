#include <math.h>

#include "support/harness.h"

static void sources(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 0.4 s, dt: 0.1 s}\n"
      "blocks:\n"
      "  time: {type: source, value: t}\n"
      "  pieces: {type: source, piecewise: {0.1 s: 5, 3*0.1 s: [1, step]}}\n"
      "  table: {type: source, samples: [7, 8], hold: 0.2 s}\n"
      "probes: {time: time, pieces: pieces, table: table}\n");
  assert_values(result, "time", 0, 0.1, 0.2, 0.3, 0.4);
  assert_values(result, "pieces", 0, 0, 5, 5, 5, 5, 1, 3, 1, 4);
  assert_values(result, "table", 7, 7, 8, 8, 8);
}

static void slices_route_and_add_up(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 0}\n"
      "blocks:\n"
      "  v: {type: source, value: [1, 2, 4]}\n"
      "  grid: {type: source, value: \"reshape(range(60), [20, 3])\"}\n"
      "  inferred: {type: sum}\n"
      "  long: {type: sum}\n"
      "connections:\n"
      "  - {from: \"v[:2]\", to: \"inferred[[0, 0]]\"}\n"
      "  - {from: \"v[::-1]\", to: \"inferred[1:4]\"}\n"
      "  - {from: \"v[-1]\", to: \"inferred[3]\"}\n"
      "  - {from: \"grid[:, 1]\", to: long}\n"
      "  - {from: \"grid[:, 2]\", to: \"long[::-1]\"}\n"
      "probes: {inferred: inferred, long: \"long[:2]\"}\n");
  assert_values(result, "inferred", 3, 4, 2, 5);
  assert_values(result, "long", 60, 60);
}

static void transforms(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 0}\n"
      "blocks: {v: {type: source, value: [1, 2]}, one: {type: sum, size: 1}, wide: {type: sum, "
      "size: 3}}\n"
      "connections:\n"
      "  - {from: v, to: one, transform: [3, 4]}\n"
      "  - {name: random, from: v, to: wide, transform: \"uniform(0, 1)\"}\n"
      "probes:\n"
      "  matrix: {from: v, transform: [[1, 1], [0, 2], [3, 0]]}\n"
      "  diagonal: {from: v, transform: [3, 4]}\n"
      "  column: {from: one, transform: [1, -1]}\n"
      "  in_order: {from: v, weight: [1, 10], transform: [[0, 1], [1, 0]], function: x + 1}\n"
      "  weights: random.weights\n"
      "  wide: wide\n");
  assert_values(result, "matrix", 3, 4, 3);
  assert_values(result, "diagonal", 3, 8);
  assert_values(result, "column", 11, -11);
  assert_values(result, "in_order", 3, 20);
  Trace weights = trace(result, "weights");
  assert_close(value_at(trace(result, "wide"), 0, 2),
               value_at(weights, 0, 4) + 2 * value_at(weights, 0, 5), 0);
}

static void delays_and_filters(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 4}\n"
      "blocks:\n"
      "  count: {type: source, value: t + 1}\n"
      "  a: {type: delay, initial: 1}\n"
      "  b: {type: delay, initial: 2}\n"
      "connections: [{from: a, to: b}, {from: b, to: a}]\n"
      "probes:\n"
      "  none: {from: count, delay: 0}\n"
      "  three: {from: count, delay: 3}\n"
      "  swap: a\n"
      "  mixed: {from: count, synapse: {tau: 1, method: backward_euler}}\n");
  assert_values(result, "none", 1, 2, 3, 4, 5);
  assert_values(result, "three", 0, 0, 0, 1, 2);
  assert_values(result, "swap", 1, 2, 1, 2, 1);
  assert_values(result, "mixed", 0, 0.5, 1.25, 2.125, 3.0625);
}

static void state_assigns_in_order_on_its_events(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 4}\n"
      "blocks:\n"
      "  odd: {type: source, value: t %% 2}\n"
      "  world:\n"
      "    type: state\n"
      "    inputs: [tick]\n"
      "    variables: {a: 1, b: 2, seen: [0, 0], count: 0}\n"
      "    when: tick\n"
      "    update: [old = a, a = b, b = old, \"seen[count] = t\", count += 1]\n"
      "    events: [{when: count == 2, update: \"seen[:1] += 10\"}]\n"
      "connections: [{from: odd, to: world}]\n"
      "probes: {a: world, b: world.b, seen: {from: world.seen, every: 4}}\n");
  assert_values(result, "a", 1, 1, 2, 2, 1);
  assert_values(result, "b", 2, 2, 1, 1, 2);
  assert_values(result, "seen", 0, 0, 11, 3);
  assert_refused(
      "run: {duration: 1}\nblocks: {s: {type: state, variables: [count], update: cuont = 1}}",
      "2:55", "did you mean `count`");
}

static void white_noise_has_its_moments(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 10, dt: 0.01}\n"
      "blocks: {a: {type: noise, mean: 1, std: 2, size: 50}, b: {type: noise, intensity: 1, size: "
      "50}}\n"
      "probes: {a: a, b: b}\n"
      "metrics: {mean: {type: mean, of: a}, rms: {type: rms, of: a}, scaled: {type: rms, of: "
      "b}}\n");
  assert_close(metric(result, "mean"), 1, 0.04);
  assert_close(metric(result, "rms"), sqrt(5), 0.04);
  assert_close(metric(result, "scaled"), 10, 0.15);
}

static void band_noise_has_power_only_in_its_band(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 2 s, dt: 1 ms}\n"
      "blocks: {a: {type: band_noise, low: 3 Hz, high: 100 Hz, period: 2 s, rms: 0.3}}\n"
      "probes: {a: a}\nmetrics: {rms: {type: rms, of: a, before: 2 s}}\n");
  assert_close(metric(result, "rms"), 0.3, 1e-12);
  for (int harmonic = 0; harmonic < 220; harmonic++) {
    double parts[2] = {0};
    for (size_t i = 0; i < 2000; i++) {
      parts[0] += value_at(trace(result, "a"), i, 0) * cos(M_PI * harmonic * (double)i / 1000);
      parts[1] += value_at(trace(result, "a"), i, 0) * sin(M_PI * harmonic * (double)i / 1000);
    }
    g_assert_cmpint(hypot(parts[0], parts[1]) > 1e-8, ==, harmonic >= 6 && harmonic <= 200);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(sources);
  ADD_TEST(slices_route_and_add_up);
  ADD_TEST(transforms);
  ADD_TEST(delays_and_filters);
  ADD_TEST(state_assigns_in_order_on_its_events);
  ADD_TEST(white_noise_has_its_moments);
  ADD_TEST(band_noise_has_power_only_in_its_band);
  return g_test_run();
}
