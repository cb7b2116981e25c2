#include <math.h>

#include "support/harness.h"

// The weights of a connection from `sources` cells to `targets`, as one row.
static Result *wired(size_t sources, size_t targets, const char *keys) {
  return run_spec(
      "run: {duration: 1}\n"
      "blocks: {a: {type: neurons, count: %zu, equations: dv/dt = 0}, b: {type: neurons, count: "
      "%zu, equations: dv/dt = 0}}\n"
      "connections: [{name: c, from: a, to: b.v, %s}]\nprobes: {w: {from: c.weights, every: 2}}\n"
      "metrics: {count: {type: weights, of: c.weights, statistic: count}, mean: {type: weights, "
      "of: c.weights},\n"
      "  std: {type: weights, of: c.weights, statistic: std}}\n",
      sources, targets, keys);
}

// The sum of `count` weights that lie `stride` apart, each of which must be 0 or 1.
static double degree(Trace weights, size_t first, size_t stride, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) {
    double weight = value_at(weights, 0, first + i * stride);
    g_assert_true(weight == 0 || weight == 1);
    sum += weight;
  }
  return sum;
}

static void regular_patterns_take_weights_in_every_form(void) {
  g_autoptr(Result) formula = wired(3, 2, "wiring: all_to_all, weight: 10*j + i + distance/10");
  assert_values(formula, "w", 0, 1.1, 2.2, 10.1, 11, 12.1);
  g_autoptr(Result) matrix = wired(3, 2, "wiring: all_to_all, weight: [[1, 2, 3], [4, 5, 6]]");
  assert_values(matrix, "w", 1, 2, 3, 4, 5, 6);
  g_autoptr(Result) diagonal = wired(2, 2, "wiring: one_to_one, weight: [7, 8]");
  assert_values(diagonal, "w", 7, 0, 0, 8);
  g_autoptr(Result) looked_up = wired(2, 2, "wiring: all_to_all, weight: \"[7, 8][i]\"");
  assert_values(looked_up, "w", 7, 8, 7, 8);
  g_autoptr(Result) list =
      wired(3, 2, "wiring: {sources: [2, 0, 2, 2], targets: [1, 1, 0, 1]}, weight: [1, 2, 4, 8]");
  assert_values(list, "w", 0, 0, 4, 2, 0, 9);
}

static void chance_gives_binomial_degrees_and_draws_differ_by_synapse(void) {
  g_autoptr(Result) result = wired(401, 307, "wiring: {probability: 0.2}, weight: 1");
  double spread[2] = {0};
  for (size_t i = 0; i < 401; i++)
    spread[0] += pow(degree(trace(result, "w"), i, 401, 307) - 61.4, 2) / 401;
  for (size_t j = 0; j < 307; j++)
    spread[1] += pow(degree(trace(result, "w"), j * 401, 1, 401) - 80.2, 2) / 307;
  assert_close(metric(result, "count"), 0.2 * 401 * 307, 4 * 140);
  assert_close(spread[0] / (61.4 * 0.8), 1, 0.3);
  assert_close(spread[1] / (80.2 * 0.8), 1, 0.3);
  g_autoptr(Result) drawn =
      wired(401, 307, "wiring: {probability: 0.5*(i < 100)}, weight: \"normal(3, 2)\"");
  assert_close(metric(drawn, "count"), 50 * 307, 4 * 88);
  assert_close(metric(drawn, "mean"), 3, 0.07);
  assert_close(metric(drawn, "std"), 2, 0.05);
  g_autoptr(Result) none = wired(5, 7, "wiring: {probability: 0}, weight: 1");
  g_autoptr(Result) all = wired(5, 7, "wiring: {probability: 1}, weight: 1");
  assert_close(metric(none, "count"), 0, 0);
  assert_close(metric(all, "count"), 35, 0);
}

