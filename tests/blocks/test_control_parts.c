// The blocks of a controlled network, each alone.
#include <math.h>

#include "support/harness.h"

static void the_projection_undoes_the_plastic_part_of_the_decoder(void) {
  g_autoptr(Result) result = run_spec(
      "blocks:\n"
      "  push: {type: source, value: [1, -2, 0.5]}\n"
      "  projection: {type: feedback_projection, fixed: 4}\n"
      "  v: {type: sum, size: 13}\n"
      "  decoder: {type: transform, size: 3, matrix: 'normal(0, 1)'}\n"
      "connections:\n"
      "  - {from: push, to: projection}\n  - {from: decoder.weights, to: projection.decoder}\n"
      "  - {from: projection, to: 'v[4:]'}\n  - {from: v, to: decoder}\n"
      "run: {duration: 1}\nprobes: {moved: decoder}\n");
  const double push[] = {1, -2, 0.5};
  for (size_t i = 0; i < 3; i++)
    assert_close(value_at(trace(result, "moved"), 0, i), push[i], 1e-12);
}

static void the_projection_ignores_a_direction_that_the_decoder_lacks(void) {
  g_autoptr(Result) result = run_spec(
      "blocks:\n"
      "  push: {type: source, value: [3, 1]}\n  projection: {type: feedback_projection}\n"
      "  decoder: {type: transform, matrix: [[1, 2, 2], [-1, -2, -2]]}\n  v: {type: sum, size: 3}\n"
      "connections:\n"
      "  - {from: push, to: projection}\n  - {from: decoder.weights, to: projection.decoder}\n"
      "  - {from: projection, to: v}\n  - {from: v, to: decoder}\n"
      "run: {duration: 1}\nprobes: {current: projection}\n");
  for (size_t i = 0; i < 3; i++)
    assert_close(value_at(trace(result, "current"), 0, i), (i ? 2.0 : 1.0) / 9, 1e-12);
}

static void means_come_from_pretraining_alone(void) {
  g_autoptr(Result) result = run_spec(
      "blocks:\n"
      "  x: {type: source, value: '[t, 2*t]'}\n  y: {type: source, value: 7 + t}\n"
      "  centred: {type: centre}\n  decoder: {type: random_decoder}\n"
      "connections:\n"
      "  - {from: x, to: centred}\n  - {from: y, to: decoder.target}\n"
      "  - {from: x, to: decoder, function: 'if(t < 5, x, [2, 4])'}\n"
      "phases: [{name: pretrain, duration: 5}, {name: later, duration: 2}]\n"
      "probes: {centred: {from: centred, phase: later}, decoded: {from: decoder, phase: later}}\n");
  assert_close(value_at(trace(result, "centred"), 1, 0), 6 - 2, 1e-12);
  assert_close(value_at(trace(result, "centred"), 1, 1), 12 - 4, 1e-12);
  assert_close(value_at(trace(result, "decoded"), 1, 0), 7 + 2, 1e-12);
}

static void somas_fire_at_the_rate_of_a_leaky_integrator(void) {
  g_autoptr(Result) result = run_spec(
      "run: {dt: 1 ms, duration: 11 s}\n"
      "blocks:\n  x: {type: source, value: [-1, 0, 1.5]}\n  cells: {type: soma}\n"
      "connections: [{from: x, to: cells}]\nprobes: {rate: cells, spikes: cells.spikes}\n"
      "metrics:\n  silent: {type: mean, of: 'rate[0]', after: 1 s}\n"
      "  slow: {type: mean, of: 'rate[1]', after: 1 s}\n"
      "  fast: {type: mean, of: 'rate[2]', after: 1 s}\n"
      "  all: {type: firing_rate, of: spikes, after: 1 s}\n");
  double slow = 1 / (0.002 + 0.02 * log(2.5 / 1.5));
  double fast = 1 / (0.002 + 0.02 * log(7.0 / 6));
  assert_close(metric(result, "silent"), -1, 1e-12);
  assert_close(metric(result, "slow"), slow / 100 - 1, 0.002);
  assert_close(metric(result, "fast"), fast / 100 - 1, 0.002);
  assert_close(metric(result, "all"), (slow + fast) / 3, 0.1);
}

// The first receiver moves steadily by itself, and the second only by the gated push.
static void gated_hebb_keeps_the_push_and_cancels_the_rest(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 14}\n"
      "blocks:\n"
      "  pre: {type: source, value: [3, 4]}\n  post: {type: sum, size: 3}\n"
      "  rule: {type: gated_hebb, rate: 0.5, floor: 25, skip: 4, bounds: [-0.9, 0.9]}\n"
      "connections:\n"
      "  - {name: synapses, from: pre, to: post, transform: 0, learn: rule}\n"
      "  - {from: rule.share, to: rule.change, function: '5 + [0, 1, -10]*x'}\n"
      "probes: {w: synapses.weights}\n");
  const double wanted[] = {0, 0, 0.3, 0.4};
  for (size_t i = 0; i < 4; i++)
    assert_close(value_at(trace(result, "w"), 14, i), wanted[i], 1e-12);
  double lowest = 0;
  for (size_t row = 0; row <= 14; row++)
    lowest = fmin(lowest, value_at(trace(result, "w"), row, 5));
  g_assert_cmpfloat(lowest, ==, -0.9);
  g_assert_cmpfloat(value_at(trace(result, "w"), 4, 0), ==, 0);
}

