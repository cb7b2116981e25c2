// Playing data sets, and the shipped experiments on them.
#include <math.h>
#include <string.h>

#include "data/generators.h"
#include "support/harness.h"

// Runs the spec beside the files `train` and `test`.
static Result *try_with_files(const char *train, const char *test, const char *spec,
                              uint64_t seed) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "train", train);
  folder_write(folder, "test", test);
  folder_write(folder, "spec.yaml", spec);
  g_autofree char *path = g_build_filename(folder->path, "spec.yaml", NULL);
  return try_file(path, (Trial){.seed = seed});
}

static const char TRIALS[] =
    "phases:\n  - {name: train, repeat: 2*d.train, duration: d.longest, until: d.done}\n"
    "  - {name: test, repeat: d.test, duration: d.longest, until: d.done}\n"
    "probes: {train: {from: d, phase: train}, test: {from: d, phase: test, when: not d.done},\n"
    "  class: {from: d.target, when: d.last, phase: test}, progress: {from: d.progress, phase: "
    "test}}";

static Result *try_episodes(const char *train, const char *test, const char *keys, uint64_t seed) {
  g_autofree char *spec =
      g_strdup_printf("blocks: {d: {type: episodes, train: train, %s}}\n%s", keys, TRIALS);
  return try_with_files(train, test, spec, seed);
}

static void each_trial_plays_one_case_to_its_end(void) {
  g_autoptr(Result) result =
      try_episodes("@data\n1,2,3:up\n4:down\n", "@data\n5,6:DOWN\n7:up\n8:other\n",
                   "test: test, shuffle: false, hold: 2", 0);
  assert_values(result, "train", 1, 1, 2, 2, 3, 3, 4, 4, 1, 1, 2, 2, 3, 3, 4, 4);
  assert_values(result, "test", 5, 5, 6, 6, 7, 7, 8, 8);
  assert_values(result, "class", 1, 0, 0, 1, 0, 0);
  assert_values(result, "progress", 0.25, 0.5, 0.75, 1, 0.5, 1, 0.5, 1, 1);
}

static void samples_may_last_a_time(void) {
  g_autoptr(Result) result =
      try_with_files("1\n2\n3\n", "",
                     "run: {dt: 1 ms}\nblocks: {d: {type: series, train: train, hold: 2 ms}}\n"
                     "phases: [{name: play, duration: d.train*dt}]\nprobes: {x: d}",
                     0);
  assert_values(result, "x", 1, 1, 2, 2, 2);
}

// Case i is the single value i; one in four is `rare`.
static char *numbered_cases(size_t count) {
  GString *text = g_string_new("@data\n");
  for (size_t i = 0; i < count; i++)
    g_string_append_printf(text, "%zu:%s\n", i, i % 4 ? "common" : "rare");
  return g_string_free(text, FALSE);
}

static uint64_t cases_among(Trace played, size_t first, size_t count) {
  uint64_t seen = 0;
  for (size_t i = first; i < first + count; i++)
    seen |= (uint64_t)1 << (size_t)value_at(played, i, 0);
  return seen;
}

static void splits_are_disjoint_and_keep_the_classes_in_proportion(void) {
  g_autofree char *cases = numbered_cases(40);
  uint64_t previous = 0;
  for (uint64_t seed = 0; seed < 5; seed++) {
    g_autoptr(Result) result = try_episodes(cases, "", "split: {test: 0.2}", seed);
    uint64_t train = cases_among(trace(result, "train"), 0, 32);
    uint64_t test = cases_among(trace(result, "test"), 0, 8);
    g_assert_cmphex(train + test, ==, ((uint64_t)1 << 40U) - 1);
    g_assert_cmphex(train & test, ==, 0);
    g_assert_cmpint(__builtin_popcountll(test & 0x1111111111U), ==, 2);
    g_assert_cmphex(test, !=, previous);
    previous = test;
  }
}

