#include <math.h>

#include "support/harness.h"

// Each expression is computed twice: folded when compiling, and at run time from an input.
static void assert_gives(const char *expression, size_t count, const double *expected) {
  g_autoptr(GString) folded = g_string_new(expression);
  g_string_replace(folded, "V", "[3, 1, 2]", 0);
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks:\n"
      "  v: {type: source, value: [3, 1, 2]}\n"
      "  folded: {type: source, value: \"%s\"}\n"
      "  running: {type: function, inputs: [V], value: \"%s\"}\n"
      "connections: [{from: v, to: running}]\n"
      "probes: {folded: folded, running: running}\n",
      folded->str, expression);
  assert_same_trace(trace(result, "folded"), trace(result, "running"));
  g_assert_cmpuint(trace(result, "folded").width, ==, count);
  for (size_t i = 0; i < count; i++) {
    check_close(value_at(trace(result, "folded"), 0, i), expected[i], 4e-16 * fabs(expected[i]),
                expression);
  }
}

#define GIVES(expression, ...)                                            \
  assert_gives(expression, G_N_ELEMENTS(((const double[]){__VA_ARGS__})), \
               (const double[]){__VA_ARGS__})

static void operators_bind_as_in_mathematics(void) {
  GIVES("1 + 2*3 - 4/8", 6.5);
  GIVES("-V^2", -9, -1, -4);
  GIVES("2^3^2", 512);
  GIVES("2**-1", 0.5);
  GIVES("V^5", 243, 1, 32);
  GIVES("-V % 3", 0, 2, 1);
  GIVES("1 < V <= 2", 0, 0, 1);
  GIVES("not V > 2 and V != 1 or false", 0, 0, 1);
  GIVES("if(V > 1, V, -1)", 3, -1, 2);
}

static void numbers_and_units(void) {
  GIVES("[1e3, 010, .5, 2., 1E-2]", 1000, 10, 0.5, 2, 0.01);
  GIVES("[9 ms == 0.009, 0.1ms == 1e-4, 2 min, 1.5 kHz, 5 us, 1/20 ms]", 1, 1, 120, 1500, 5e-6, 50);
  GIVES("(V + 6) ms == [0.009, 0.007, 0.008]", 1, 1, 1);
}

static void indexing_and_slicing(void) {
  GIVES("V[-1]", 2);
  GIVES("V[::-1]", 2, 1, 3);
  GIVES("V[1:]", 1, 2);
  GIVES("V[[0, 0, 2]]", 3, 3, 2);
  GIVES("(V + 1)[:2]", 4, 2);
  GIVES("[10, 20, 30][argmin(V)]", 20);
  GIVES("outer(V, V)[1:, 0]", 3, 6);
  GIVES("outer(V, V)[V[1]]", 3, 1, 2);
}

static void arrays_and_reductions(void) {
  GIVES("[sum(V), mean(V), median(V), min(V), max(V), prod(V), std(V), argmax(V), size(V)]", 6, 2,
        2, 1, 3, 6, 1, 0, 3);
  GIVES("[any(V > 2), all(V > 2), norm(V)^2]", 1, 0, 14);
  GIVES("sum([V, 2*V], 0)", 9, 3, 6);
  GIVES("sum([V, 2*V], 1)", 6, 12);
  GIVES("[[1, 0, 1], [0, 2, 0]] @ V", 5, 2);
  GIVES("V @ transpose([V, ones(3)])", 14, 6);
  GIVES("[[1], [2]] * V", 3, 1, 2, 6, 2, 4);
  GIVES("concat(sort(V), 0, cumsum(V))", 1, 2, 3, 0, 3, 4, 6);
  GIVES("eye(3) @ V + range(3) + linspace(0, 1, 3) + zeros(3)", 3, 2.5, 5);
  GIVES("reshape(concat(V, V), [3, 2])[:, 1]", 1, 3, 2);
  GIVES("clip(V, 1.5, 2.5) + max(V, 2)", 5.5, 3.5, 4);
}

