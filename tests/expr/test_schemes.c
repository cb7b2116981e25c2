// The rearranged and vectorised forms of expressions, against the plain ones.
#include <float.h>
#include <math.h>

#include "support/harness.h"

// A random expression whose value stays moderate.
static void write_expression(GString *text, GRand *random, int depth) {
  static const char *const LEAVES[] = {"u", "v", "p", "t", "0.5", "-2", "0", "1"};
  static const char *const FORMS[] = {
      "(# + #)", "(# - #)",   "(# * #)",         "(# / 4)",  "(# / (2 + cos(#)))", "(-#)",
      "tanh(#)", "min(#, #)", "if(u > v, #, #)", "sin(#)^2", "(# + # + # - # + #)"};
  if (depth == 0) {
    g_string_append(text, LEAVES[g_rand_int_range(random, 0, G_N_ELEMENTS(LEAVES))]);
    return;
  }
  for (const char *at = FORMS[g_rand_int_range(random, 0, G_N_ELEMENTS(FORMS))]; *at; at++) {
    if (*at == '#') {
      write_expression(text, random, g_rand_int_range(random, depth / 2, depth));
    } else {
      g_string_append_c(text, *at);
    }
  }
}

static void neurons_and_ode_agree_on_random_equations(void) {
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  for (int i = 0; i < 80; i++) {
    g_autoptr(GString) text = g_string_new("p = cos(range(263)); du/dt = p * ");
    write_expression(text, random, 4);
    g_string_append(text, "; dv/dt = ");
    write_expression(text, random, 4);
    g_autoptr(Result) result = run_spec(
        "run: {duration: 0.03, dt: 0.01}\nblocks:\n"
        "  a: &plain {type: ode, method: %s, initial: {u: sin(range(263)), v: \"linspace(-1, 1, "
        "263)\"}, equations: \"%s\"}\n"
        "  b: {<<: *plain, type: neurons, count: 263}\nprobes: {au: a.u, av: a.v, bu: b.u, bv: "
        "b.v}\n",
        i % 2 ? "rk4" : "euler", text->str);
    for (size_t cell = 0; cell < 263; cell++) {
      assert_close(value_at(trace(result, "bu"), 3, cell), value_at(trace(result, "au"), 3, cell),
                   1e-12);
      assert_close(value_at(trace(result, "bv"), 3, cell), value_at(trace(result, "av"), 3, cell),
                   1e-12);
    }
  }
}

static void assert_accurate(const char *name, double (*exact)(double), const char *arguments) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\nblocks: {x: {type: source, value: \"%s\"}}\n"
      "probes: {x: x, y: {from: x, function: %s(x)}}\n",
      arguments, name);
  Trace x = trace(result, "x");
  for (size_t i = 0; i < x.width; i++) {
    double wanted = exact(value_at(x, 0, i));
    double found = value_at(trace(result, "y"), 0, i);
    if (found != wanted && !(isnan(found) && isnan(wanted)))
      assert_close(found, wanted, 2 * DBL_EPSILON * fabs(wanted));
  }
}

static void vector_functions_match_the_c_library(void) {
  static const char ANGLES[] =
      "concat(normal(0, 1, 9000) * 10^uniform(-3, 5, 9000), range(-999, 999)*pi/2, 1e7, -1e300, "
      "inf, nan, 1)";
  assert_accurate("sin", sin, ANGLES);
  assert_accurate("cos", cos, ANGLES);
  assert_accurate(
      "log", log,
      "concat(uniform(0.5, 2, 9000), 10^uniform(-300, 300, 9000), 1, 0, -1, inf, nan, 2)");
}

static void too_many_statements_are_refused(void) {
  g_autoptr(GString) spec =
      g_string_new("run: {duration: 1}\nblocks:\n  a:\n    type: ode\n    equations:\n");
  for (int i = 0; i <= 2000; i++) g_string_append_printf(spec, "      - dx%d/dt = 1\n", i);
  assert_refused(spec->str, "2006:9", "limit of 2000 statements");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(neurons_and_ode_agree_on_random_equations);
  ADD_TEST(vector_functions_match_the_c_library);
  ADD_TEST(too_many_statements_are_refused);
  return g_test_run();
}
