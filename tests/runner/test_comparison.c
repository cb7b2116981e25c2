// `compare`, and the statistics of `expect`.
#include <math.h>

#include "runner/command.h"

// The values of a and b are those of tests/numeric/test_statistics.c, and c has its four.
static Folder *folder_with_samples(void) {
  Folder *folder =
      folder_with(WALK "study: {variants: {a: {}, b: {drift: 1}, c: {drift: 2}}, seeds: 9}\n");
  succeeds(folder, "tectum run s.yaml --jobs 1");
  assert_sql(folder,
             "UPDATE metrics SET value = '[2.5,1,4,4,7.25,3,4,-1.5,9, 3,4,4,8,6.5,5,10,2,9.5, "
             "4,12,6,6.5]' "
             "->> (run_id - 1); UPDATE runs SET seed = seed + 100 WHERE id > 18;"
             "UPDATE runs SET status = 'failed', error = 'no' WHERE id > 25",
             "");
  return folder;
}

static void assert_field(const json_t *rows, size_t row, const char *key, double expected) {
  assert_close(number_of(json_array_get(rows, row), key), expected, 1e-12);
}

static void the_numbers_are_scipys(void) {
  g_autoptr(Folder) folder = folder_with_samples();
  succeeds(folder, "tectum compare --metric last --baseline a --format json");
  g_autoptr(json_t) rows = json_loads(folder->out, 0, NULL);
  g_assert_cmpuint(json_array_size(rows), ==, 3);
  assert_field(rows, 0, "ci_low", 1.3062758596446407);
  assert_field(rows, 0, "sd", 3.1068919803845416);
  assert_field(rows, 0, "median", 4);
  assert_field(rows, 0, "iqm", 3.5);
  assert_field(rows, 1, "pairs", 9);
  assert_field(rows, 1, "difference_high", 3.785937391009335);
  assert_field(rows, 1, "p_holm", 2 * 0.02243634001977444);
  assert_field(rows, 1, "prob_improvement", 1 - 56.5 / 81);
  assert_field(rows, 2, "n", 4);
  assert_field(rows, 2, "failed", 2);
  assert_field(rows, 2, "no_value", 3);
  assert_field(rows, 2, "pairs", 0);
  assert_field(rows, 2, "difference_low", -1.6197351467304744);
  assert_field(rows, 2, "p_holm", 0.14352567230730548);
}

static void each_format_holds_the_table(void) {
  g_autoptr(Folder) folder = folder_with_samples();
  prints(folder, "P(higher)", "tectum compare --baseline drift=0 --higher");
  assert_contains(folder->out, "no value");
  assert_contains(folder->out, "0.698");
  prints(folder, "| last | a | 9 | 0 | 0 | 3.694 | 1.306 to 6.083 | 4 | 3.5 |\n",
         "tectum compare --format markdown");
  prints(folder, "last & a & 9 & 0 & 0 & 3.694 & 1.306 to 6.083 & 4 & 3.5 \\\\\n",
         "tectum compare --format latex");
  prints(folder, "metric,variant,n,failed,no_value,mean,ci_low,ci_high,sd,median,iqm\n",
         "tectum compare --format csv");
  refuses(folder, "no variant `d`", "tectum compare --baseline d");
  refuses(folder, "more than one", "tectum compare --baseline scale=1");
}

static void revisions_are_paired_by_seed(void) {
  g_autoptr(Folder) folder = folder_with(WALK "study: {seeds: 3}");
  succeeds(folder,
           "tectum run s.yaml && sed -i 's/drift: 0/drift: 1/' s.yaml && tectum run s.yaml");
  succeeds(folder, "tectum compare --against 1 --metric last --format json");
  assert_contains(folder->err, "params.drift: 0 -> 1");
  g_autoptr(json_t) rows = json_loads(folder->out, 0, NULL);
  assert_field(rows, 0, "revision", 1);
  assert_field(rows, 1, "difference", 40);
  assert_field(rows, 1, "pairs", 3);
}

static void judge(const char *study, const char *claim, const char *reason) {
  g_autofree char *spec =
      g_strdup_printf(WALK "study: {%s, seeds: 4}\nexpect:\n  - %s\n", study, claim);
  g_autoptr(Folder) folder = folder_with(spec);
  exits(folder, reason ? 1 : 0, "tectum test s.yaml");
  assert_contains(folder->out, reason ? reason : "\nok 1");
}

#define GRID "grid: {drift: [0, 1, 2], scale: [1, 3]}"
#define NAMED "variants: {still: {}, moving: {drift: 1}}, grid: {scale: [1, 3]}"

static void claims_compare_variants(void) {
  judge(GRID, "{against: {drift: 0}, that: abs(last - against.last - 40*$drift) < 1e-9}", NULL);
  judge(NAMED, "{where: moving, against: still, that: abs(last - against.last - 40) < 1e-9}", NULL);
  judge(NAMED, "{against: {drift: 0}, that: abs(last - against.last - 40) < 1e-9}", NULL);
  judge(GRID,
        "{where: $drift > 1, against: {drift: 0, scale: 1}, that: 'prob_lower(against.last, last) "
        "== 1'}",
        NULL);
  judge(GRID, "{against: {drift: 2}, that: mean(last) > mean(against.last)}",
        "drift=0, scale=1: false with mean(last)");
  judge(GRID, "{against: {drift: 7}, that: last > 0}", "no single counterpart");
  judge(GRID, "{where: {drift: 7}, that: last > 0}", "no variant matches");
}

// The p-value of the sample 1, 2 is 0.2048, and three variants are tested.
static void claims_have_the_statistics_of_compare(void) {
  judge("grid: {drift: [0, 1, 2]}", "abs(p_value([1, 2]) - 3*0.20483276469913345) < 1e-12", NULL);
  judge("zip: {}", "abs(ci_high(last) - mean(last) - 3.182446305284263*std(last)/2) < 1e-9", NULL);
  judge("zip: {}", "ci_low(last) < iqm(last) == median(last)", NULL);
  assert_refused(WALK "expect: [against.last > 0]", NULL, "against.last");
  assert_refused(WALK "expect: [p_value(lats) > 0]", NULL, "did you mean `last`?");
  assert_refused(WALK "expect: [prob_lower(last) > 0]", NULL, "two arguments");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(the_numbers_are_scipys);
  ADD_TEST(each_format_holds_the_table);
  ADD_TEST(revisions_are_paired_by_seed);
  ADD_TEST(claims_compare_variants);
  ADD_TEST(claims_have_the_statistics_of_compare);
  return g_test_run();
}
