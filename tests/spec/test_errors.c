#include <string.h>

#include "support/harness.h"

#define TIMED "run: {duration: 10 ms, dt: 1 ms}\n"

static void every_mistake_is_reported_in_one_pass(void) {
  static const char SPEC[] =
      "params: {tau: 5, size: 3}\n"
      "run: {duration: 1 s, dt: 1 ms}\n"
      "blocks:\n"
      "  a: {type: ensemble, neurons: 10, dimensons: 1}\n"
      "  b: {type: ensembel}\n"
      "  c: {type: ensemble, neurons: 2.7}\n"
      "  d: {type: ensemble, neurons: 10, radius: 0.5abc}\n"
      "  e: {type: ensemble, neurons: $sise}\n"
      "  f: {type: ensemble, neurons: 10, max_rates: 600}\n"
      "  good: {type: ensemble, neurons: 10, neurons: 20}\n"
      "  pair: {type: source, value: [1, 2]}\n"
      "  left: {type: sum}\n"
      "  right: {type: sum}\n"
      "  split: {type: source, value: max(1, 2)}\n"
      "connections:\n"
      "  - {from: pair, to: good}\n"
      "  - {from: good.spikez, to: left}\n"
      "  - {from: good.spikes, to: right}\n"
      "  - {from: left, to: right}\n"
      "  - {from: right, to: left}\n"
      "  - {from: good, to: good, synapse: $tau}\n"
      "probes:\n"
      "  p: {from: good, store: flase}\n"
      "metrcs: {}\n";
  static const char *const EXPECTED[] = {
      "1:15: error: `tau` is a time and needs a unit, such as `5 ms`",
      "21:37: note: used here",
      "4:36: error: unknown key `dimensons` in this ensemble; did you mean `dimensions`?",
      "5:13: error: unknown block type `ensembel`; did you mean `ensemble`?",
      "6:32: error: `neurons` must be a whole number, not 2.7",
      "7:44: error: `0.5abc` is not a number",
      "8:32: error: unknown parameter `$sise`; did you mean `size`?",
      "9:47: error: a maximum rate of 600 Hz cannot be reached",
      "10:39: error: duplicate key `neurons`",
      "14:32: error: `max(1` lacks its closing parenthesis; inside {...} or [...], put \"quotes\"",
      "16:5: error: shapes differ: `pair.out` gives 2 values, but `good.in` takes 1 value",
      "17:17: error: `good` has no output `spikez`; did you mean `spikes`?",
      "18:5: error: port kinds differ: `good.spikes` gives spikes, but `right.in` takes signal",
      "20:5: error: this loop has no state: left -> right -> left",
      "23:26: error: `store` cannot be `flase`; did you mean `false`?",
      "24:1: error: unknown key `metrcs` in a spec; did you mean `metrics`?",
  };
  g_autoptr(Result) result = try_spec(SPEC, (Trial){0});
  for (size_t i = 0; i < G_N_ELEMENTS(EXPECTED); i++) assert_contains(result->errors, EXPECTED[i]);
  g_auto(GStrv) pieces = g_strsplit(result->errors, ": error: ", -1);
  g_assert_cmpuint(g_strv_length(pieces), ==, G_N_ELEMENTS(EXPECTED));
  assert_contains(
      result->errors,
      "    6 |   c: {type: ensemble, neurons: 2.7}\n      |                                ^\n");
}

static void unquoted_commas_and_brackets_suggest_quotes(void) {
  assert_refused(TIMED "blocks: {a: {type: sum}}\nconnections: [{from: a[0], to: a}]", "3:23",
                 "quotes");
  assert_refused(TIMED "blocks: {a: {type: source, value: 1,5}}", "2:37", "quotes");
  assert_refused(TIMED "blocks: {a: {type: source, value: [max(1, 2), 3]}}", "2:36", "quotes");
  assert_refused(TIMED "blocks: {a: {type: source, value: ${x}}}", NULL, "quotes");
  assert_refused(TIMED "blocks: {a: {type: ode, equations: [dx/dt = min(x, 1)]}}", "2:37",
                 "quotes");
}