static void fixed_degrees_are_exact_and_unbiased(void) {
  g_autoptr(Result) in = wired(11, 2003, "wiring: {in_degree: 4}, weight: 1");
  g_autoptr(Result) out = wired(2003, 11, "wiring: {out_degree: 4}, weight: 1");
  for (size_t i = 0; i < 2003; i++) {
    assert_close(degree(trace(in, "w"), i * 11, 1, 11), 4, 0);
    assert_close(degree(trace(out, "w"), i, 2003, 11), 4, 0);
  }
  for (size_t i = 0; i < 11; i++)
    assert_close(degree(trace(in, "w"), i, 11, 2003), 2003 * 4.0 / 11, 4 * 21.5);
}

static void autapses_are_known_through_slices(void) {
  static const char *const WIRINGS[] = {"pattern: all_to_all", "probability: 1", "out_degree: 2",
                                        "radius: 9"};
  for (size_t i = 0; i < G_N_ELEMENTS(WIRINGS); i++) {
    g_autoptr(Result) result = run_spec(
        "run: {duration: 1}\nblocks: {a: {type: wrapped}}\n"
        "modules: {wrapped: {inputs: {v: c.v}, outputs: {s: c}, blocks: {c: {type: neurons, count: "
        "4, equations: dv/dt = 0}}}}\n"
        "connections: [{name: c, from: \"a[2:]\", to: \"a[1:]\", wiring: {%s, autapses: false}, "
        "weight: 1}]\n"
        "probes: {w: {from: c.weights, every: 2}}\n",
        WIRINGS[i]);
    assert_values(result, "w", 1, 1, 0, 1, 1, 0);
  }
}

static void a_radius_finds_the_pairs_that_trying_all_finds(void) {
  static const char *const SPACES[] = {
      "period: 211", "positions: 9*sin(range(211)^2)",
      "positions: \"9*sin(outer(range(211)^2, [1, 2]))\", period: [7, 0]",
      "positions: 9*sin(range(211)^2), target_positions: 5*cos(range(211)^2)",
      "positions: \"9*sin(outer(range(211)^2, [1, 2, 3]))\", period: [3, 5, 11]"};
  for (size_t i = 0; i < G_N_ELEMENTS(SPACES); i++) {
    g_autofree char *near =
        g_strdup_printf("wiring: {radius: 2, %s}, weight: 1 + distance", SPACES[i]);
    g_autofree char *all = g_strdup_printf(
        "wiring: {probability: distance <= 2, %s}, weight: 1 + distance", SPACES[i]);
    g_autoptr(Result) searched = wired(211, 211, near);
    g_autoptr(Result) tried = wired(211, 211, all);
    g_assert_cmpfloat(metric(searched, "count"), >=, 5 * 211);
    assert_same_trace(trace(searched, "w"), trace(tried, "w"));
  }
}

static void each_spike_arrives_after_each_synapses_own_delay(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 7}\n"
      "blocks: {a: {type: spike_times, count: 3, times: [1, 2, 2], cells: [2, 2, 0]}, b: {type: "
      "neurons, equations: [dv/dt = 0, du/dt = 0]}}\n"
      "connections:\n"
      "  - {from: a, to: b.v, wiring: {sources: [2, 2, 0, 2], targets: 0}, weight: [1, 10, 100, "
      "1000], delay: [4, 0, 1.2, 3.9]}\n"
      "  - {from: \"a[[2, 1]]\", to: b.u, wiring: all_to_all, weight: 1 + i, delay: 2}\n"
      "probes: {v: b.v, u: b.u}\n");
  assert_values(result, "v", 0, 10, 20, 120, 120, 1121, 2122, 2122);
  assert_values(result, "u", 0, 0, 0, 1, 2, 2, 2, 2);
}

// Every cell fires in every step, so each weight arrives once for each step past its delay.
static void no_spike_is_lost_on_short_or_long_lines(void) {
  for (int delays = 2; delays <= 41; delays += 39) {
    g_autoptr(Result) result = run_spec(
        "run: {duration: 50}\nblocks: {a: {type: neurons, count: 67, equations: dv/dt = 0, "
        "threshold: true}}\n"
        "connections: [{from: a, to: a.v, wiring: all_to_all, weight: i + 1, delay: (i + j*j) %% "
        "%d}]\nprobes: {v: a.v}\n",
        delays);
    for (int j = 0; j < 67; j++) {
      double sum = 0;
      for (int i = 0; i < 67; i++) sum += (i + 1) * (50 - (i + j * j) % delays);
      assert_close(value_at(trace(result, "v"), 50, (size_t)j), sum, 0);
    }
  }
}

