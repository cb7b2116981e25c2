// Memories, critics, selectors and operators, against values worked by hand.
#include <math.h>

#include "support/harness.h"

static double last(const Result *result, const char *probe, size_t column) {
  Trace samples = trace(result, probe);
  return value_at(samples, samples.rows - 1, column);
}

static void the_memory_keeps_the_best_and_features_describe_it(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 12}\n"
      "blocks:\n"
      "  x: {type: source, value: t/10}\n"
      "  f: {type: source, value: '[8, 6, nan, 9, 3, 5, 7, 7, 7, 7, 7, 7, 7][t]'}\n"
      "  state: {type: search_state, dimensions: 1, memory: 3}\n"
      "  choice: {type: source, value: [1, 0]}\n"
      "connections:\n"
      "  - {from: x, to: state.points}\n"
      "  - {from: f, to: state.values}\n"
      "  - {from: choice, to: state.choice}\n"
      "probes: {points: state.elite.points, centre: state.elite.centre,\n"
      "         features: state.features, reward: state.progress.reward}");
  assert_values(result, "reward", 0, 0.25, -0.01, -0.01, 0.5, -0.01, -0.01, -0.01, -0.01, -0.01,
                -0.01, -0.01, -0.01);
  const double points[] = {0.4, 0.5, 0.1};
  for (size_t i = 0; i < 3; i++) assert_close(last(result, "points", i), points[i], 0);
  assert_close(last(result, "centre", 0), (0.4 + 0.5 / 2 + 0.1 / 3) / (11.0 / 6), 1e-15);
  const double features[] = {1, sqrt(0.26 / 9) / 0.6, 3.0 / 12, 1.0 / 11};
  for (size_t i = 0; i < 4; i++) assert_close(last(result, "features", i), features[i], 1e-15);
}

// Option 0 earns 1, then option 1 earns 0.
static void check_values_learned(const char *keys, double first, double second) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 2}\n"
      "blocks:\n"
      "  choice: {type: source, value: [t == 0, t == 1]}\n"
      "  v: {type: option_values, options: 2, discount: 0.5, %s}\n"
      "connections: [{from: choice, to: v.choice}, {from: 'choice[0]', to: v.reward}]\n"
      "probes: {v: v}",
      keys);
  assert_close(last(result, "v", 0), first, 1e-12);
  assert_close(last(result, "v", 1), second, 1e-12);
}

static void values_follow_temporal_differences(void) {
  check_values_learned("lambda: 0", 0.8, 0.46);
  check_values_learned("lambda: 0.9", 0.8 - 0.04 * 0.45, 0.46);
  check_values_learned("schedule: decaying", 0.8, 0.464);
  check_values_learned("schedule: conservative", 0.56, 0.5 - 0.2 * 0.22);
  double first = 0.5 + 0.3 / 1.75;
  double error = 0.5 - first / 2;
  check_values_learned("schedule: adaptive", first, 0.5 - 0.4 * error / (1 + (0.75 + error) / 2));
}

static void selectors_choose_at_their_stated_rates(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 5000}\n"
      "blocks:\n"
      "  scores: {type: source, value: [0.1, 0.45, 0.2]}\n"
      "  hard: {type: winner_take_all, explore: 0.3}\n"
      "  soft: {type: soft_mix}\n"
      "connections: [{from: scores, to: hard}, {from: 'scores[:2]', to: soft}]\n"
      "probes: {hard: hard, soft: soft.shares}\n"
      "metrics: {hard: {type: mean, of: 'hard[1]'}, mean: {type: mean, of: soft},\n"
      "          rms: {type: rms, of: soft}}");
  double p = 1 / (1 + exp(-1));
  assert_close(metric(result, "hard"), 0.8, 0.02);
  assert_close(metric(result, "mean"), p, 0.01);
  assert_close(pow(metric(result, "rms"), 2) - pow(metric(result, "mean"), 2), p * (1 - p) / 7,
               0.003);
}

static void the_basal_ganglia_follow_the_highest_utility(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 15}\n"
      "blocks:\n"
      "  utilities: {type: source, value: 0.2 + 0.3*(range(3) == floor(t/5))}\n"
      "  selector: {type: spiking_selector, options: 3}\n"
      "connections: [{from: utilities, to: selector}]\n"
      "probes: {choice: {from: selector, function: argmax(x), every: 5}}");
  assert_values(result, "choice", 0, 0, 1, 2);
}

// Shows a critic 60 random points of `function`.
static Result *criticise(const char *critic, const char *function, const char *verdict) {
  return run_spec(
      "run: {duration: 2}\n"
      "blocks:\n"
      "  x: {type: random_points, dimensions: 2}\n"
      "  f: {type: objective, value: '%s'}\n"
      "  critic: {type: %s, dimensions: 2}\n"
      "connections: [{from: x, to: f}, {from: x, to: critic}, {from: f, to: critic.values}]\n"
      "probes: {point: critic, verdict: critic.%s}",
      function, critic, verdict);
}