static void times_need_units_exactly_when_dt_has_one(void) {
  assert_refused("run: {duration: 2, dt: 1 ms}\nblocks: {a: {type: sum}}", "1:17",
                 "such as `2 ms` or `2 s`");
  assert_refused("run: {duration: 2 s, dt: 0.001}\nblocks: {a: {type: sum}}", "1:17",
                 "`dt` has none");
  assert_refused(TIMED "blocks: {a: {type: lowpass, tau: 5 Hz}}", "2:34", "is a time");
  assert_refused(TIMED "blocks: {a: {type: source, piecewise: {0: 1, 5: 2}}}", "2:46",
                 "needs a unit");
  assert_refused(TIMED "blocks: {a: {type: delay, time: 1.5 ms}}", "2:33", "whole number of steps");
  assert_refused("run: {duration: 0.1 ms, dt: 1 ms}\nblocks: {a: {type: sum}}", "1:17",
                 "shorter than one step");
  g_autoptr(Result) set =
      try_spec("params: {tau: 5 ms}\n" TIMED
               "blocks: {a: {type: sum}}\nprobes: {p: {from: a, synapse: $tau}}",
               (Trial){.settings = (const char *[]){"tau=5", NULL}});
  assert_contains(set->errors, "--set:1:5: error: `tau` is a time and needs a unit");
  assert_contains(set->errors, "spec.yaml:4:32: note: used here");
}