static void each_pass_has_its_own_order_which_the_seed_decides(void) {
  g_autofree char *cases = numbered_cases(40);
  g_autoptr(Result) first = try_episodes(cases, "", "", 1);
  g_autoptr(Result) again = try_episodes(cases, "", "", 1);
  g_autoptr(Result) other = try_episodes(cases, "", "", 2);
  Trace played = trace(first, "train");
  assert_same_trace(played, trace(again, "train"));
  g_assert_cmphex(cases_among(played, 0, 40), ==, ((uint64_t)1 << 40U) - 1);
  g_assert_cmphex(cases_among(played, 40, 40), ==, ((uint64_t)1 << 40U) - 1);
  g_assert_cmphex(cases_among(played, 0, 20), !=, cases_among(played, 40, 20));
  g_assert_cmphex(cases_among(played, 0, 20), !=, cases_among(trace(other, "train"), 0, 20));
}

static void standardisation_is_fitted_on_training_data_only(void) {
  g_autoptr(Result) cases =
      try_episodes("@data\n1:7:a\n5:7:b\n", "@data\n103:8:a\n", "test: test, standardise: true", 0);
  assert_values(cases, "test", 50, 1);
  g_autoptr(Result) series = try_with_files(
      "1\n5\n103\n9\n", "",
      "blocks: {d: {type: series, train: train, split: {test: 1}, standardise: true, ahead: 1}}\n"
      "phases: [{name: train, duration: d.train}, {name: test, duration: d.test}]\n"
      "probes: {x: d, y: d.target}",
      0);
  assert_values(series, "x", -1, 1, 50, 50);
  assert_values(series, "y", 5, 103, 9, 9);
}

static void a_series_goes_on_across_phases_and_finds_columns_by_name(void) {
  g_autoptr(Result) result = try_with_files(
      "day,u,y\nMon,1,10\nTue,2,20\nWed,3,30\n", "Y;U\n40;4\n",
      "blocks: {d: {type: series, train: train, test: test, inputs: u, targets: y,\n"
      "  during: {train: [warm, fit]}}}\n"
      "phases: [{name: warm, duration: 1}, {name: rest, duration: 1},\n"
      "  {name: fit, repeat: 2, duration: 9, until: d.done}, {name: test, duration: 1}]\n"
      "probes: {x: d, y: d.target}",
      0);
  assert_values(result, "x", 1, 0, 2, 3, 1, 2, 3, 4, 4);
  assert_values(result, "y", 10, 0, 20, 30, 10, 20, 30, 40, 40);
}

