// Which variants and seeds a study has.
#include <string.h>

#include "study/study.h"
#include "support/harness.h"

#define MODEL                                                                                      \
  "params: {a: 1, b: 2, tau: 5 ms, list: [3, 4]}\nrun: {duration: 1}\nblocks: {x: {type: source, " \
  "value: 1}}\n"

// The labels between bars, and then the seeds. Free with g_free.
static char *design(const char *section, const char *const *settings, const char *seed_file) {
  g_autofree char *yaml = g_strdup_printf(MODEL "study: %s\n", section);
  TecFiles *files = tec_files_new();
  tec_files_add(files, "spec.yaml", yaml, strlen(yaml));
  if (seed_file) tec_files_add(files, "seeds.txt", seed_file, strlen(seed_file));
  TecDiagnostics *diagnostics = tec_diagnostics_new();
  TecStudy *study = tec_study_load("spec.yaml", &(TecStudyOptions){.settings = settings},
                                   tec_builtin_registry(), files, diagnostics);
  if (!study) g_error("%s", tec_diagnostics_render(diagnostics));
  GString *text = g_string_new("");
  TEC_EACH(variant, study->variants) g_string_append_printf(text, "%s|", variant->label);
  TEC_EACH(seed, study->seeds) g_string_append_printf(text, " %" G_GINT64_FORMAT, *seed);
  tec_study_free(study);
  tec_diagnostics_free(diagnostics);
  tec_files_free(files);
  return g_string_free(text, FALSE);
}

static void check_design(const char *section, const char *expected, const char *const *settings) {
  g_autofree char *actual =
      design(section, settings, "\xEF\xBB\xBF# two\r\n7\r\n\r\n9223372036854775807\r\n");
  g_assert_cmpstr(actual, ==, expected);
}

#define assert_design(section, expected, ...) \
  check_design(section, expected, (const char *[]){__VA_ARGS__})

static void axes_combine(void) {
  assert_design("{}", "default| 0", NULL);
  assert_design("{grid: {b: $list, a: [1, 2]}}", "a=1, b=3|a=2, b=3|a=1, b=4|a=2, b=4| 0", NULL);
  assert_design("{zip: {a: [1, 2], b: [3, 4]}}", "a=1, b=3|a=2, b=4| 0", NULL);
  assert_design("{zip: [{a: [1, 2]}, {b: [3]}]}", "a=1, b=3|a=2, b=3| 0", NULL);
  assert_design("{variants: {usual: {}, slow: {tau: 1 s}}, grid: {a: [1, 2]}}",
                "usual, a=1|usual, a=2|slow, a=1|slow, a=2| 0", NULL);
  assert_design("{grid: {tau: [5 ms, 0.005 s, 6 ms]}}", "tau=5 ms|tau=6 ms| 0", NULL);
}

static void ranges_give_round_values(void) {
  assert_design("{grid: {a: {from: -0.1, to: 0.3, step: 0.1}}}", "a=-0.1|a=0|a=0.1|a=0.2|a=0.3| 0",
                NULL);
  assert_design("{grid: {a: {from: 1, to: 0, step: -0.4}}}", "a=1|a=0.6|a=0.2| 0", NULL);
  assert_design("{grid: {tau: {from: 0, to: 1 s, count: 3}}}", "tau=0 s|tau=500 ms|tau=1 s| 0",
                NULL);
  assert_design("{grid: {a: {from: 1e-3, to: 0.01, count: 3, log: true}}}",
                "a=0.001|a=0.00316228|a=0.01| 0", NULL);
  assert_design("{grid: {a: {from: 25, to: 400, step: 4, log: true}}}", "a=25|a=100|a=400| 0",
                NULL);
  assert_design("{grid: {a: {from: 10, to: 100, count: 3, log: true, integer: true}}}",
                "a=10|a=32|a=100| 0", NULL);
  assert_design("{grid: {a: {from: 1.0000001, to: 1.0000003, count: 3, log: true}}}",
                "a=1.0000001|a=1.0000002|a=1.0000003| 0", NULL);
  assert_design("{grid: {a: 'linspace(0, 1, 3)'}}", "a=0|a=0.5|a=1| 0", NULL);
}

static void variants_are_excluded(void) {
  assert_design("{grid: {a: [1, 2, 3], b: [1, 2]}, exclude: [$a == $b, {a: [1, 3], b: 2}]}",
                "a=2, b=1|a=3, b=1| 0", NULL);
  assert_design("{variants: {x: {b: 0}, y: {}}, grid: {a: [1, 2]}, exclude: {variant: y, a: 2}}",
                "x, a=1|x, a=2|y, a=1| 0", NULL);
}

