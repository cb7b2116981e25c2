#include <math.h>

#include "support/harness.h"

// The last weight of one synapse, which starts at 0.5, between cells that fire at the given times.
static double after_spikes(const char *pre, const char *post, const char *rule, const char *more) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 100 ms, dt: 1 ms}\n"
      "blocks:\n  pre: {type: spike_times, times: \"%s * 1 ms\"}\n  post: {type: spike_times, "
      "times: \"%s * 1 ms\"}\n"
      "  sink: {type: sum, size: 1}\n  late: {type: source, value: 2*(t >= 50 ms)}\n  rule: {%s}\n"
      "metrics: {w: {type: weights, of: c.weights}}\n"
      "connections:\n  - {name: c, from: pre, to: sink, wiring: one_to_one, weight: 0.5, learn: "
      "rule}\n"
      "  - {from: post, to: rule.post}\n  %s\n",
      pre, post, rule, more);
  return metric(result, "w") - 0.5;
}

#define PAIRS "a_plus: 0.1, a_minus: 0.2, tau_plus: 10 ms, tau_minus: 20 ms"

static void stdp_follows_its_window_and_options(void) {
  assert_close(after_spikes("[10, 20]", "[30]", "type: stdp, " PAIRS, ""),
               0.1 * (exp(-2) + exp(-1)), 1e-14);
  assert_close(after_spikes("[10, 20]", "[30]", "type: stdp, pairing: nearest, " PAIRS, ""),
               0.1 * exp(-1), 1e-14);
  assert_close(after_spikes("[30]", "[10]", "type: stdp, " PAIRS, ""), -0.2 * exp(-1), 1e-14);
  assert_close(after_spikes("[30]", "[10]", "type: stdp, bounds: [0.49, 1], " PAIRS, ""), -0.01,
               1e-14);
  assert_close(after_spikes("[30]", "[30]", "type: stdp, bounds: [0, 2], exponent: 1, " PAIRS, ""),
               0.1 * 0.75, 1e-14);
  assert_close(
      after_spikes("[30]", "[10]", "type: stdp, bounds: [0, 2], exponent: 0.5, " PAIRS, ""),
      -0.1 * exp(-1), 1e-14);
  assert_close(
      after_spikes("[40]", "[45, 60]", "type: stdp, " PAIRS, "- {from: late, to: rule.gate}"),
      0.2 * exp(-2), 1e-14);
}

static void triplets_add_to_pairs(void) {
  static const char RULE[] =
      "type: triplet_stdp, a3_plus: 0.3, a3_minus: 0.4, tau_x: 40 ms, tau_y: 50 ms, " PAIRS;
  assert_close(after_spikes("[30]", "[10, 40]", RULE, ""),
               -0.2 * exp(-1) + exp(-1) * (0.1 + 0.3 * exp(-0.6)), 1e-14);
  assert_close(after_spikes("[10, 40]", "[20]", RULE, ""),
               0.1 * exp(-1) - exp(-1) * (0.2 + 0.4 * exp(-0.75)), 1e-14);
}

static void reward_acts_on_what_is_left_of_the_eligibility(void) {
  static const char REWARD[] = "- {from: late, to: rule.reward}";
  double integral = 2 * 0.1 * exp(-1) * 0.2 * (exp(-0.03 / 0.2) - exp(-0.08 / 0.2));
  assert_close(
      after_spikes("[10]", "[20]", "type: reward_stdp, tau_eligibility: 200 ms, " PAIRS, REWARD),
      integral, 0.005 * integral);
  assert_close(
      after_spikes("[10]", "[20]",
                   "type: reward_stdp, tau_eligibility: 200 ms, every: 10 ms, " PAIRS, REWARD),
      integral, 0.03 * integral);
  assert_close(after_spikes("[10]", "[20]", "type: reward_stdp, " PAIRS,
                            "- {from: late, to: rule.reward, weight: 0}"),
               0, 0);
}

// Two connections between the same random trains, with a gate that differs by target.
static void assert_same_learning(const char *rule_a, const char *keys_a, const char *rule_b,
                                 const char *keys_b, const char *more) {
  g_autoptr(Result) result = run_spec(
      "params: {w: \"sin(outer(range(19), range(23)))/2\", delays: \"(i*j %% 5) * 1 ms\"}\nrun: "
      "{dt: 1 ms}\n"
      "blocks:\n  pre: {type: poisson, count: 23, rate: 90 Hz}\n  post: {type: lif, count: 19, "
      "bias: \"linspace(20, 60, 19)\"}\n"
      "  gate: {type: source, value: range(19) %% 3}\n  wave: {type: source, value: sin(30*t)}\n"
      "  a: {bounds: [-0.6, 0.6], %s}\n  b: {bounds: [-0.6, 0.6], %s}\n"
      "phases: [{name: one, duration: 150 ms}, {name: off, duration: 30 ms, learn: false}, {name: "
      "two, duration: 120 ms}]\n"
      "probes: {a: {from: ca.weights, every: 30 ms}, b: {from: cb.weights, every: 30 ms}}\n"
      "connections:\n  - {name: ca, from: pre, to: post.current, learn: a, %s}\n  - {name: cb, "
      "from: pre, to: post.current, learn: b, %s}\n"
      "  - {from: gate, to: a.gate}\n  - {from: gate, to: b.gate}\n  %s\n",
      rule_a, rule_b, keys_a, keys_b, more);
  Trace a = trace(result, "a");
  double moved = 0;
  for (size_t k = 0; k < a.width; k++) {
    assert_close(value_at(a, 10, k), value_at(trace(result, "b"), 10, k), 1e-12);
    assert_close(value_at(a, 6, k), value_at(a, 5, k), 0);
    if (k / 23 % 3 == 0) assert_close(value_at(a, 10, k), value_at(a, 0, k), 0);
    moved += fabs(value_at(a, 10, k) - value_at(a, 0, k)) / (double)a.width;
  }
  g_assert_cmpfloat(moved, >, 0.003);
}

