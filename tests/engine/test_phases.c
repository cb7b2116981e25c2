#include <math.h>

#include "support/harness.h"

#define COUNTER "{type: state, variables: [n], update: n += 1}"

static void assert_curve(const Result *result, const char *name, size_t count,
                         const double *expected) {
  GArray *values = curve(result, name);
  check_values((Trace){1, values->len, (const double *)(void *)values->data - 1}, expected, count,
               name);
}

static void phases_nest_repeat_and_show_their_clock(void) {
  g_autoptr(Result) result = run_spec(
      "blocks: {clock: {type: source, value: \"100*phase.index + 10*trial + phase.t\"}}\n"
      "phases:\n"
      "  - {name: skipped, duration: 5, repeat: 0}\n"
      "  - {name: block, repeat: 2, phases: [{name: cue, duration: 2}, {name: gap, duration: "
      "trial}]}\n"
      "  - {name: end, duration: 1}\n"
      "probes: {clock: clock, cues: {from: clock, phase: cue}}\n");
  assert_values(result, "clock", 200, 201, 210, 211, 310, 400, 401);
  assert_values(result, "cues", 200, 201, 210, 211);
}

static void settings_last_as_long_as_their_phase(void) {
  g_autoptr(Result) result = run_spec(
      "params: {level: 1, twice: 2*$level}\n"
      "modules: {scale: {params: {by: 1}, inputs: {x: g}, outputs: {y: g}, blocks: {g: {type: "
      "gain, weight: $by}}}}\n"
      "blocks: {x: {type: source, value: $twice}, n: {type: noise, std: 0, mean: $level}, s: "
      "{type: scale}, z: {type: source, value: [0, 0]}}\n"
      "connections: [{from: x, to: s}]\n"
      "phases:\n"
      "  - {name: a, duration: 1}\n"
      "  - name: b\n"
      "    set: {level: 3, s.by: 10}\n"
      "    phases: [{name: c, duration: 1, repeat: 2, set: {level: trial + 5, z.value: [1, "
      "$level]}}, {name: d, duration: 1, set: {n.mean: 7}}]\n"
      "  - {name: e, duration: 1}\n"
      "probes: {s: s, n: n, z: \"z[1]\"}\n");
  assert_values(result, "s", 2, 100, 120, 60, 2, 2);
  assert_values(result, "n", 1, 5, 6, 7, 1, 1);
  assert_values(result, "z", 0, 5, 6, 0, 0, 0);
}

static void resets_keep_what_is_learned(void) {
  g_autoptr(Result) result = run_spec(
      "blocks:\n"
      "  a: " COUNTER "\n  b: " COUNTER
      "\n"
      "  kept: {type: state, variables: [n], update: n += 1, learned: true}\n"
      "  other: {type: state, variables: [n], update: n += 1, learned: true}\n"
      "phases:\n"
      "  - {name: some, duration: 2, repeat: 2, reset: [a]}\n"
      "  - {name: all, duration: 1, reset: true, learn: [other]}\n"
      "  - {name: frozen, learn: false, phases: [{name: off, duration: 1}, {name: \"on\", "
      "duration: 1, learn: true}]}\n"
      "probes: {a: a, b: b, kept: kept, other: other}\n");
  assert_values(result, "a", 0, 1, 0, 1, 0, 1, 2, 3);
  assert_values(result, "b", 0, 1, 2, 3, 0, 1, 2, 3);
  assert_values(result, "kept", 0, 1, 2, 3, 4, 4, 4, 5);
  assert_values(result, "other", 0, 1, 2, 3, 4, 5, 5, 6);
}

static void until_ends_a_trial_and_metrics_follow_trials(void) {
  g_autoptr(Result) result = run_spec(
      "blocks: {count: " COUNTER
      ", twice: {type: function, value: 2*x}}\n"
      "connections: [{from: count, to: twice}]\n"
      "phases: [{name: race, repeat: 4, reset: true, duration: 3, until: twice > 2*trial}]\n"
      "probes: {count: count}\n"
      "metrics:\n"
      "  reached: {type: final, of: count, per: trial}\n"
      "  late: {type: final, of: count, per: trial, trials: [1, 3]}\n"
      "  highest: {type: max, of: count, phase: race, per: trial}\n"
      "  pooled: {type: mean, of: count, phase: race, after: 1}\n");
  assert_curve(result, "reached", 4, (const double[]){1, 2, 3, 3});
  assert_curve(result, "highest", 4, (const double[]){0, 1, 2, 2});
  assert_close(metric(result, "reached"), 2.25, 0);
  assert_close(metric(result, "late"), 2.5, 0);
  assert_close(metric(result, "pooled"), 1.4, 1e-15);
  g_autoptr(Result) whole =
      run_spec("run: {until: count == 2}\nblocks: {count: " COUNTER "}\nprobes: {count: count}\n");
  assert_values(whole, "count", 0, 1, 2);
}

