// The blocks that turn spikes into candidates, against the statistics of Poisson shot noise.
#include <math.h>

#include "support/harness.h"

// The mean of a * b over rows [first, rows - 1), where a column of -1 reads as 1.
static double moment(Trace samples, size_t first, int a, int b) {
  double sum = 0;
  for (size_t row = first; row + 1 < samples.rows; row++)
    sum += value_at(samples, row, (size_t)a) * (b < 0 ? 1 : value_at(samples, row, (size_t)b));
  return sum / (double)(samples.rows - 1 - first);
}

static void spike_noise_is_white_and_independent_between_rows(void) {
  for (int sharp = 0; sharp < 2; sharp++) {
    int size = sharp ? 3 : 9;
    g_autoptr(Result) result = run_spec(
        "run: {duration: 10000}\n"
        "blocks: {z: {type: spike_noise, dimensions: %d, capacity: 2, sharp: %d}}\n"
        "probes: {z: z}",
        size, sharp);
    Trace z = trace(result, "z");
    for (int a = 0; a < 2 * size; a++) {
      assert_close(moment(z, 0, a, -1), 0, 0.045);
      for (int b = a; b < 2 * size; b++) assert_close(moment(z, 0, a, b), a == b, 0.06);
    }
  }
}

// S has the mean r, the variance r alpha^2 / ((1 - q^2) dt), and the autocorrelation q.
static void traces_filter_poisson_spikes(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 100000}\n"
      "blocks:\n"
      "  cells: {type: sigmoid_population, dimensions: 1, neurons: 3,\n"
      "          max_rates: [100, 400, 4000], intercepts: [0, log(3), 0]}\n"
      "  s: {type: spike_traces, capacity: 1, tau: 5}\n"
      "connections: [{from: cells, to: s}]\n"
      "probes: {s: s}");
  Trace s = trace(result, "s");
  const double rates[] = {50, 300, 2000};
  const double alpha = 1.0 / 6;
  for (int i = 0; i < 3; i++) {
    double mean = moment(s, 100, i, -1);
    double variance = rates[i] * alpha * alpha / (1 - pow(1 - alpha, 2)) / 1e-3;
    assert_close(mean, rates[i], 0.05 * rates[i]);
    assert_close(moment(s, 100, i, i) - mean * mean, variance, 0.07 * variance);
  }
  assert_close(moment(s, 100, 0, 1) / moment(s, 100, 0, -1), moment(s, 100, 1, -1), 10);
}

static void sparse_windows_are_never_silent_and_mostly_move_one_coordinate(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 10000}\n"
      "blocks:\n"
      "  cells: {type: sigmoid_population, dimensions: 10, neurons: 200}\n"
      "  z: {type: sparse_sampler, dimensions: 10, capacity: 1, axes: 1, shortest: 1, longest: 1}\n"
      "connections: [{from: cells, to: z}]\n"
      "probes:\n"
      "  moved: {from: z, function: sum(x != 0)}\n"
      "  length: {from: z, function: sum(abs(x))}");
  // Given at least one of a Poisson count with mean 0.5, there are 1.271 on average. A few share an
  // axis, and half of those cancel.
  assert_close(moment(trace(result, "moved"), 0, 0, -1), 1.24, 0.03);
  assert_close(moment(trace(result, "length"), 0, 0, -1), 1.245, 0.03);
}

static void a_reward_strengthens_the_best_rows_readout(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 3}\n"
      "blocks:\n"
      "  cells: {type: sigmoid_population, dimensions: 1, neurons: 2}\n"
      "  first: {type: decoder, decoders: [[2, 3]]}\n"
      "  a: {type: source, value: [4, 0]}\n"
      "  b: {type: source, value: [0, 5]}\n"
      "  value_a: {type: source, value: 7}\n"
      "  value_b: {type: source, value: 6}\n"
      "  reward: {type: source, value: 'if(t == 1, 0.5, -1)'}\n"
      "  z: {type: hebbian_readout, dimensions: 1, capacity: 2, rate: 0.4}\n"
      "connections:\n"
      "  - {from: cells, to: first}\n"
      "  - {from: first.weights, to: z.decoders}\n"
      "  - {from: a, to: z}\n"
      "  - {from: b, to: z}\n"
      "  - {from: value_a, to: z.values}\n"
      "  - {from: value_b, to: z.values}\n"
      "  - {from: reward, to: z.reward}\n"
      "probes: {z: z}");
  Trace z = trace(result, "z");
  assert_close(value_at(z, 1, 1), 15, 0);
  assert_close(value_at(z, 3, 0), 8, 0);
  assert_close(value_at(z, 3, 1), 15 * (1 + 0.4 * 0.5), 1e-12);
}

static void neurons_that_cannot_fire_fail_the_run(void) {
  g_autoptr(Result) result = try_spec(
      "run: {duration: 1}\n"
      "blocks:\n"
      "  cells: {type: sigmoid_population, dimensions: 1, neurons: 2, max_rates: [9, -1]}\n"
      "  s: {type: spike_traces}\n"
      "connections: [{from: cells, to: s}]",
      (Trial){0});
  assert_contains(result->failure, "rates from 0 up");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(spike_noise_is_white_and_independent_between_rows);
  ADD_TEST(traces_filter_poisson_spikes);
  ADD_TEST(sparse_windows_are_never_silent_and_mostly_move_one_coordinate);
  ADD_TEST(a_reward_strengthens_the_best_rows_readout);
  ADD_TEST(neurons_that_cannot_fire_fail_the_run);
  return g_test_run();
}