static void a_reset_drops_spikes_in_flight_and_a_phase_sets_the_weight(void) {
  g_autoptr(Result) result = run_spec(
      "params: {w: 1}\n"
      "blocks: {a: {type: spike_times, times: [1, 3]}, b: {type: neurons, equations: dv/dt = 0}}\n"
      "connections: [{from: a, to: b.v, wiring: one_to_one, weight: $w, delay: 1}]\n"
      "phases: [{name: a, duration: 3}, {name: b, duration: 3, reset: true, set: {w: 5}}]\nprobes: "
      "{v: b.v}\n");
  assert_values(result, "v", 0, 0, 1, 0, 0, 5, 5);
}

// The steady state of a regular train (Markram, Wang and Tsodyks 1998).
static void short_term_plasticity_reaches_its_steady_state(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 2000}\nblocks: {a: {type: spike_times, times: 10, period: 10}, b: {type: "
      "sum, size: 1}}\n"
      "connections: [{from: a, to: b, wiring: one_to_one, weight: 3, short_term: {use: 0.2, "
      "depression: 40, facilitation: 25}}]\n"
      "probes: {b: b}\n");
  double use = 0.2 / (1 - 0.8 * exp(-10.0 / 25));
  double available = (1 - exp(-10.0 / 40)) / (1 - (1 - use) * exp(-10.0 / 40));
  assert_close(value_at(trace(result, "b"), 10, 0), 3 * 0.2, 1e-15);
  assert_close(value_at(trace(result, "b"), 2000, 0), 3 * use * available, 1e-12);
}

static void a_list_comes_from_a_file_as_people_save_it(void) {
  static const char *const FILES[][2] = {
      {"source,target,w,lag\n0,1,0.5,2\n1,0,4,1\n", "weight: w, delay: lag * 1 ms"},
      {"\xEF\xBB\xBFPost;Pre;Weight;Delay ms\r\n1;0;0,5;2\r\n0;1;4;1\r\n\r\n",
       "weight: weight, delay: delay_ms * 1 ms"},
      {"0\t1\t0.5\t2\n1\t0\t4\t1\n", "weight: column2, delay: column3 * 1 ms"}};
  g_autoptr(Folder) folder = folder_new();
  for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
    folder_write(folder, "edges.csv", FILES[i][0]);
    g_autoptr(Result) result = run_spec(
        "run: {duration: 3 ms, dt: 1 ms}\n"
        "blocks: {a: {type: spike_times, count: 2, times: 1 ms, cells: [0, 1]}, b: {type: neurons, "
        "count: 2, equations: dv/dt = 0}}\n"
        "connections: [{from: a, to: b.v, wiring: {file: %s/edges.csv}, %s}]\nprobes: {v: b.v}\n",
        folder->path, FILES[i][1]);
    assert_values(result, "v", 0, 0, 0, 0, 4, 0, 4, 0.5);
  }
  folder_write(folder, "edges.csv", "source,target\n0,0\n0,1\n");
  g_autofree char *spec = g_strdup_printf(
      "run: {duration: 1}\nblocks: {a: {type: neurons, equations: dv/dt = 0}}\n"
      "connections: [{from: a, to: a.v, weight: 1, wiring: {file: %s/edges.csv}}]\n",
      folder->path);
  assert_refused(spec, NULL, "synapse 2 of this file has the target 1, which is out of range");
}

static char *spec_with(const char *keys) {
  return g_strdup_printf(
      "run: {duration: 1}\nblocks: {a: {type: neurons, count: 3, equations: dv/dt = 0}}\n"
      "connections:\n  - {from: a, to: a.v,\n%s}\n",
      keys);
}