#define REPLAY                                                                   \
  "blocks:\n  x: {type: source, value: trial}\n"                                 \
  "  tape: {type: replay, episodes: 5, tests: 2, steps: 1}\n"                    \
  "connections: [{from: x, to: tape}, {from: x, to: tape.target, weight: -3}]\n" \
  "probes:\n  train: {from: tape, phase: train}\n  test: {from: tape.target, phase: test}\n"

static void replay_shuffles_and_standardises_by_the_training_episodes(void) {
  g_autoptr(Result) result = run_spec(
      REPLAY
      "phases:\n  - {name: record, repeat: tape.episodes, duration: 1}\n"
      "  - {name: train, repeat: 20, duration: 1}\n  - {name: test, repeat: 4, duration: 1}\n");
  Trace train = trace(result, "train");
  size_t repeated = 0;
  for (size_t pass = 0; pass < 4; pass++) {
    unsigned seen = 0;
    for (size_t row = 5 * pass; row < 5 * pass + 5; row++) {
      seen |= 1U << lround(value_at(train, row, 0) * M_SQRT2 + 2);
      repeated += value_at(train, row, 0) == value_at(train, row % 5, 0);
    }
    g_assert_cmpuint(seen, ==, 0x1F);
  }
  g_assert_cmpuint(repeated, <, 20);
  for (size_t row = 0; row < 4; row++)
    assert_close(value_at(trace(result, "test"), row, 0), -(3.0 + (double)(row % 2)) / M_SQRT2,
                 1e-12);
}

static void replay_resumes_from_checkpoints(void) {
  static const char SPEC[] = REPLAY
      "phases:\n  - {name: record, repeat: 7, duration: 1}\n"
      "  - {name: train, repeat: 12, duration: 1}\n  - {name: test, repeat: 3, duration: 1}\n";
  g_autoptr(Result) plain = run_spec(SPEC);
  g_autoptr(Result) resumed = try_spec(SPEC, (Trial){.resume_every = 3});
  assert_same_trace(trace(plain, "train"), trace(resumed, "train"));
  assert_same_trace(trace(plain, "test"), trace(resumed, "test"));
}

static void replay_fails_a_protocol_that_does_not_fit(void) {
  static const char *const CASES[][2] = {
      {"repeat: 6, duration: 1", "exactly 7 trials of the phase `record`"},
      {"repeat: 3, duration: 1", "`episodes` + `tests` of 1 steps, but its data end after 3"},
      {"repeat: 7, duration: 2", "a trial lasted 2 steps, but an episode has 1"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strdup_printf(
        REPLAY
        "phases: [{name: record, %s}, {name: train, duration: 1}, {name: test, duration: 1}]",
        CASES[i][0]);
    g_autoptr(Result) result = try_spec(spec, (Trial){0});
    assert_contains(result->failure, CASES[i][1]);
  }
}

static void mistakes_are_named(void) {
  static const char *const CASES[][2] = {
      {"fixed_gain, q: [[1, 2], [0, 1]]", "`q` must be symmetric and positive semidefinite"},
      {"fixed_gain, q: -1", "`q` must be symmetric and positive semidefinite"},
      {"fixed_gain, r: [1, 0]", "`r` must be symmetric and positive definite"},
      {"fixed_gain, q: [1, 2, 3]", "`q` must have 2 rows and 2 columns, but has 3 values"},
      {"fixed_gain, q: 'uniform(1, 2)'", "`q` must be a constant"},
      {"fixed_gain, a: 1, b: [[1], [0]]", "no gain is optimal"},
      {"centre", "there is no phase `pretrain`"},
      {"leaky_population, neurons: 2, fixed: 2", "`fixed` must be less than `neurons`"},
      {"controlled_network, rule: ojaa", "did you mean `oja`"},
      {"controlled_network, rule: stdp", "`stdp` needs `spiking: true`"},
      {"critic_only, units: 1e6", "past the limit of 2000 units"},
      {"critic_only, units: 1500, readout: free", "limited to 2000 weights"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strdup_printf(
        "run: {duration: 1}\nblocks:\n  x: {type: source, value: [1, 2]}\n  it: {type: %s}\n"
        "connections: [{from: x, to: it}%s]\n",
        CASES[i][0], g_str_has_prefix(CASES[i][0], "critic") ? ", {from: x, to: it.drift}" : "");
    assert_refused(spec, NULL, CASES[i][1]);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(the_projection_undoes_the_plastic_part_of_the_decoder);
  ADD_TEST(the_projection_ignores_a_direction_that_the_decoder_lacks);
  ADD_TEST(means_come_from_pretraining_alone);
  ADD_TEST(somas_fire_at_the_rate_of_a_leaky_integrator);
  ADD_TEST(gated_hebb_keeps_the_push_and_cancels_the_rest);
  ADD_TEST(replay_shuffles_and_standardises_by_the_training_episodes);
  ADD_TEST(replay_resumes_from_checkpoints);
  ADD_TEST(replay_fails_a_protocol_that_does_not_fit);
  ADD_TEST(mistakes_are_named);
  return g_test_run();
}