static void draws_depend_on_phase_and_trial_alone(void) {
  const char *spec =
      "params: {cue: 0, before: 0}\nblocks: {x: {type: source, value: $cue}}\n"
      "phases:\n"
      "  - {name: train, duration: 3, repeat: $before, set: {cue: \"uniform(0, 1)\"}}\n"
      "  - {name: test, duration: 2, repeat: 2, set: {cue: \"uniform(0, 1)\"}}\n"
      "probes: {x: {from: x, phase: test}}\n";
  g_autoptr(Result) alone = try_spec(spec, (Trial){0});
  g_autoptr(Result) later = try_spec(spec, (Trial){.settings = (const char *[]){"before=5", NULL}});
  g_autoptr(Result) reseeded = try_spec(spec, (Trial){.seed = 1});
  double first = value_at(trace(alone, "x"), 0, 0);
  double second = value_at(trace(alone, "x"), 2, 0);
  g_assert_cmpfloat(first, !=, second);
  g_assert_cmpfloat(first, !=, value_at(trace(reseeded, "x"), 0, 0));
  assert_values(later, "x", first, first, second, second, second);
}

static void mistakes_are_refused(void) {
  static const char *const CASES[][2] = {
      {"[{name: p, until: a > 1}]", "needs a `duration` as its cap"},
      {"[{name: p}]", "needs a `duration`"},
      {"[{name: p, duration: 1 s}, {name: p, duration: 1 s}]", "already"},
      {"[{name: p, duration: 1 s, repeat: 1.5}]", "whole number"},
      {"[{name: p, duration: 1 s, reset: [b]}]", "unknown block `b`"},
      {"[{name: p, duration: 1 s, learn: flase}]", "did you mean `false`"},
      {"[{name: p, duration: 1 s, set: {size: 2}}]", "fixed for the whole run"},
      {"[{name: p, duration: 1 s, set: {a.size: 2}}]", "fixed for the whole run"},
      {"[{name: p, duration: 1 s, set: {a.tua: 2 s}}]", "did you mean `a.tau`"},
      {"[{name: p, duration: 1 s, set: {a.tau: 2}}]", "needs a unit"},
      {"[{name: p, duration: 1 s}]\nprobes: {x: {from: a, phase: q}}", "unknown phase `q`"},
      {"[{name: p, duration: 1 s}]\nprobes: {x: a}\nmetrics: {m: {type: mean, of: x, per: trial}}",
       "no trials"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strconcat(
        "params: {size: 1}\nrun: {dt: 1 ms}\nblocks: {a: {type: lowpass, tau: 1 s, size: $size}, "
        "x: {type: noise}}\n"
        "connections: [{from: x, to: a}]\nphases: ",
        CASES[i][0], NULL);
    assert_refused(spec, NULL, CASES[i][1]);
  }
  g_autoptr(Result) result = try_spec(
      "blocks: {x: {type: noise}}\nphases: [{name: p, duration: 1, repeat: 3, set: {x.std: 1 - "
      "trial}}]",
      (Trial){0});
  assert_contains(result->failure, "at t = 2: a phase sets `std` to -1");
}

static void a_duration_may_count_steps(void) {
  g_autoptr(Result) result = run_spec(
      "run: {dt: 1 ms}\nblocks: {a: {type: source, value: step}}\nphases: [{name: go, duration: "
      "2*dt}]\nprobes: {a: a}");
  assert_values(result, "a", 0, 1, 2);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(phases_nest_repeat_and_show_their_clock);
  ADD_TEST(settings_last_as_long_as_their_phase);
  ADD_TEST(resets_keep_what_is_learned);
  ADD_TEST(until_ends_a_trial_and_metrics_follow_trials);
  ADD_TEST(draws_depend_on_phase_and_trial_alone);
  ADD_TEST(mistakes_are_refused);
  ADD_TEST(a_duration_may_count_steps);
  return g_test_run();
}