static void mistakes_with_data_are_explained(void) {
  static const char *const CASES[][3] = {
      {"type: series", "1", "give a `train` file or a `generator`"},
      {"type: series, generator: narma10, test: test", "1", "needs a `train` file too"},
      {"type: series, train: train, inputs: sped", "1", "did you mean `speed`?"},
      {"type: series, train: train, ahead: 3", "1", "too few to look 3 ahead"},
      {"type: series, train: train, split: {test: 2}", "1", "leaves none of the 2"},
      {"type: series, train: train, split: {validation: 1}", "1", "no phase `validation`"},
      {"type: series, train: train", "3", "the phase outlasts the series"},
      {"type: series, train: train", "1", "no test data for this phase"},
      {"type: episodes, train: train, test: test", "1", "none of this file's labels, such as `9`"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *spec = g_strdup_printf(
        "blocks: {d: {%s}}\nphases: [{name: train, duration: %s}, {name: test, duration: 1}]",
        CASES[i][0], CASES[i][1]);
    g_autoptr(Result) result = try_with_files("n,speed\n1,2\n3,4\n5,6\n", "9,0.5\n", spec, 0);
    assert_contains(*result->errors ? result->errors : result->failure, CASES[i][2]);
  }
}

static void generators_follow_their_equations(void) {
  enum { COUNT = 3000 };
  g_autofree double *x = g_new(double, (size_t)2 * COUNT);
  tec_generate_mackey_glass(COUNT, x);
  for (size_t t = 18; t + 1 < COUNT; t++) {
    double slope = 0.2 * x[t - 17] / (1 + pow(x[t - 17], 10)) - 0.1 * x[t];
    assert_close((x[t + 1] - x[t - 1]) / 2, slope, 5e-3);
    g_assert_true(x[t] > 0.35 && x[t] < 1.35);
  }
  tec_generate_narma10(tec_stream_from_seed(0), COUNT, x);
  for (size_t t = 10; t < COUNT; t++) {
    double sum = 0, y = x[2 * t - 1];
    for (size_t k = 1; k <= 10; k++) sum += x[2 * (t - k) + 1];
    assert_close(x[2 * t + 1], 0.3 * y + 0.05 * y * sum + 1.5 * x[2 * (t - 9)] * x[2 * t] + 0.1,
                 1e-12);
    g_assert_true(x[2 * t] > 0 && x[2 * t] < 0.5);
  }
}

static void the_confusion_matrix_names_the_classes(void) {
  g_autoptr(Result) result = try_with_files(
      "@data\n1:0:cat\n0:1:dog\n", "@data\n2:1:cat\n1:2:cat\n1:2:cat\n0:3:dog\n3:0:fox\n",
      "blocks: {d: {type: episodes, train: train, test: test, during: {train: []}}}\n"
      "phases: [{name: test, repeat: d.test, duration: 1}]\n"
      "probes: {scores: {from: d, when: d.last}, truth: d.target}\n"
      "metrics: {a: {type: accuracy, of: scores, against: truth},\n"
      "  c: {type: confusion, of: scores, against: truth}}",
      0);
  g_assert_cmpfloat(metric(result, "a"), ==, 0.4);
  g_assert_cmpfloat(metric(result, "c"), ==, 3);
  g_assert_cmpfloat(metric(result, "c.cat.cat"), ==, 1);
  g_assert_cmpfloat(metric(result, "c.cat.dog"), ==, 2);
  g_assert_cmpfloat(metric(result, "c.dog.cat"), ==, 0);
  g_assert_cmpfloat(metric(result, "c.?.cat"), ==, 1);
}

static Result *classify(const char *train, const char *test, uint64_t seed) {
  g_autofree char *path = project_path("experiments/reservoir/classify.yaml");
  g_autofree char *first = g_strconcat("train=", train, NULL);
  g_autofree char *second = g_strconcat("test=", test, NULL);
  Result *result = try_file(path, (Trial){seed, .settings = (const char *[]){first, second, NULL}});
  assert_finished(result);
  return result;
}

// Cylinders, bells and funnels, whose labels are moved on by `shift` classes.
static char *write_shapes(const Folder *folder, const char *name, uint64_t seed, size_t shift) {
  g_autoptr(GString) text = g_string_new("");
  for (size_t i = 0; i < 45; i++) {
    double values[64];
    tec_generate_cylinder_bell_funnel(tec_stream_from_seed(seed), i, i % 3, 64, values);
    g_string_append_printf(text, "%zu", (i + shift) % 3);
    for (size_t k = 0; k < 64; k++) g_string_append_printf(text, "\t%g", values[k]);
    g_string_append_c(text, '\n');
  }
  folder_write(folder, name, text->str);
  return g_build_filename(folder->path, name, NULL);
}

static void changing_test_labels_changes_no_test_output(void) {
  g_autoptr(Folder) folder = folder_new();
  g_autofree char *train = write_shapes(folder, "train.tsv", 0, 0);
  g_autofree char *test = write_shapes(folder, "test.tsv", 1, 0);
  g_autofree char *relabelled = write_shapes(folder, "relabelled.tsv", 1, 1);
  g_autoptr(Result) right = classify(train, test, 0);
  g_autoptr(Result) wrong = classify(train, relabelled, 0);
  assert_same_trace(trace(right, "scores"), trace(wrong, "scores"));
  g_assert_cmpfloat(metric(right, "accuracy"), >, 0.9);
  g_assert_cmpfloat(metric(wrong, "accuracy"), <, 0.1);
}

// The second run has another seed and no training, yet must pick the same cases and scores.
static void a_saved_classifier_scores_as_it_did(void) {
  static const char SPEC[] =
      "run: {%s}\nblocks:\n"
      "  d: {type: episodes, train: cases.tsv, split: {test: 9}, standardise: true,\n"
      "      during: {train: %s}}\n  net: {type: esn_classifier, units: 20, phase: %s}\n"
      "connections: [{from: d, to: net}, {from: d.target, to: net.target}, {from: d.last, to: "
      "net.last}]\n"
      "phases: [%s{name: test, repeat: d.test, duration: d.longest, reset: true}]\n"
      "probes: {scores: {from: net, when: d.last, phase: test}}";
  g_autoptr(Folder) folder = folder_new();
  g_free(write_shapes(folder, "cases.tsv", 0, 0));
  g_autofree char *fit =
      g_strdup_printf(SPEC, "save_weights: true", "train", "train",
                      "{name: train, repeat: d.train, duration: d.longest, reset: true}, ");
  g_autofree char *use = g_strdup_printf(SPEC, "weights: saved.json", "[]", "[]", "");
  folder_write(folder, "fit.yaml", fit);
  folder_write(folder, "use.yaml", use);
  int status = shell(folder,
                     "tectum run fit.yaml && tectum export --run 1 --weights >saved.json &&"
                     "tectum run use.yaml --seeds 7..7 && for run in 1 2; do "
                     "tectum export --run $run --probe scores | cut -d, -f2- >$run.csv; done &&"
                     "cmp 1.csv 2.csv && test $(sort -u 2.csv | wc -l) = 10");
  if (status != 0) g_error("%s%s", folder->out, folder->err);
}

typedef struct {
  const char *name;
  double accuracy;
} PublicSet;

static void public_set_is_classified(const void *data) {
  const PublicSet *set = data;
  g_autofree char *folder = shared_path("data");
  if (!folder) return;
  g_autofree char *train = g_strdup_printf("%s/%s_TRAIN.ts", folder, set->name);
  g_autofree char *test = g_strdup_printf("%s/%s_TEST.ts", folder, set->name);
  double mean = 0;
  for (uint64_t seed = 0; seed < 5; seed++) {
    g_autoptr(Result) result = classify(train, test, seed);
    mean += metric(result, "accuracy") / 5;
  }
  g_assert_cmpfloat(mean, >=, set->accuracy);
}

int main(int argc, char **argv) {
  static const PublicSet SETS[] = {{"JapaneseVowels", 0.98},
                                   {"ItalyPowerDemand", 0.92},
                                   {"GunPoint", 0.96},
                                   {"BasicMotions", 0.97}};
  start_tests(&argc, &argv);
  ADD_TEST(each_trial_plays_one_case_to_its_end);
  ADD_TEST(samples_may_last_a_time);
  ADD_TEST(splits_are_disjoint_and_keep_the_classes_in_proportion);
  ADD_TEST(each_pass_has_its_own_order_which_the_seed_decides);
  ADD_TEST(standardisation_is_fitted_on_training_data_only);
  ADD_TEST(a_series_goes_on_across_phases_and_finds_columns_by_name);
  ADD_TEST(mistakes_with_data_are_explained);
  ADD_TEST(generators_follow_their_equations);
  ADD_TEST(the_confusion_matrix_names_the_classes);
  ADD_TEST(changing_test_labels_changes_no_test_output);
  ADD_TEST(a_saved_classifier_scores_as_it_did);
  for (size_t i = 0; i < G_N_ELEMENTS(SETS); i++) {
    g_autofree char *title = g_strconcat("/classifies/", SETS[i].name, NULL);
    g_test_add_data_func(title, &SETS[i], public_set_is_classified);
  }
  return g_test_run();
}
