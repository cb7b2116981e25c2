// Signals to spikes and back, and the metrics of spikes.
#include <math.h>

#include "support/harness.h"

static void poisson_cells_are_independent_and_follow_their_rates(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 4 s, dt: 1 ms}\n"
      "blocks: {x: {type: source, value: \"if(range(400) < 100, 30, -10) * (t >= 2 s)\"}, p: "
      "{type: poisson, rate: 10 Hz}}\n"
      "connections: [{from: x, to: p}]\nprobes: {s: {from: p, store: false}, filtered: {from: p, "
      "synapse: 20 ms, store: false}}\n"
      "metrics:\n  before: {type: firing_rate, of: s, before: 2 s}\n"
      "  raised: {type: firing_rate, of: \"s[:100]\", after: 2 s}\n  silent: {type: "
      "silent_fraction, of: s, after: 2 s}\n"
      "  cv: {type: interval_cv, of: \"s[:100]\", after: 2 s}\n  chi: {type: synchrony, of: s, "
      "bin: 2 ms, before: 2 s}\n"
      "  decoded: {type: mean, of: \"filtered[:100]\", after: 2.2 s}\n");
  assert_close(metric(result, "before"), 10, 0.45);
  assert_close(metric(result, "raised"), 40, 1.8);
  assert_close(metric(result, "decoded"), 40, 1.9);
  assert_close(metric(result, "silent"), 0.75, 0);
  assert_close(metric(result, "cv"), sqrt(1 - 0.04), 0.06);
  assert_close(metric(result, "chi"), 1 / sqrt(400), 0.005);
}

static void a_rate_that_dt_cannot_hold_fails_the_run(void) {
  g_autoptr(Result) result = try_spec(
      "run: {duration: 1 s, dt: 1 ms}\nblocks: {p: {type: poisson, rate: 2 kHz}}\n", (Trial){0});
  assert_contains(result->failure, "above one spike per step");
}

static void background_input_has_poisson_counts(void) {
  static const double MEANS[] = {0.03, 2.5, 9000};
  for (size_t i = 0; i < G_N_ELEMENTS(MEANS); i++) {
    g_autoptr(Result) result = run_spec(
        "run: {duration: 3}\nblocks: {p: {type: poisson_input, rate: %g, weight: -2}, c: {type: "
        "neurons, count: 20011, equations: dv/dt = 0}}\n"
        "connections: [{from: p, to: c.v}]\nprobes: {v: {from: c.v, function: \"[mean(x), "
        "var(x)]\"}}\n",
        MEANS[i]);
    double count = 3 * MEANS[i];
    assert_close(value_at(trace(result, "v"), 3, 0) / -2, count, 4 * sqrt(count / 20011));
    assert_close(value_at(trace(result, "v"), 3, 1) / 4, count,
                 4 * sqrt((count + 2 * count * count) / 20011));
  }
}

// Each row of `expected` is a time and a cell.
static void assert_spikes(const char *blocks, const double *expected, size_t count) {
  g_autoptr(Result) result = run_spec("run: {duration: 8}\n%s\nprobes: {s: e}\n", blocks);
  assert_same_trace(trace(result, "s"), (Trace){count / 2, 1, expected});
}
#define ASSERT_SPIKES(blocks, ...)                     \
  assert_spikes(blocks, (const double[]){__VA_ARGS__}, \
                G_N_ELEMENTS(((const double[]){__VA_ARGS__})))

static void larger_values_fire_earlier_in_each_window(void) {
  ASSERT_SPIKES(
      "blocks: {x: {type: source, value: [0.5, 1, 0, 0.1]}, e: {type: latency, window: "
      "4}}\nconnections: [{from: x, to: e}]",
      1, 1, 3, 0, 4, 3, 5, 1, 7, 0, 8, 3);
}

static void delta_modulation_reports_rises_and_falls(void) {
  ASSERT_SPIKES(
      "blocks: {x: {type: source, value: 4 - abs(t - 4)}, e: {type: delta_modulator, step: "
      "2}}\nconnections: [{from: x, to: e}]",
      3, 0, 5, 0, 7, 1);
}

static void given_spikes_are_sorted_and_repeated(void) {
  ASSERT_SPIKES(
      "blocks: {e: {type: spike_times, count: 2, times: [2.5, 1, 3], cells: [1, 1, 0], period: 5}}",
      1, 1, 3, 0, 3, 1, 6, 1, 8, 0, 8, 1);
  assert_refused(
      "run: {duration: 1}\nblocks:\n  e: {type: spike_times, count: 2, times: 1, cells: [0, 2]}\n",
      "3:57", "out of range");
  assert_refused("run: {duration: 1}\nblocks:\n  e: {type: spike_times, times: [0.5, 1]}\n", "3:33",
                 "two spikes");
}

static void metrics_of_known_trains(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 12}\n"
      "blocks:\n  a: {type: spike_times, count: 3, times: [1, 2, 5, 10, 3, 4], cells: [0, 0, 0, 0, "
      "1, 1]}\n"
      "  together: {type: spike_times, count: 2, times: [1, 2], cells: [0, 1], period: 4}\n"
      "probes: {a: a, together: together}\n"
      "metrics: {cv: {type: interval_cv, of: a}, none: {type: interval_cv, of: a, fewest_spikes: "
      "5}, silent: {type: silent_fraction, of: a},\n"
      "  coarse: {type: synchrony, of: together, bin: 2}, fine: {type: synchrony, of: together, "
      "bin: 1}}\n");
  assert_close(metric(result, "cv"), sqrt(8.0 / 3) / 3, 1e-15);
  g_assert_true(isnan(metric(result, "none")));
  assert_close(metric(result, "silent"), 1.0 / 3, 1e-15);
  assert_close(metric(result, "coarse"), 1, 1e-15);
  assert_close(metric(result, "fine"), sqrt(1.0 / 3), 1e-15);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(poisson_cells_are_independent_and_follow_their_rates);
  ADD_TEST(a_rate_that_dt_cannot_hold_fails_the_run);
  ADD_TEST(background_input_has_poisson_counts);
  ADD_TEST(larger_values_fire_earlier_in_each_window);
  ADD_TEST(delta_modulation_reports_rises_and_falls);
  ADD_TEST(given_spikes_are_sorted_and_repeated);
  ADD_TEST(metrics_of_known_trains);
  return g_test_run();
}
