// `tectum runtimes` and `tectum coco`.
#include <string.h>

#include "support/harness.h"

// Evaluation n has the value 10^(2 - n speed) / 2. The speed 3 fails.
static Folder *run_descent(void) {
  Folder *folder = folder_new();
  folder_write(folder, "descent.yaml",
               "params: {speed: 1, box: [-1, 1]}\n"
               "run: {until: f.done}\n"
               "blocks:\n"
               "  x: {type: source, value: 10^(2 - (t + 1)*$speed)/2 + 0*sum($box)}\n"
               "  f: {type: objective, value: 'x[0]', budget: 20}\n"
               "  trap: {type: state, variables: [y], update: y = 1/($speed - 3)}\n"
               "connections: [{from: x, to: f}]\n"
               "study: {grid: {box: [[0, 1], [0, 2]], speed: [1, 0.1, 3]}}");
  g_assert_cmpint(shell(folder, "tectum run descent.yaml"), ==, 1);
  return folder;
}

static void expected_running_time_counts_the_evaluations_of_misses(void) {
  g_autoptr(Folder) folder = run_descent();
  g_assert_cmpint(shell(folder, "tectum runtimes --over speed --at 1e-3 --format csv"), ==, 0);
  g_assert_cmpstr(folder->out, ==,
                  "variant,runs,failed,target,success,ert\n"
                  "\"box=[0, 1]\",3,1,0.001,0.5,25\n"
                  "\"box=[0, 2]\",3,1,0.001,0.5,25\n");
  shell(folder, "tectum runtimes --over box --format csv");
  assert_contains(folder->out,
                  "speed=0.1,2,0,10,1,7\nspeed=0.1,2,0,1,1,17\nspeed=0.1,2,0,0.1,0,\n");
  assert_contains(folder->out, "speed=3,2,2,100,,\n");
}

static void fixed_budgets_give_the_share_of_targets_and_the_median_gap(void) {
  g_autoptr(Folder) folder = run_descent();
  shell(folder, "tectum runtimes --fixed budget --over box --at 2 --format csv");
  assert_contains(folder->out, "speed=1,2,0,2,0.23529411764705882,0.5\n");  // 12 of 51
  shell(folder, "tectum runtimes --fixed budget --over box,speed --format csv | cut -d, -f1-4");
  assert_contains(folder->out, "\ndefault,6,2,10\ndefault,6,2,20\n");
}

static void values_below_the_minimum_reach_no_target(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "low.yaml",
               "run: {until: f.done}\n"
               "blocks:\n"
               "  x: {type: source, value: -t}\n"
               "  f: {type: objective, value: 'x[0] - 3', budget: 5}\n"
               "connections: [{from: x, to: f}]\n");
  g_assert_cmpint(shell(folder, "tectum run low.yaml && tectum runtimes --at 1 --format csv"), ==,
                  0);
  assert_contains(folder->out, "\ndefault,1,0,1,,\n");
  assert_contains(folder->err, "below the objective's `minimum`");
  shell(folder, "tectum runtimes --fixed budget --format csv");
  assert_contains(folder->out, "\ndefault,1,0,5,,-7\n");
  shell(folder, "tectum plot --probe f.progress --data csv");
  assert_contains(folder->out, "\n5,-7,");
}

static void mistakes_are_named(void) {
  static const char *const CASES[][2] = {
      {"runtimes --over sped", "`speed`"},      {"runtimes --at 0.3", "0.3 is none"},
      {"runtimes --at many", "takes a number"}, {"runtimes --fixed time", "`target` or `budget`"},
      {"runtimes decent", "`descent`"},         {"coco", "--out"},
      {"coco --out logs", "`bbob` objectives"},
  };
  g_autoptr(Folder) folder = run_descent();
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_assert_cmpint(shell(folder, "tectum %s", CASES[i][0]), ==, 2);
    assert_contains(folder->err, CASES[i][1]);
  }
  g_assert_false(folder_has(folder, "logs"));
}

static void the_coco_export_has_a_folder_for_each_optimiser(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "walk.yaml",
               "params: {way: straight, f: 1, d: 2, i: 1}\n"
               "run: {until: f.done}\n"
               "blocks:\n"
               "  x: {type: source, value: 'concat(0.2528 + 2*10^(1 - t), -1.1568*ones($d - 1))'}\n"
               "  f: {type: objective, bbob: {function: $f, instance: $i}, budget: 3}\n"
               "connections: [{from: x, to: f}]\n"
               "study: {grid: {way: [straight, \"a/../'b\"], f: [1, 8], d: [2, 3], i: [1, 4]}}");
  g_assert_cmpint(shell(folder, "tectum run walk.yaml >&2 && tectum coco --out logs"), ==, 0);
  g_assert_true(g_regex_match_simple("^logs/straight\nlogs/\\w+\n$", folder->out, 0, 0));
  shell(folder, "cat logs/straight/bbobexp_f1.info");
  assert_contains(folder->out, "funcId = 1, DIM = 2, Precision = 1.000e-08, algId = 'straight'");
  assert_contains(folder->out, "\ndata_f1/bbobexp_f1_DIM2.dat, 1:3|4.0e-02, 4:3|");
  assert_contains(folder->out, "\ndata_f1/bbobexp_f1_DIM3.dat, 1:3|");
  for (size_t i = 0; i < 2; i++) {
    shell(folder, "cat logs/straight/data_f1/bbobexp_f1_DIM2.%s", i ? "dat" : "tdat");
    assert_contains(folder->out,
                    "\n1 0 +4.000000000e+02 +4.794800000e+02 +4.794800000e+02\n"
                    "2 0 +4.000000000e+00 +8.348000000e+01 +8.348000000e+01\n"
                    "3 0 +4.000000000e-02 +7.952000000e+01 +7.952000000e+01\n%");
  }
  g_assert_true(folder_has(folder, "logs/straight/data_f8/bbobexp_f8_DIM3.tdat"));
  g_assert_cmpint(shell(folder, "tectum coco --out logs"), ==, 2);
}

// A claim cannot pool the functions, so the suite's score is held here, on a few instances.
static void the_bbob_experiment_reaches_most_targets(void) {
  g_autoptr(Folder) folder = folder_new();
  shell(folder,
        "tectum run $PROJECT/experiments/optim/bbob.yaml --set dimensions=5 --seeds 4 >&2 && "
        "tectum runtimes --fixed budget --over function --at 15000 --format csv");
  static const struct {
    const char *start;
    double least;
  } ROWS[] = {{"nm_dual, dimensions=5\",96,0,15000,", 0.8},
              {"cma_es, dimensions=5\",96,0,15000,", 0.73}};
  for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
    assert_contains(folder->out, ROWS[i].start);
    const char *reached = strstr(folder->out, ROWS[i].start) + strlen(ROWS[i].start);
    g_assert_cmpfloat(g_ascii_strtod(reached, NULL), >=, ROWS[i].least);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(expected_running_time_counts_the_evaluations_of_misses);
  ADD_TEST(fixed_budgets_give_the_share_of_targets_and_the_median_gap);
  ADD_TEST(values_below_the_minimum_reach_no_target);
  ADD_TEST(mistakes_are_named);
  ADD_TEST(the_coco_export_has_a_folder_for_each_optimiser);
  ADD_TEST(the_bbob_experiment_reaches_most_targets);
  return g_test_run();
}
