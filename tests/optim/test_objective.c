#include <math.h>

#include "support/harness.h"

// The value that `objective`, the keys of a block, gives to one point.
static double value_of(const char *objective, const char *point) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 1}\n"
      "blocks: {x: {type: source, value: [%s]}, f: {type: objective, %s}}\n"
      "connections: [{from: x, to: f}]",
      point, objective);
  return value_at(trace(result, "f.best"), 0, 0);
}

static void check_bbob_file(const char *name, double tolerance, double tolerance_of_19) {
  g_autofree char *path = shared_path(name);
  if (!path) return;
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_auto(GStrv) lines = g_strsplit(g_strstrip(text), "\n", -1);
  g_assert_cmpuint(g_strv_length(lines), ==, 865);
  for (char **line = lines + 1; *line; line++) {
    g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
    g_autofree char *keys =
        g_strdup_printf("bbob: {function: %s, instance: %s}", cells[0], cells[1]);
    double expected = g_ascii_strtod(cells[4], NULL);
    assert_close(
        value_of(keys, g_strdelimit(cells[3], " ", ',')), expected,
        (g_str_equal(cells[0], "19") ? tolerance_of_19 : tolerance) * fmax(1, fabs(expected)));
  }
}

static void bbob_matches_coco(void) {
  check_bbob_file("reference/bbob/bbob_coco.csv", 1e-8, 1e-8);
}

static void bbob_matches_iohexperimenter(void) {
  check_bbob_file("reference/bbob/bbob_ioh.csv", 1e-6, 1e-4);
}

static void the_first_bbob_sphere_has_its_published_minimum(void) {
  assert_close(value_of("bbob: 1", "0.2528, -1.1568"), 79.48, 1e-12);
  assert_close(value_of("bbob: 1", "3.2528, 2.8432"), 79.48 + 25, 1e-12);
}

static void the_seed_picks_the_bbob_instance(void) {
  g_autoptr(Result) result = try_spec(
      "run: {duration: 1}\n"
      "blocks: {x: {type: source, value: [1, 2]}, f: {type: objective, bbob: 15}}\n"
      "connections: [{from: x, to: f}]",
      (Trial){.seed = 6});
  assert_values(result, "f.best", value_of("bbob: {function: 15, instance: 7}", "1, 2"));
}