static void mistakes_are_reported_where_they_stand(void) {
  static const char *const CASES[][3] = {
      {"     weight: 1, wiring: {sources: [0, 3], targets: [0, 1]}", "5:39",
       "the index 3 is out of range"},
      {"     weight: 1, wiring: {sources: [0, 1], targets: [0, 1, 2]}", "5:25",
       "2 sources, but 3 targets"},
      {"     weight: 1, wiring: {probability: 1.5}", "5:39", "between 0 and 1"},
      {"     weight: 1, wiring: {probability: 0.5, in_degree: 2}", "5:25", "exactly one of"},
      {"     weight: 1, wiring: {in_degree: 3, autapses: false}", "5:25", "up to the 2 cells"},
      {"     weight: 1, wiring: random", "5:25", "not `random`"},
      {"     weight: 1, wiring: {radius: 1, positions: [0, 1]}", "5:48",
       "the 3 sources need one row"},
      {"     weight: [1, 2, 3], wiring: all_to_all", "5:14", "a matrix of 3 targets x 3 sources"},
      {"     weight: sum(i), wiring: all_to_all", "5:14", "one value for one synapse"},
      {"     weight: \"uniform(0, 1, 3)[i]\", wiring: all_to_all", NULL, "once for each synapse"},
      {"     weight: k, wiring: all_to_all", "5:14", "unknown name `k`"},
      {"     delay: 0.5, weight: 1, wiring: all_to_all", "5:13", "whole number of steps"},
      {"     delay: -1, weight: 1, wiring: all_to_all", "5:13", "between 0 and a million"},
      {"     weight: 1", "4:5", "needs `wiring`"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = spec_with(CASES[i][0]);
    assert_refused(spec, CASES[i][1], CASES[i][2]);
  }
  assert_refused(
      "run: {duration: 1}\nblocks: {a: {type: neurons, count: 1e5, equations: dv/dt = 0}}\n"
      "connections: [{from: a, to: a.v, weight: 1, wiring: all_to_all}]\n",
      NULL, "past the limit of 2^31");
}

static void a_bad_value_of_one_synapse_fails_the_run(void) {
  static const char *const CASES[][2] = {
      {"     wiring: all_to_all, weight: 1, delay: 1 - i", "`delay` from cell 2 to cell 0 is -1"},
      {"     wiring: all_to_all, weight: 1/(j - 1)", "`weight` from cell 0 to cell 1 is inf"},
      {"     wiring: {probability: j}, weight: 1", "`probability` from cell 0 to cell 2 is 2"}};
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = spec_with(CASES[i][0]);
    g_autoptr(Result) result = try_spec(spec, (Trial){0});
    assert_contains(result->failure, CASES[i][1]);
  }
}

static void a_large_table_keeps_every_delay(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 4}\n"
      "blocks:\n  all: {type: spike_times, count: 1500, cells: range(1500), times: 1}\n"
      "  c: {type: neurons, count: 1000, equations: dv/dt = 0}\n"
      "connections: [{from: all, to: c.v, wiring: all_to_all, weight: 1, delay: (i + j) %% 3}]\n"
      "probes: {arrived: {from: c.v, function: mean(x)}}\n");
  assert_values(result, "arrived", 0, 500, 1000, 1500, 1500);
}

static void checkpoints_keep_spikes_in_flight_across_phases(void) {
  static const char SPEC[] =
      "run: {dt: 0.5 ms}\n"
      "blocks:\n  in: {type: poisson, count: 30, rate: 80 Hz}\n"
      "  c: {type: lif, count: 9, bias: 20, refractory: 'uniform(1 ms, 9 ms)'}\n"
      "  rule: {type: triplet_stdp, a_plus: 0.1, a_minus: 0.1, a3_plus: 0.1, a3_minus: 0.1}\n"
      "connections:\n"
      "  - {name: s, from: in, to: c.v, wiring: {in_degree: 11}, weight: 3, learn: rule,\n"
      "     delay: 'uniform(0 ms, 6 ms)', short_term: {use: 0.4, depression: 30 ms}}\n"
      "phases:\n  - {name: a, repeat: 2, duration: 40 ms, reset: true}\n"
      "  - {name: b, duration: 20 ms, learn: false, set: {c.tau: 9 ms}}\n"
      "  - {name: c, duration: 40 ms, reset: [s]}\n"
      "probes: {v: c.v, w: s.weights}\n";
  g_autoptr(Result) unbroken = run_spec("%s", SPEC);
  g_autoptr(Result) resumed = try_spec(SPEC, (Trial){.resume_every = 7});
  assert_finished(resumed);
  assert_same_trace(trace(resumed, "v"), trace(unbroken, "v"));
  assert_same_trace(trace(resumed, "w"), trace(unbroken, "w"));
}