static void graph_mistakes(void) {
  static const char *const CASES[][2] = {
      {"blocks: {a: {type: function, value: x}}", "nothing is connected to `a.x`"},
      {"blocks: {a: {type: ensemble}}", "needs `neurons`"},
      {"blocks: {a: {neurons: 1}}", "needs `type`"},
      {"blocks: {a-b: {type: sum}}", "use letters, digits"},
      {"blocks: [a]", "must be a mapping"},
      {"blocks:\n  a:\n    type: lowpass\n    tau:\n", "`tau` has no value"},
      {"blocks: {a: {type: source, value: 1}}\nconnections: [{from: a, to: a}]",
       "`a` has no input"},
      {"blocks: {a: {type: sum}}\nconnections: [{from: a, to: a.out}]",
       "is an output, but an input is needed"},
      {"blocks: {a: {type: sum}}\nprobes: {p: {from: a, decoders: 1}}",
       "`decoders` does not apply"},
      {"blocks: {a: {type: sum}}\nprobes: {p: {from: a, synapse: {type: alpah, tau: 1 s}}}",
       "did you mean `alpha`"},
      {"blocks: {a: {type: sum, size: 3}}\nprobes: {p: \"a[1:5]\"}", "index 5 is out of range"},
      {"blocks: {a: {type: sum, size: 3}}\nprobes: {p: {from: a, transform: [[1, 2]]}}",
       "cannot multiply 3 values"},
      {"blocks: {a: {type: sum, size: 3}}\nprobes: {p: a}\nmetrics: {m: {type: final, of: p}}",
       "needs a single value"},
      {"blocks: {a: {type: sum}}\nprobes: {out: a}\nmetrics: {m: {type: mean, of: ou}}",
       "did you mean `out`"},
      {"blocks: {a: {type: sum}}\nprobes: {p: a}\nmetrics: {m: {type: firing_rate, of: p}}",
       "needs spikes"},
      {"blocks: {a: {type: sum}}\nprobes: {p: a}\nmetrics: {m: {type: rmse, of: p}}",
       "needs `against`"},
      {"blocks: {a: {type: sum}}\nprobes: {p: a}\nmetrics: {m: {type: meen, of: p}}",
       "did you mean `mean`"},
      {"blocks: {a: {type: sum}, r: {type: pes}}\nconnections: [{from: a, to: r, learn: r}]",
       "no weights to learn"},
      {"blocks: {a: {type: sum}, b: {type: sum}}\nconnections: [{from: a, to: b, transform: 1, "
       "learn: b}]",
       "no learning rule"},
      {"blocks: {a: {type: ensemble, neurons: \"uniform(1, 9)\"}}", "the same for every seed"},
      {"blocks: {a: {type: ensemble, neurons: 9, intercepts: 1}}", "below 1"},
      {"blocks: {a: {type: ensemble, neurons: 9, tau_ref: 5 ms}}", "below 200 Hz"},
      {"blocks:\n\xC2\xA0 a: {type: noise}", "no-break spaces"},
      {"modules: {m: {params: {tau: 2 ms}, blocks: {a: {type: source, value: t/$tau}}}}\nblocks: "
       "{a: {type: m, tau: 20}}",
       "`tau` is a time and needs a unit"},
      {"blocks: {a: {type: lif, tau: 20}}", "`tau` is a time and needs a unit"},
      {"blocks: {a: {type: poisson, count: 1e9, rate: 1 Hz}}", "past the limit"},
      {"blocks: {a: {type: ensemble, neurons: 1e12}}", "past the limit"},
      {"params: {p: $q, q: $p + 1}\nblocks: {a: {type: source, value: $p}}", "in terms of itself"},
      {"blocks: {a: {type: sum}}\n---\nblocks: {}", "a second document"},
      {"blocks:\n\ta: {type: sum}", "spaces"},
      {"blocks: {a: *missing}", "no anchor"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strconcat(TIMED, CASES[i][0], NULL);
    assert_refused(spec, NULL, CASES[i][1]);
  }
  assert_refused("", "1:1", "must be a mapping");
  assert_refused("blocks: {a: {type: sum}}", "1:1", "needs a `duration`");
  assert_refused("about: caf\xE9 au lait\n", "1:12", "UTF-8");
}

static void yaml_as_people_write_it(void) {
  g_autoptr(Result) result = run_spec(
      "\xEF\xBB\xBF---\r\nabout: costs $5\r\nparams:\r\n  kind: source\r\n  base: &base {type: "
      "$kind, value: 1e3}\r\n"
      "run: {duration: 1}\r\nblocks:\r\n  a: *base\r\n  b: {<<: *base, value: 010}\r\n  c: "
      "$base\r\n"
      "  d:\r\n    type: state\r\n    variables: {n: 0}\r\n    update: |\r\n      n += 1  # "
      "once\r\n\r\n      n *= 3; n -= 1\r\n"
      "connections:\r\nprobes: {a: a, b: b, c: {from: c, synapse: null, store: Yes}, d: "
      "d}\r\n---\r\n");
  assert_values(result, "a", 1000, 1000);
  assert_values(result, "b", 10, 10);
  assert_values(result, "c", 1000, 1000);
  assert_values(result, "d", 0, 2);
}

static void expansion_bombs_are_refused(void) {
  g_autoptr(GString) aliases = g_string_new("params:\n  a0: &a0 [1, 1]\n");
  g_autoptr(GString) params = g_string_new(
      "run: {duration: 1}\nblocks: {a: {type: source, value: $a40}}\nparams:\n  a0: 1\n");
  g_autoptr(GString) modules = g_string_new(
      "run: {duration: 1}\nblocks: {a: {type: m30}}\nmodules:\n  m0: {blocks: {a: {type: sum}}}\n");
  for (int i = 1; i <= 40; i++) {
    g_string_append_printf(aliases, "  a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    g_string_append_printf(params, "  a%d: $a%d + $a%d\n", i, i - 1, i - 1);
    g_string_append_printf(modules, "  m%d: {blocks: {a: {type: m%d}, b: {type: m%d}}}\n", i, i - 1,
                           i - 1);
  }
  assert_refused(aliases->str, NULL, "past the limit");
  assert_refused(params->str, NULL, "past the limit");
  assert_refused(modules->str, NULL, "past the limit");
  g_autofree char *brackets = g_strnfill(100000, '[');
  assert_refused(brackets, NULL, "past the limit");
  g_autofree char *word = g_strnfill(2 << 20, 'a');
  assert_refused(word, "1:1", "past the limit of 1 MiB");
}

static void a_large_model_is_counted_with_its_conditions(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\nmodules:\n"
      "  huge: {blocks: {a: {type: noise, copies: 200000}}}\n"
      "  row: {params: {n: 0}, blocks: {a: {type: source, value: $index, copies: $n}, b: {type: "
      "huge, if: $n < 0}}}\n"
      "blocks: {rows: {type: row, copies: 100, n: $index}}\nprobes: {last: \"rows[99].a[98]\"}\n");
  assert_values(result, "last", 98, 98);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(every_mistake_is_reported_in_one_pass);
  ADD_TEST(unquoted_commas_and_brackets_suggest_quotes);
  ADD_TEST(times_need_units_exactly_when_dt_has_one);
  ADD_TEST(graph_mistakes);
  ADD_TEST(yaml_as_people_write_it);
  ADD_TEST(expansion_bombs_are_refused);
  ADD_TEST(a_large_model_is_counted_with_its_conditions);
  return g_test_run();
}
