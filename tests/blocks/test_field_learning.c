// Memory traces, Hebbian weights and gain maps, on inputs whose steps can be followed by hand.
#include "support/harness.h"

static void the_linear_trace_pauses_without_a_peak(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 3}\n"
      "blocks:\n"
      "  f: {type: source, samples: [[1, 0], [0.25, 0], [0, 1]]}\n"
      "  gate: {type: source, samples: [0, 1, 0.5]}\n"
      "  paused: {type: memory_trace, tau: 2}\n"
      "  free: {type: memory_trace, tau: 2, gated: false}\n"
      "  gated: {type: memory_trace, tau: 2}\n"
      "connections: [{from: f, to: paused}, {from: f, to: free}, {from: f, to: gated},\n"
      "  {from: gate, to: gated.gate}]\n"
      "probes: {paused: paused, free: free, gated: gated}");
  assert_values(result, "paused", 0, 0, 0.5, 0, 0.5, 0, 0.25, 0.5);
  assert_values(result, "free", 0, 0, 0.5, 0, 0.375, 0, 0.1875, 0.5);
  assert_values(result, "gated", 0, 0, 0, 0, 0.125, 0, 0.09375, 0.25);
}

// Smoothing leaves a peak of one site far below the threshold.
static void the_pause_looks_at_the_field_before_smoothing(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks: {f: {type: source, value: range(50) == 0}, m: {type: memory_trace, tau: 2, sigma: "
      "3}}\n"
      "connections: [{from: f, to: m}]\n"
      "probes: {total: {from: m, function: sum(x)}}");
  assert_close(value_at(trace(result, "total"), 1, 0), 0.5, 1e-12);
  assert_refused(
      "run: {duration: 1}\n"
      "blocks: {u: {type: field, shape: 9}, m: {type: memory_trace, tau: 2}}\n"
      "connections: [{from: u, to: m, kernel: {gaussians: [{sigma: 3}]}}]",
      NULL, "smooth with its `sigma`");
}

static void a_trace_survives_resets_and_holds_while_learning_is_off(void) {
  g_autoptr(Result) result = run_spec(
      "blocks:\n"
      "  f: {type: source, samples: [1, 1, 0]}\n"
      "  m: {type: memory_trace, rule: build_decay, tau: 2, decay: 0.5}\n"
      "connections: [{from: f, to: m}]\n"
      "phases: [{name: a, duration: 1}, {name: b, duration: 1, reset: true, learn: false},\n"
      "  {name: c, duration: 1}]\n"
      "probes: {m: m}");
  assert_values(result, "m", 0, 0.5, 0.5, 0.375);
}

// After a peak at 10, equal stimuli at 10 and 30 compete.
static void a_trace_draws_the_next_choice_or_repels_it(void) {
  for (int sign = -1; sign <= 1; sign += 2) {
    g_autoptr(Result) result = run_spec(
        "params: {rival: 0}\n"
        "blocks:\n"
        "  a: {type: bump, centre: 10, sigma: 3, amplitude: 6.5}\n"
        "  b: {type: bump, centre: 30, sigma: 3, amplitude: $rival}\n"
        "  u: {type: field, shape: 40}\n"
        "  m: {type: memory_trace, tau: 300}\n"
        "  where: {type: peaks}\n"
        "connections: [{from: a, to: u}, {from: b, to: u}, {from: u, to: m}, {from: u, to: "
        "where},\n"
        "  {from: m, to: u, weight: %d},\n"
        "  {from: u, to: u, kernel: {gaussians: [{amplitude: 20, sigma: 3}], global: -1.5}}]\n"
        "phases: [{name: first, duration: 200},\n"
        "  {name: second, duration: 200, reset: true, set: {rival: 6.5}}]\n"
        "probes: {where: where}\nmetrics: {where: {type: final, of: where}}",
        sign);
    assert_close(metric(result, "where"), sign > 0 ? 10 : 30, 0.1);
  }
}

// From weights of 1/2, with a rate of 1/4, between a 2x2 field and two nodes.
static Result *one_hebbian_step(const char *rule) {
  return run_spec(
      "run: {duration: 1}\n"
      "blocks:\n"
      "  pre: {type: field, shape: [2, 2], initial: [[99, -999], [0, -999]]}\n"
      "  post: {type: node, size: 2, initial: [99, -999]}\n"
      "  gate: {type: source, value: 0.5}\n"
      "  rule: {type: hebb, tau: 2, rule: %s}\n"
      "connections:\n"
      "  - {name: w, from: pre, to: post, transform: 'ones([2, 4])/2', learn: rule}\n"
      "  - {from: gate, to: rule.gate}\n"
      "probes: {w: {from: w.weights, function: 16*x, when: t == 1}}",
      rule);
}

static void hebbian_rules_differ_in_what_decays(void) {
  g_autoptr(Result) plain = one_hebbian_step("plain");
  g_autoptr(Result) by_source = one_hebbian_step("source_gated");
  g_autoptr(Result) by_target = one_hebbian_step("target_gated");
  assert_values(plain, "w", 10, 6, 8, 6, 6, 6, 6, 6);
  assert_values(by_source, "w", 10, 8, 9, 8, 6, 8, 7, 8);
  assert_values(by_target, "w", 10, 6, 8, 6, 8, 8, 8, 8);
}

static void a_field_learns_a_pattern_in_one_with_more_axes(void) {
  g_autoptr(Result) result = run_spec(
      "params: {teach: 9}\n"
      "blocks:\n"
      "  cue: {type: bump, centre: 3, sigma: 1, amplitude: 9}\n"
      "  lesson: {type: bump, centre: [1, 4, 2], sigma: 1, amplitude: $teach}\n"
      "  line: {type: field, shape: 9}\n"
      "  cube: {type: field, shape: [5, 6, 7]}\n"
      "  rule: {type: hebb, tau: 20}\n"
      "  where: {type: peaks}\n"
      "connections: [{from: cue, to: line}, {from: lesson, to: cube}, {from: cube, to: where},\n"
      "  {from: line, to: cube, transform: 0, weight: 3, learn: rule}]\n"
      "phases: [{name: teach, duration: 200},\n"
      "  {name: test, duration: 100, reset: true, learn: false, set: {teach: 0}}]\n"
      "probes: {where: {from: where, function: round(x), when: t == 300}}");
  assert_values(result, "where", 1, 4, 2);
}

static void a_gain_map_learns_where_its_patterns_coincide(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 2}\n"
      "blocks:\n"
      "  p: {type: source, value: [1, 0.0625]}\n"
      "  r: {type: source, value: [0, 0.5]}\n"
      "  error: {type: source, value: [4, -8]}\n"
      "  gate: {type: source, samples: [0, 1]}\n"
      "  map: {type: gain_map, outputs: 2, tau: 2, initial: 1, negligible: 0.1}\n"
      "connections: [{from: p, to: map}, {from: r, to: map.steer}, {from: error, to: map.error},\n"
      "  {from: gate, to: map.gate}, {from: gate, to: map.read, weight: 2}]\n"
      "probes: {out: map, gains: {from: map.gains, when: t == 2}}");
  assert_values(result, "out", 0, 0, 1, 1, 2, -1);
  assert_values(result, "gains", 1, 2, 1, 1, 1, -1, 1, 1);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(the_linear_trace_pauses_without_a_peak);
  ADD_TEST(the_pause_looks_at_the_field_before_smoothing);
  ADD_TEST(a_trace_survives_resets_and_holds_while_learning_is_off);
  ADD_TEST(a_trace_draws_the_next_choice_or_repels_it);
  ADD_TEST(hebbian_rules_differ_in_what_decays);
  ADD_TEST(a_field_learns_a_pattern_in_one_with_more_axes);
  ADD_TEST(a_gain_map_learns_where_its_patterns_coincide);
  return g_test_run();
}