static void a_disabled_module_neither_takes_nor_repeats_spikes(void) {
  static const char SPEC[] =
      "run: {duration: 30 ms, dt: 1 ms}\n"
      "modules:\n  m:\n"
      "    blocks: {in: {type: spike_times, times: 10 ms}, cell: {type: lif}}\n"
      "    connections:\n"
      "      - {name: s, from: in, to: cell.exc, wiring: one_to_one, weight: 1}\n"
      "blocks:\n  m: {type: m}\n  off: {type: lif}\n  back: {type: lif}\n"
      "  on: {type: source, value: '[t < 9.5 ms, 0, t > 20 ms]'}\n"
      "  twice: {type: spike_times, times: [5 ms, 30 ms]}\n"
      "  rain: {type: poisson_input, rate: 5 kHz, weight: 1}\n"
      "  rule: {type: plasticity, on_pre: w += 1}\n"
      "connections:\n"
      "  - {from: 'on[0]', to: m.enable}\n  - {from: 'on[1]', to: off.enable}\n"
      "  - {from: 'on[2]', to: back.enable}\n  - {from: rain, to: off.v}\n"
      "  - {from: twice, to: back.v, wiring: one_to_one, weight: 2}\n"
      "  - {from: m.s.weights, to: rule.weights}\n  - {from: m.in, to: rule.pre}\n"
      "  - {from: m.cell.cells.activity, to: rule.post}\n"
      "probes: {off: off.v, back: back.v, activity: m.in.activity}\n"
      "metrics:\n  off: {type: final, of: off}\n  back: {type: final, of: back}\n"
      "  activity: {type: final, of: activity}\n  w: {type: weights, of: m.s.weights}\n";
  g_autoptr(Result) result = try_spec(SPEC, (Trial){.resume_every = 4});
  g_autoptr(Result) unbroken = run_spec("%s", SPEC);
  assert_finished(result);
  assert_same_trace(trace(result, "activity"), trace(unbroken, "activity"));
  assert_close(metric(unbroken, "off"), -65, 0);
  assert_close(metric(unbroken, "back"), -63, 1e-12);
  assert_close(metric(unbroken, "activity"), 0, 0);
  assert_close(metric(unbroken, "w"), 2, 0);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(regular_patterns_take_weights_in_every_form);
  ADD_TEST(chance_gives_binomial_degrees_and_draws_differ_by_synapse);
  ADD_TEST(fixed_degrees_are_exact_and_unbiased);
  ADD_TEST(autapses_are_known_through_slices);
  ADD_TEST(a_radius_finds_the_pairs_that_trying_all_finds);
  ADD_TEST(each_spike_arrives_after_each_synapses_own_delay);
  ADD_TEST(no_spike_is_lost_on_short_or_long_lines);
  ADD_TEST(a_reset_drops_spikes_in_flight_and_a_phase_sets_the_weight);
  ADD_TEST(short_term_plasticity_reaches_its_steady_state);
  ADD_TEST(a_list_comes_from_a_file_as_people_save_it);
  ADD_TEST(mistakes_are_reported_where_they_stand);
  ADD_TEST(a_bad_value_of_one_synapse_fails_the_run);
  ADD_TEST(a_large_table_keeps_every_delay);
  ADD_TEST(checkpoints_keep_spikes_in_flight_across_phases);
  ADD_TEST(a_disabled_module_neither_takes_nor_repeats_spikes);
  return g_test_run();
}