static void long_arrays_agree_with_single_values(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks:\n"
      "  x: {type: source, value: \"linspace(-30, 30, 1001) + t\"}\n"
      "  f: {type: function, value: \"concat(exp(x/3)*t + tanh(x)*sigmoid(x), (x + 1)*(x - t))\"}\n"
      "connections: [{from: x, to: f}]\nprobes: {x: x, f: f}\n");
  for (size_t i = 0; i < 1001; i++) {
    double x = value_at(trace(result, "x"), 1, i);
    double expected = exp(x / 3) + tanh(x) / (1 + exp(-x));
    assert_close(value_at(trace(result, "f"), 1, i), expected, 1e-14 * fabs(expected));
    assert_close(value_at(trace(result, "f"), 1, 1001 + i), (x + 1) * (x - 1), 0);
  }
}

static void draws_have_their_distributions(void) {
  static const struct {
    const char *draw;
    double mean, deviation;
  } DRAWS[] = {{"uniform(1, 3)", 2, 0.57735},
               {"normal(1, 2)", 1, 2},
               {"exponential(2)", 2, 2},
               {"randint(0, 3)", 1, 0.8165},
               {"choice([0, 0, 3])", 1, 1.41421}};
  for (size_t i = 0; i < G_N_ELEMENTS(DRAWS); i++) {
    g_autoptr(Result) result = run_spec(
        "run: {duration: 2}\nblocks: {x: {type: source, value: \"zeros(40000) + %s\"}}\n"
        "probes: {moments: {from: x, function: \"[mean(x), std(x)]\"}}\n",
        DRAWS[i].draw);
    Trace moments = trace(result, "moments");
    assert_close(value_at(moments, 0, 0), DRAWS[i].mean, 0.05);
    assert_close(value_at(moments, 0, 1), DRAWS[i].deviation, 0.06);
    g_assert_cmpfloat(value_at(moments, 0, 0), !=, value_at(moments, 1, 0));
    g_assert_cmpfloat(value_at(moments, 1, 0), ==, value_at(moments, 2, 0));
  }
}

static void mistakes_are_reported_at_their_column(void) {
  static const char *const CASES[][3] = {
      {"1 + ", "2:39", "the text ends"},
      {"(1 + 2", "2:41", "expected `)`"},
      {"1,5", "2:36", "decimals take a point"},
      {"2t", "2:35", "a product needs `*`"},
      {"1 + sinn(t)", "2:39", "did you mean `sin`"},
      {"sin(1, 2)", "2:35", "does not take 2"},
      {"1 + tt", "2:39", "did you mean `t`"},
      {"[1, 2] + [1, 2, 3]", "2:42", "cannot combine"},
      {"[1, 2][2]", "2:42", "out of range"},
      {"[1, 2][1:1]", "2:42", "empty"},
      {"[1, 2][0.5]", "2:42", "whole number"},
      {"t & 1", "2:37", "`and`"},
      {"[[1, 2], [3]]", "2:44", "the first has"},
      {"[1, 2] @ [1, 2, 3]", "2:42", "cannot multiply"},
      {"zeros(1e9)", "2:41", "past the limit"},
      {"outer(zeros(2e4), zeros(2e4))", "2:35", "past the limit"},
      {"zeros(t)", "2:41", "known before the run"},
      {"1e999", "2:35", "too large"},
      {"t = 1", "2:37", "`==`"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strdup_printf(
        "run: {duration: 1}\nblocks: {a: {type: source,value: \"%s\"}}", CASES[i][0]);
    assert_refused(spec, CASES[i][1], CASES[i][2]);
  }
}

static void deep_nesting_is_refused(void) {
  g_autofree char *brackets = g_strnfill(100000, '(');
  g_autofree char *spec =
      g_strdup_printf("run: {duration: 1}\nblocks: {a: {type: source, value: \"%s\"}}", brackets);
  assert_refused(spec, NULL, "nested too deeply");
}

static void an_index_out_of_range_fails_the_run(void) {
  g_autoptr(Result) result =
      try_spec("run: {duration: 5}\nblocks: {a: {type: source, value: \"[1, 2][t]\"}}", (Trial){0});
  assert_contains(result->failure, "block `a` at t = 2: an index is out of range");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(operators_bind_as_in_mathematics);
  ADD_TEST(numbers_and_units);
  ADD_TEST(indexing_and_slicing);
  ADD_TEST(arrays_and_reductions);
  ADD_TEST(long_arrays_agree_with_single_values);
  ADD_TEST(draws_have_their_distributions);
  ADD_TEST(mistakes_are_reported_at_their_column);
  ADD_TEST(deep_nesting_is_refused);
  ADD_TEST(an_index_out_of_range_fails_the_run);
  return g_test_run();
}