static void critics_find_the_bottom_of_a_bowl_and_of_nothing_else(void) {
  static const char *const CRITICS[][2] = {{"quadratic_critic", "valid"}, {"local_critic", "zoom"}};
  for (size_t i = 0; i < G_N_ELEMENTS(CRITICS); i++) {
    g_autoptr(Result) bowl =
        criticise(CRITICS[i][0], "if(x[0] < -0.8, nan, 1e6 + (x[0] - 0.3)^2 + 9*(x[0] + x[1])^2)",
                  CRITICS[i][1]);
    g_assert_cmpfloat(last(bowl, "verdict", 0), >, 0);
    assert_close(last(bowl, "point", 0), 0.3, 1e-7);
    assert_close(last(bowl, "point", 1), -0.3, 1e-7);
    g_autoptr(Result) saddle = criticise(CRITICS[i][0], "x[0]^2 - x[1]^2", CRITICS[i][1]);
    assert_close(last(saddle, "verdict", 0), 0, 0);
  }
  g_autoptr(Result) rough = criticise("local_critic", "sum(x^2 + cos(40*x))", "zoom");
  assert_close(last(rough, "verdict", 0), 0, 0);
}

static void batches_are_joined_mirrored_and_split_in_the_order_named(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks:\n"
      "  one: {type: source, value: 1}\n"
      "  two: {type: source, value: 2}\n"
      "  counts: {type: source, value: [1, 7]}\n"
      "  none: {type: random_points, dimensions: 1, capacity: 2}\n"
      "  join: {type: batch_join, parts: [b, c, a]}\n"
      "  mirror: {type: mirror}\n"
      "  split: {type: batch_split, parts: [head, tail]}\n"
      "connections:\n"
      "  - {from: one, to: none.count, weight: 0}\n"
      "  - {from: one, to: join.a}\n"
      "  - {from: two, to: join.b}\n"
      "  - {from: none, to: join.c}\n"
      "  - {from: join, to: mirror}\n"
      "  - {from: one, to: mirror.count, weight: 3}\n"
      "  - {from: mirror, to: split}\n"
      "  - {from: counts, to: split.counts}\n"
      "probes: {head: split.head, tail: split.tail}");
  assert_close(value_at(trace(result, "head"), 0, 0), 2, 0);
  assert_close(value_at(trace(result, "tail"), 0, 0), 1, 0);
  assert_close(value_at(trace(result, "tail"), 0, 1), -2, 0);
  g_assert_true(isnan(value_at(trace(result, "tail"), 0, 2)));
}

// The memory holds 0.4, -0.2 and 0.1 in one dimension; g is 0.4, and c is given as 0.
static void operators_have_their_stated_mean_and_spread(void) {
  static const struct {
    const char *name;
    double mean, deviation;
  } CASES[] = {
      {"random", 0, 0.2887},   {"firefly", 0.3409, 0.2},       {"annealing", 0, 1},
      {"tabu", 0, 0.2},        {"mutation", 0.1, 0.2793},      {"walk", 0, 0.0212},
      {"swarm", 0.2844, 0.16}, {"differential", 0.09, 0.3982},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autoptr(Result) result = run_spec(
        "run: {duration: 1}\n"
        "blocks:\n"
        "  p: {type: source, value: [0.4, -0.2, 0.1]}\n"
        "  v: {type: source, value: [1, 2, 3]}\n"
        "  x: {type: heuristics, operators: [%s], dimensions: 1, capacity: 20000}\n"
        "connections:\n"
        "  - {copies: 3, from: 'p[$index]', to: x.points}\n"
        "  - {copies: 3, from: 'v[$index]', to: x.values}\n"
        "  - {from: 'p[0]', to: x.best}\n"
        "  - {from: 'p[0]', to: x.centre, weight: 0}\n"
        "probes: {x: {from: x, function: '[mean(x), std(x)]'}}",
        CASES[i].name);
    assert_close(last(result, "x", 0), CASES[i].mean, 0.04 * CASES[i].deviation);
    assert_close(last(result, "x", 1), CASES[i].deviation, 0.05 * CASES[i].deviation);
  }
}

static void each_operator_alone_makes_progress(void) {
  g_auto(GStrv) names = g_strsplit(
      "levy differential swarm spiral random walk gravitational firefly central_force crossover "
      "mutation annealing tabu",
      " ", -1);
  for (char **name = names; *name; name++) {
    g_autoptr(Result) result = run_spec(
        "run: {duration: 100}\n"
        "blocks:\n"
        "  memory: {type: elite_memory, dimensions: 3}\n"
        "  x: {type: heuristics, operators: [%s], dimensions: 3}\n"
        "  f: {type: objective, function: sphere, shift: 0.3}\n"
        "connections:\n"
        "  - {from: memory.points, to: x.points}\n"
        "  - {from: memory.values, to: x.values}\n"
        "  - {from: memory.best, to: x.best}\n"
        "  - {from: memory.centre, to: x.centre}\n"
        "  - {from: x, to: f}\n"
        "  - {from: x, to: memory.points}\n"
        "  - {from: f, to: memory.values}\n"
        "probes: {best: f.best}",
        *name);
    g_test_message("%s", *name);
    g_assert_cmpfloat(last(result, "best", 0), <, 0.5 * value_at(trace(result, "best"), 1, 0));
  }
  assert_refused(
      "run: {duration: 1}\nblocks: {x: {type: heuristics, operators: [levi], dimensions: 1}}", NULL,
      "levy");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(the_memory_keeps_the_best_and_features_describe_it);
  ADD_TEST(values_follow_temporal_differences);
  ADD_TEST(selectors_choose_at_their_stated_rates);
  ADD_TEST(the_basal_ganglia_follow_the_highest_utility);
  ADD_TEST(critics_find_the_bottom_of_a_bowl_and_of_nothing_else);
  ADD_TEST(batches_are_joined_mirrored_and_split_in_the_order_named);
  ADD_TEST(operators_have_their_stated_mean_and_spread);
  ADD_TEST(each_operator_alone_makes_progress);
  return g_test_run();
}