static void named_functions_match_their_formulas(void) {
  static const char *const FORMULAS[][2] = {
      {"sphere", "sum(x^2)"},
      {"ellipsoid", "sum([1, 1e3, 1e6]*x^2)"},
      {"cigar", "sum([1, 1e6, 1e6]*x^2)"},
      {"discus", "sum([1e6, 1, 1]*x^2)"},
      {"rastrigin", "sum(x^2 + 10 - 10*cos(2*pi*x))"},
      {"rosenbrock", "sum(100*((x[:-1] + 1)^2 - x[1:] - 1)^2 + x[:-1]^2)"},
      {"ackley", "20 + exp(1) - 20*exp(-0.2*sqrt(mean(x^2))) - exp(mean(cos(2*pi*x)))"},
      {"griewank", "1 + sum(x^2)/4000 - prod(cos(x/sqrt([1, 2, 3])))"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(FORMULAS); i++) {
    g_autofree char *formula = g_strdup_printf("value: '%s'", FORMULAS[i][1]);
    g_autofree char *named = g_strdup_printf("function: %s, shift: [1, 0, -1]", FORMULAS[i][0]);
    g_autofree char *turned = g_strdup_printf("%s, rotate: true", named);
    double expected = value_of(formula, "0.3, -1.7, 2.2");
    assert_close(value_of(named, "1.3, -1.7, 1.2"), expected, 1e-12 * expected);
    assert_close(value_of(turned, "1, 0, -1"), 0, 0);
  }
  assert_close(value_of("function: sphere, rotate: true", "3, 4, 12"), 169, 1e-12);
  g_assert_cmpfloat(value_of("function: discus, rotate: true", "0, 0, 1"), >, 2);
}

static void candidates_are_clipped_to_each_variables_bounds(void) {
  assert_close(value_of("value: '10*x[0] + x[1]', bounds: [[0, 1], [-3, 3]]", "2, -4"), 7, 0);
}

static void the_budget_cuts_a_batch_short_and_nan_is_never_best(void) {
  g_autoptr(Result) result = run_spec(
      "run: {duration: 5}\n"
      "blocks:\n"
      "  a: {type: source, value: -t}\n"
      "  b: {type: source, value: 10 - 4*t}\n"
      "  f: {type: objective, value: 'sqrt(x[0] - 1)', budget: 5}\n"
      "connections: [{from: a, to: f}, {from: b, to: f}]\n"
      "probes: {count: f.evaluations, done: f.done}");
  assert_values(result, "count", 0, 2, 4, 5, 5, 5);
  assert_values(result, "done", 0, 0, 0, 1, 1, 1);
  assert_values(result, "f.best_x", 6);
  assert_values(result, "f.best", sqrt(5));
}

static void mistakes_are_refused(void) {
  static const char *const CASES[][2] = {
      {"budget: 3", "exactly one of"},
      {"bbob: 25", "functions 1 to 24"},
      {"bbob: 1, rotate: true", "`rotate` applies only with `function`"},
      {"function: sphere, dimensions: 3", "takes rows of 3 values, but gets 2"},
      {"function: sphere, bounds: [1, 1]", "low below high"},
      {"function: sphere, bounds: [1, 2, 3]", "one such pair for each"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strdup_printf(
        "run: {duration: 1}\n"
        "blocks: {x: {type: source, value: [1, 2]}, f: {type: objective, %s}}\n"
        "connections: [{from: x, to: f}]",
        CASES[i][0]);
    assert_refused(spec, NULL, CASES[i][1]);
  }
  assert_refused(
      "run: {until: f.done}\n"
      "blocks: {x: {type: source, value: 1}, f: {type: objective, function: sphere}}\n"
      "connections: [{from: x, to: f}]",
      NULL, "`done` never holds");
}

static int minimise_program(Folder *folder, const char *script, double timeout) {
  g_autofree char *spec = g_strdup_printf(
      "run: {until: f.done}\n"
      "blocks:\n"
      "  search: {type: nm_dual, dimensions: 2}\n"
      "  f: {type: objective, program: model, budget: 200, timeout: %g}\n"
      "connections: [{from: search, to: f}, {from: f, to: search}]\n"
      "probes: {best: f.best}\n"
      "metrics: {best: {type: final, of: best}}\n"
      "expect: [best < 1e-6]",
      timeout);
  folder_write(folder, "spec.yaml", spec);
  folder_write(folder, "model.pl", script);
  return shell(folder,
               "rm -rf results; tectum test spec.yaml --objective 'model=perl model.pl' 2>&1");
}

static void a_program_answers_every_point_and_no_more(void) {
  g_autoptr(Folder) folder = folder_new();
  g_assert_cmpint(minimise_program(folder,
                                   "$| = 1; while (<STDIN>) { ($x, $y) = split; $n++;\n"
                                   "  print $x > 4 ? 'nan' : ($x - 1)**2 + $y**2, \"\\r\\n\" }\n"
                                   "open LOG, '>calls'; print LOG $n",
                                   60),
                  ==, 0);
  shell(folder, "cat calls");
  g_assert_cmpstr(folder->out, ==, "200");
}

static void a_program_that_misbehaves_fails_the_run(void) {
  g_autoptr(Folder) folder = folder_new();
  g_assert_cmpint(minimise_program(folder, "<STDIN>; exit 3", 60), ==, 1);
  assert_contains(folder->out, "the program `model` ended with status 3 without answering");
  g_assert_cmpint(minimise_program(folder, "sleep 600", 0.1), ==, 1);
  assert_contains(folder->out, "gave no answer in 0.1 s");
  g_assert_cmpint(minimise_program(folder, "$| = 1; print \"loading\\n\"; sleep 600", 60), ==, 1);
  assert_contains(folder->out, "with one number, not \"loading");
  g_assert_cmpint(shell(folder, "tectum run spec.yaml"), ==, 2);
  assert_contains(folder->err, "--objective");
}

// The program holds a lock for as long as it lives.
static void a_busy_program_does_not_outlive_tectum(void) {
  g_autoptr(Folder) folder = folder_new();
  minimise_program(folder, "", 60);
  g_assert_cmpint(
      shell(folder,
            "tectum run spec.yaml --objective 'model=read x; flock lock sh -c \"touch busy; sleep "
            "20\"' >log 2>&1 & "
            "until [ -e busy ]; do sleep 0.01; done; kill -KILL $!; flock -w 10 lock true"),
      ==, 0);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(bbob_matches_coco);
  ADD_TEST(bbob_matches_iohexperimenter);
  ADD_TEST(the_first_bbob_sphere_has_its_published_minimum);
  ADD_TEST(the_seed_picks_the_bbob_instance);
  ADD_TEST(named_functions_match_their_formulas);
  ADD_TEST(candidates_are_clipped_to_each_variables_bounds);
  ADD_TEST(the_budget_cuts_a_batch_short_and_nan_is_never_best);
  ADD_TEST(mistakes_are_refused);
  ADD_TEST(a_program_answers_every_point_and_no_more);
  ADD_TEST(a_program_that_misbehaves_fails_the_run);
  ADD_TEST(a_busy_program_does_not_outlive_tectum);
  return g_test_run();
}