static void settings_pin_and_sweep(void) {
  assert_design("{grid: {b: [3, 4]}}", "b=7| 0", "b=7", NULL);
  assert_design("{grid: {b: [3]}}", "a=5, b=3|a=6, b=3| 0", "a=[5, 6]", NULL);
  assert_design("{}", "a=5, b=3| 0", "b=3", "a=5", NULL);
  assert_design("{}", "list=[1, 2]| 0", "list=[1,2]", "tau=5ms", NULL);
  assert_design("{}", "a=0|a=2| 0", "a={from: 0, to: 2, count: 2}", NULL);
  assert_design("{zip: {a: [1, 2], b: [3, 4]}}", "a=0, b=3|a=0, b=4| 0", "a=0", NULL);
  assert_design("{variants: {x: {a: 5, b: 5}, y: {a: 6}}}", "x, a=1|y, a=1| 0", "a=1", NULL);
}

static void the_limit_counts_what_is_left_after_pinning(void) {
  g_autofree char *pinned = design("{grid: {a: {from: 0, to: 1, count: 1e6}}, seeds: 11}",
                                   (const char *[]){"a=3", NULL}, NULL);
  g_assert_true(g_str_has_prefix(pinned, "a=3| 0 1"));
}

static void seeds_take_four_forms(void) {
  assert_design("{seeds: 3}", "default| 0 1 2", NULL);
  assert_design("{seeds: 4..6}", "default| 4 5 6", NULL);
  assert_design("{seeds: [9, 010]}", "default| 9 10", NULL);
  assert_design("{seeds: '@seeds.txt'}", "default| 7 9223372036854775807", NULL);
}

// Counts the points in each cell of a 4 x 4 grid over a in [0, 4] and log10(b) in [0, 4].
static void count_cells(const char *labels, int *cells) {
  for (const char *at = labels; (at = strstr(at, "a=")); at++) {
    double b = g_ascii_strtod(strstr(at, "b=") + 2, NULL);
    cells[4 * (int)g_ascii_strtod(at + 2, NULL) + (b >= 10) + (b >= 100) + (b >= 1000)]++;
  }
}

#define SPACE "params: {a: {from: 0, to: 4}, b: {from: 1, to: 1e4, log: true}}"

static void samples_fill_their_space(void) {
  g_autofree char *sobol = design("{sobol: {count: 16, " SPACE "}}", NULL, NULL);
  g_autofree char *random = design("{random: {count: 1600, " SPACE "}}", NULL, NULL);
  int even[16] = {0};
  int uneven[16] = {0};
  count_cells(sobol, even);
  count_cells(random, uneven);
  for (size_t i = 0; i < 16; i++) {
    g_assert_cmpint(even[i], ==, 1);
    assert_close(uneven[i], 100, 35);
  }
  g_autofree char *fewer = design("{random: {count: 5, " SPACE "}}", NULL, NULL);
  g_autofree char *other = design("{random: {count: 5, seed: 1, " SPACE "}}", NULL, NULL);
  g_assert_cmpint(strncmp(fewer, random, strlen(fewer) - 2), ==, 0);
  g_assert_cmpint(strncmp(fewer, other, 8), !=, 0);
  g_autofree char *choices = design(
      "{sobol: {count: 4, params: {a: [x, y], b: {from: 1, to: 2, integer: true}}}}", NULL, NULL);
  g_assert_cmpuint(strlen(choices), ==, strlen("a=x, b=1|a=x, b=2|a=y, b=1|a=y, b=2| 0"));
}

static void mistakes_are_named(void) {
  static const char *const CASES[][2] = {
      {"{grid: {tua: [1]}}", "did you mean `tau`?"},
      {"{grid: {a: []}}", "no values"},
      {"{grid: {a: [1]}, zip: {a: [2]}}", "already varies `a`"},
      {"{zip: {a: [1, 2], b: [1]}}", "zipped with a list of 2"},
      {"{grid: {a: {from: 0, to: 1}}}", "`count` or `step`"},
      {"{grid: {a: {from: 0, to: 1, step: -1}}}", "never leads"},
      {"{grid: {a: {from: 0, to: 1, count: 2, log: true}}}", "above 0"},
      {"{grid: {tau: {from: 1, to: 5 ms, count: 2}}}", "units"},
      {"{random: {count: 2, params: {a: {from: 0, to: 1, count: 2}}}}", "takes no `count`"},
      {"{variants: {x: {}}, exclude: y}", "no variant is named `y`"},
      {"{exclude: $a == 1}", "every variant"},
      {"{seeds: [1, 1]}", "twice"},
      {"{seeds: 10-1}", "A..B"},
      {"{grid: {a: {from: 0, to: 1, count: 1e15}}}", "past the limit"},
      {"{grid: {a: range(1e4), b: range(1e4)}}", "past the limit"},
      {"{sobol: {count: 1e5, " SPACE "}, seeds: 101}", "past the limit"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_autofree char *yaml = g_strconcat(MODEL "study: ", CASES[i][0], NULL);
    assert_refused(yaml, NULL, CASES[i][1]);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(axes_combine);
  ADD_TEST(ranges_give_round_values);
  ADD_TEST(variants_are_excluded);
  ADD_TEST(settings_pin_and_sweep);
  ADD_TEST(the_limit_counts_what_is_left_after_pinning);
  ADD_TEST(seeds_take_four_forms);
  ADD_TEST(samples_fill_their_space);
  ADD_TEST(mistakes_are_named);
  return g_test_run();
}