#define DENSE "transform: $w, synapse: 50 ms"
#define SPARSE "wiring: all_to_all, weight: $w, synapse: 50 ms"
#define WRITTEN_PAIRS                                                                           \
  "type: plasticity, traces: {x: 10 ms, y: 20 ms}, on_pre: [x += 0.1, w -= y], on_post: [y += " \
  "0.2, w += x]"

static void dense_and_sparse_weights_learn_alike(void) {
  static const char *const RULES[] = {"type: stdp, " PAIRS, WRITTEN_PAIRS, "type: oja, rate: 1e-4",
                                      "type: bcm, rate: 1e-6, target: 5"};
  for (size_t i = 0; i < G_N_ELEMENTS(RULES); i++)
    assert_same_learning(RULES[i], DENSE, RULES[i], SPARSE, "");
  assert_same_learning(
      "type: reward_stdp, " PAIRS, DENSE, "type: reward_stdp, " PAIRS, SPARSE,
      "- {from: wave, to: a.reward, weight: 9}\n  - {from: wave, to: b.reward, weight: 9}");
}

static void written_rules_match_the_built_in_ones(void) {
  assert_same_learning("type: stdp, " PAIRS, SPARSE ", delay: $delays", WRITTEN_PAIRS,
                       SPARSE ", delay: $delays", "");
  assert_same_learning(
      "type: stdp, a_plus: 0.1, a_minus: 0.2, tau_plus: 0.5 ms, tau_minus: 0.01 ms", SPARSE,
      "type: plasticity, traces: {x: 0.5 ms}, on_pre: x += 0.1, on_post: w += x", SPARSE, "");
  assert_same_learning(
      "type: oja, rate: 1e-5, beta: 2, tau: 0", SPARSE ", delay: $delays",
      "type: plasticity, continuous: [dw/dt = 1e-5*(post*pre - leak*w), leak = 2*post^2]",
      SPARSE ", delay: $delays", "");
  assert_same_learning("type: rate_hebb, rate: 1e-5, decay: 1e4, tau: 0", DENSE,
                       "type: plasticity, continuous: dw/dt = 1e-5*(post*pre - 1e4*w)", DENSE, "");
}

static void a_written_rule_reads_signals_of_each_side(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 2}\n"
      "blocks:\n  pre: {type: spike_times, count: 2, times: 1, cells: 1}\n  x: {type: source, "
      "value: [1, 2]}\n  y: {type: sum, size: 2}\n"
      "  rule: {type: plasticity, inputs: [r], pre_inputs: [p], post_inputs: [q], on_pre: w = "
      "100*r + 10*p + q}\n"
      "connections:\n  - {name: c, from: pre, to: y, wiring: all_to_all, weight: 0, learn: rule}\n"
      "  - {from: x, to: rule.p}\n  - {from: x, to: rule.q}\n  - {from: \"x[0]\", to: rule.r}\n"
      "probes: {w: {from: c.weights, every: 2}}\n");
  assert_values(result, "w", 0, 0, 0, 0, 0, 121, 0, 122);
  g_autoptr(Result) backwards = run_spec(
      "run: {duration: 2}\n"
      "blocks:\n  c: {type: neurons, count: 2, equations: dv/dt = 0, initial: {v: [1, 2]}, "
      "threshold: v > 1}\n"
      "  rule: {type: plasticity, pre_inputs: [p], post_inputs: [q], on_post: w = 10*p + q}\n"
      "connections:\n  - {name: s, from: c, to: c.v, wiring: all_to_all, weight: 0, delay: 5 + j, "
      "learn: rule}\n"
      "  - {from: c.v, to: rule.p}\n  - {from: c.v, to: rule.q}\n"
      "probes: {w: {from: s.weights, every: 2}}\n");
  assert_values(backwards, "w", 0, 0, 0, 0, 0, 0, 12, 22);
}

// A linear cell with two inputs.
static Result *linear_cell(const char *input, const char *rule) {
  return run_spec(
      "run: {duration: 3000, dt: 0.1}\nblocks: {x: {type: source, value: \"%s\"}, y: {type: sum}, "
      "rule: {%s}}\n"
      "connections: [{name: c, from: x, to: y, transform: [[0.6, 0.4]], learn: rule}]\nprobes: {w: "
      "{from: c.weights, every: 3000}}\n",
      input, rule);
}

