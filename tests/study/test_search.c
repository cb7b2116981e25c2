#include "support/harness.h"

// The loss is least at x = 0.3 and n = 7, with a little noise from the seed.
#define MODEL                                                                                 \
  "name: bowl\nparams: {x: 1, n: 1, shape: flat, optimiser: cma_es}\nrun: {duration: 1}\n"    \
  "blocks: {f: {type: source, value: \"($x - 0.3)^2 + ($n - 7)^2/50 + uniform(0, 1e-4)\"}}\n" \
  "probes: {f: {from: f, store: false}}\nmetrics: {loss: {type: mean, of: f}, gain: -loss}\n"
#define RANGES "params: {x: {from: -1, to: 1}, n: {from: 1, to: 20, integer: true}}"
#define SEARCH(keys) MODEL "study: {seeds: 2, search: {" keys "}}\n"
#define USUAL SEARCH("minimise: loss, optimiser: $optimiser, trials: 150, confirm: 4, " RANGES)
#define DUMP                                                                                     \
  "tectum query --format csv 'SELECT experiment, variant, seed, value FROM results ORDER BY 1, " \
  "2, 3, 4'"

static void assert_query(Folder *folder, const char *sql, const char *expected) {
  g_assert_cmpint(shell(folder, "sqlite3 results/results.db \"%s\"", sql), ==, 0);
  g_assert_cmpstr(g_strchomp(folder->out), ==, expected);
}

static void the_winner_is_confirmed_on_fresh_seeds(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "s.yaml",
               USUAL
               "expect: [mean(loss) < 1e-3, {against: start, that: all(loss < against.loss)}]");
  g_assert_cmpint(shell(folder, "tectum test s.yaml"), ==, 0);
  assert_contains(folder->out, "150 trials on 2 seeds, of which 0 failed");
  assert_query(folder, "SELECT experiment, min(seed), max(seed) FROM results GROUP BY 1",
               "bowl|0|1\nbowl-confirm|2|5");
  assert_query(folder,
               "SELECT DISTINCT 'best, ' || variant = (SELECT min(variant) FROM results WHERE "
               "experiment = 'bowl-confirm') "
               "FROM results WHERE experiment = 'bowl' AND metric = 'loss' GROUP BY variant ORDER "
               "BY avg(value) LIMIT 1",
               "1");
}

static void every_optimiser_can_search(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "s.yaml", SEARCH("maximise: gain, optimiser: $optimiser, trials: 90, confirm: 2, " RANGES) "expect: [{against: start, that: mean(loss) < 0.2*mean(against.loss)}]");
  g_assert_cmpint(
      shell(folder,
            "tectum test s.yaml --set 'optimiser=[cma_es, nm_dual, nm_softmix, nm_dual_basic, "
            "nm_softmix_basic, traditional, differential_evolution, random_search]'"),
      ==, 0);
}

static void a_search_resumes_and_extends(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "s.yaml", USUAL);
  g_assert_cmpint(shell(folder, "tectum run s.yaml --jobs 1 && " DUMP " >whole && rm -r results"),
                  ==, 0);
  g_assert_cmpint(
      shell(folder, "sed 's/trials: 150/trials: 40/' s.yaml >short.yaml && tectum run short.yaml"),
      ==, 0);
  g_assert_cmpint(shell(folder, "tectum run s.yaml --jobs 2"), ==, 0);
  g_assert_null(strstr(folder->err, " 0 already stored"));
  g_assert_cmpint(shell(folder, DUMP " | cmp - whole && tectum run s.yaml"), ==, 0);
  assert_contains(folder->err, " 0 runs computed");
}

static void no_seed_of_a_search_is_among_those_that_confirm_it(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "s.yaml", SEARCH("minimise: loss, trials: 9, confirm: 4, " RANGES));
  g_assert_cmpint(shell(folder, "tectum run s.yaml && tectum run s.yaml --seeds 4"), ==, 0);
  assert_query(folder, "SELECT experiment, min(seed), max(seed) FROM results GROUP BY 1",
               "bowl|0|3\nbowl-confirm|4|7");
}

static void check_describes_the_search(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "s.yaml", USUAL);
  g_assert_cmpint(shell(folder, "tectum check s.yaml --set n=2"), ==, 0);
  assert_contains(folder->out, "cma_es minimise loss in 150 trials");
  assert_contains(folder->out, "varies:\n  x: {from: -1, to: 1}\nThe plan");
}

static void set_pins_a_searched_parameter(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "s.yaml", USUAL);
  g_assert_cmpint(shell(folder, "tectum run s.yaml --set n=2"), ==, 0);
  assert_query(folder, "SELECT DISTINCT params ->> 'n' FROM results", "2");
}

static void failed_trials_rank_last_and_are_counted(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(
      folder, "s.yaml",
      "params: {x: 1}\nrun: {duration: 3}\nblocks: {s: {type: state, variables: {y: 0}, update: y "
      "= sqrt($x)}}\n"
      "probes: {y: s}\nmetrics: {y: {type: final, of: y}}\nexpect: [y < 0.3]\n"
      "study: {search: {minimise: y, trials: 60, confirm: 1, params: {x: {from: -1, to: 2}}}}");
  g_assert_cmpint(shell(folder, "tectum test s.yaml"), ==, 0);
  assert_contains(folder->out, "The first that failed was x=-");
  assert_query(folder, "SELECT DISTINCT status, params ->> 'x' < 0 FROM results ORDER BY 1",
               "done|0\nfailed|1");
  g_assert_cmpint(shell(folder, "sed -i 's/to: 2/to: -0.5/' s.yaml && tectum run s.yaml"), ==, 1);
  assert_contains(folder->err, "every trial failed");
}

static void mistakes_are_refused(void) {
  static const char *const CASES[][2] = {
      {SEARCH("trials: 9, " RANGES), "either `minimise` or `maximise`"},
      {SEARCH("minimise: los, trials: 9, " RANGES), "did you mean `loss`"},
      {SEARCH("minimise: loss, " RANGES), "needs `trials`"},
      {SEARCH("minimise: loss, trials: 1e9, " RANGES), "past the limit"},
      {SEARCH("minimise: loss, trials: 9, params: {y: [1, 2]}"), "has no parameter `y`"},
      {SEARCH("minimise: loss, trials: 9, params: {x: [a, b]}"), "unknown name"},
      {SEARCH("minimise: loss, trials: 9, optimiser: cmaes, " RANGES), "did you mean `cma_es`"},
      {SEARCH("minimise: loss, trials: 9, optimiser: {type: cma_es, bounds: [0, 9]}, " RANGES),
       "`bounds` follows from"},
      {MODEL "study: {grid: {n: [1, 2]}, search: {minimise: loss, trials: 9, " RANGES "}}",
       "already varies `n`"},
      {MODEL "study: {variants: {a: {shape: b}}, search: {minimise: loss, trials: 9, " RANGES "}}",
       "cannot have named variants"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) assert_refused(CASES[i][0], NULL, CASES[i][1]);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(the_winner_is_confirmed_on_fresh_seeds);
  ADD_TEST(every_optimiser_can_search);
  ADD_TEST(a_search_resumes_and_extends);
  ADD_TEST(no_seed_of_a_search_is_among_those_that_confirm_it);
  ADD_TEST(check_describes_the_search);
  ADD_TEST(set_pins_a_searched_parameter);
  ADD_TEST(failed_trials_rank_last_and_are_counted);
  ADD_TEST(mistakes_are_refused);
  return g_test_run();
}