static void oja_finds_the_first_principal_component(void) {
  g_autoptr(Result) result = linear_cell("[0.6, -0.8]*normal(0, 1, 1) + normal(0, 0.3, 2)",
                                         "type: oja, rate: 0.005, beta: 4");
  assert_close(value_at(trace(result, "w"), 1, 0), 0.3, 0.02);
  assert_close(value_at(trace(result, "w"), 1, 1), -0.4, 0.02);
}

// It answers one of two equally common patterns, with twice the target.
static void bcm_becomes_selective(void) {
  g_autoptr(Result) result =
      linear_cell("range(2) == step % 2", "type: bcm, rate: 0.02, target: 1.5, tau_theta: 5");
  assert_close(value_at(trace(result, "w"), 1, 0), 3, 0.05);
  assert_close(value_at(trace(result, "w"), 1, 1), 0, 0.001);
}

static void voja_turns_weights_and_encoders_towards_the_input(void) {
  g_autoptr(Result) weights = linear_cell("[0.28, 0.96]", "type: voja, rate: 0.02");
  assert_close(value_at(trace(weights, "w"), 1, 1), 0.96, 1e-12);
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1 s, dt: 1 ms}\n"
      "blocks:\n  x: {type: source, value: [0.6, 0.8]}\n  rule: {type: voja, rate: 0.5}\n"
      "  e: {type: ensemble, model: lif_rate, neurons: 2, dimensions: 2, encoders: [[1, 0], [-1, "
      "0]], intercepts: 0.2, max_rates: 200}\n"
      "connections: [{from: x, to: e}, {from: x, to: rule.pre}, {from: e, to: "
      "rule.ensemble}]\nprobes: {rates: e.neurons}\n");
  g_assert_cmpfloat(value_at(trace(result, "rates"), 0, 0), <, 150);
  assert_close(value_at(trace(result, "rates"), 999, 0), 200, 1e-6);
  assert_close(value_at(trace(result, "rates"), 999, 1), 0, 0);
}

static void weight_statistics_count_the_chosen_range(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\nblocks: {x: {type: source, value: [1, 1]}, y: {type: sum}}\n"
      "connections: [{name: c, from: x, to: y, transform: [[1, 2], [3, 6]]}]\n"
      "metrics:\n  mean: &all {type: weights, of: c.weights}\n  std: {<<: *all, statistic: std, "
      "below: 4}\n"
      "  min: {<<: *all, statistic: min, above: 1}\n  max: {<<: *all, statistic: max}\n  share: "
      "{<<: *all, statistic: fraction, above: 3}\n");
  assert_close(metric(result, "mean"), 3, 1e-15);
  assert_close(metric(result, "std"), 1, 1e-15);
  assert_close(metric(result, "min"), 2, 0);
  assert_close(metric(result, "max"), 6, 0);
  assert_close(metric(result, "share"), 0.25, 0);
}

static void mistakes_are_reported(void) {
  static const char *const CASES[][2] = {
      {"type: stdp, a_plus: 1, a_minus: 1", "give `tau_plus`"},
      {"type: stdp, a_plus: 1, a_minus: 1, tau_plus: 1, tau_minus: 1, exponent: 1",
       "needs finite `bounds`"},
      {"type: stdp, a_plus: 1, a_minus: -1, tau_plus: 1, tau_minus: 1", "a loss is positive"},
      {"type: oja, rate: 1, bounds: [1, 0]", "low < high"},
      {"type: plasticity", "needs `on_pre`"},
      {"type: plasticity, on_pre: w += z", "unknown name `z`"},
      {"type: plasticity, on_pre: weight += 1", "unknown name `weight`"},
      {"type: plasticity, on_pre: w = mean(w)", "acts on one synapse"},
      {"type: plasticity, continuous: w = 0", "`dw/dt = ...`"},
      {"type: plasticity, traces: {x: 20 ms}, on_pre: x += 1", "positive time constant"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strdup_printf(
        "run: {duration: 1}\nblocks: {a: {type: neurons, equations: dv/dt = 0}, rule: {%s}}\n"
        "connections: [{from: a, to: a.v, wiring: all_to_all, weight: 1, learn: rule}]\n",
        CASES[i][0]);
    assert_refused(spec, NULL, CASES[i][1]);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(stdp_follows_its_window_and_options);
  ADD_TEST(triplets_add_to_pairs);
  ADD_TEST(reward_acts_on_what_is_left_of_the_eligibility);
  ADD_TEST(dense_and_sparse_weights_learn_alike);
  ADD_TEST(written_rules_match_the_built_in_ones);
  ADD_TEST(a_written_rule_reads_signals_of_each_side);
  ADD_TEST(oja_finds_the_first_principal_component);
  ADD_TEST(bcm_becomes_selective);
  ADD_TEST(voja_turns_weights_and_encoders_towards_the_input);
  ADD_TEST(weight_statistics_count_the_chosen_range);
  ADD_TEST(mistakes_are_reported);
  return g_test_run();
}
