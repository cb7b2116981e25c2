// Each command, its help, and the exit statuses.
#include <string.h>
#include <sys/resource.h>

#include "runner/command.h"

static void every_command_has_help(void) {
  g_autoptr(Folder) folder = folder_new();
  prints(folder, "tectum 0.", "tectum --version");
  refuses(folder, "Usage: tectum COMMAND", "tectum");
  refuses(folder, "did you mean `compare`?", "tectum compair");
  prints(folder, "replay", "tectum --help | awk '/^  [a-z]/ {print $1}'");
  g_auto(GStrv) names = g_strsplit(g_strchomp(folder->out), "\n", -1);
  for (char **name = names; *name; name++) {
    g_autofree char *usage = g_strconcat("tectum ", *name, NULL);
    prints(folder, usage, "%s --help", usage);
    refuses(folder, "--help", "%s --no-such-option", usage);
  }
  g_assert_false(folder_has(folder, "results"));
}

static void a_study_is_run_and_read(void) {
  g_autoptr(Folder) folder =
      folder_with(WALK "about: A walk.\nstudy: {grid: {drift: [0, 1]}, seeds: 3}");
  prints(folder, "2 variants x 3 seeds", "tectum check s.yaml");
  prints(folder, "digraph \"s\"", "tectum graph s.yaml");
  prints(folder, "lowpass", "tectum blocks");
  g_assert_false(folder_has(folder, "results"));
  prints(folder, "drift=1     3       0", "tectum run s.yaml --jobs 1");
  assert_contains(folder->err, "6 runs computed");
  assert_sql(
      folder,
      "SELECT experiment, variant, seed, status, params, metric FROM results WHERE run_id = 5",
      "s|drift=1|1|done|{\"drift\":1,\"scale\":1,\"steps\":20}|last\n"
      "s|drift=1|1|done|{\"drift\":1,\"scale\":1,\"steps\":20}|top");
  assert_sql(folder, "SELECT metric, phase, trial FROM curves WHERE run_id = 1",
             "top|go|0\ntop|go|1");
  prints(folder, "s,1,2,6,0,", "tectum list --format csv");
  prints(folder, "5,drift=1,1,done", "tectum list s --format csv");
  prints(folder, "[{\"n\": 12}]", "tectum query 'SELECT count(*) n FROM results' --format json");
  prints(
      folder, "\n2.5,2.5,1.2909944487358056\n",
      "tectum query --format csv 'SELECT median(id), iqm(id), stdev(id) FROM runs WHERE id < 5'");
  static const char *const FACTS[] = {"identity", "sources", "compiler", "cpu",
                                      "GSL",      "s.yaml",  "top"};
  for (size_t i = 0; i < G_N_ELEMENTS(FACTS); i++) prints(folder, FACTS[i], "tectum show 5");
  succeeds(folder, "tectum show 5 --spec >again.yaml");
  says(folder, "0 runs computed", "tectum run again.yaml --seeds 3");
  succeeds(folder,
           "for query in \"$PROJECT\"/results/*.sql; do tectum query @$query || exit; done");
}

static void the_manuals_queries_run(void) {
  g_autoptr(Folder) folder = folder_new();
  prints(folder, "median(value)",
         "cp -r $PROJECT/results/*.sql . && tectum run $PROJECT/experiments/nef/square.yaml "
         "--seeds 2 && mv *.sql results && "
         "sed -n '/^```sh$/,/^```$/{/```/!p}' $PROJECT/docs/database.md | bash -e");
}

static void mistakes_exit_with_2_and_write_nothing(void) {
  g_autoptr(Folder) folder = folder_with(WALK);
  folder_write(folder, "bad.yaml",
               "run: {duration: 1}\nblocks: {a: {type: sorce}, b: {type: sum, sise: 1}}");
  folder_write(folder, "typo.txt", "l0\n11\n");
  refuses(folder, "bad.yaml:2:20: error:", "tectum run s.yaml bad.yaml");
  assert_contains(folder->err, "did you mean `size`?");
  static const char *const CASES[][2] = {{"run none.yaml", "cannot read"},
                                         {"run", "too few"},
                                         {"run s.yaml --set drif=1", "did you mean `drift`?"},
                                         {"run s.yaml --set drift", "NAME=VALUE"},
                                         {"run s.yaml --seeds 0", "no seeds"},
                                         {"run s.yaml --seeds 2.5", "whole"},
                                         {"run s.yaml --seeds 99999999999", "limit"},
                                         {"run s.yaml --seeds @typo.txt", "`l0` is neither a seed"},
                                         {"run s.yaml --jobs 0", "--jobs"},
                                         {"run s.yaml --shard 3/2", "--shard"},
                                         {"run s.yaml --time-limit 5m", "10min"},
                                         {"run s.yaml --memory 8", "8G"},
                                         {"run s.yaml --objective f", "NAME=COMMAND"},
                                         {"test s.yaml --shard 1/2", "--shard"},
                                         {"submit s.yaml -- --array=1-4", "--tasks"},
                                         {"list", "no database"},
                                         {"compare", "no database"},
                                         {"replay", "no database"},
                                         {"merge none.db", "no database"},
                                         {"delete s --yes", "no database"}};
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++)
    refuses(folder, CASES[i][1], "tectum %s", CASES[i][0]);
  g_assert_false(folder_has(folder, "results"));
  succeeds(folder, "tectum run s.yaml");
  refuses(folder, "no run 9", "tectum show 9");
  refuses(folder, "no run 9", "tectum replay 9");
  refuses(folder, "no experiment", "tectum compare other");
  refuses(folder, "did you mean `last`?", "tectum compare --metric lats");
  refuses(folder, "no revision 4", "tectum compare --against 4");
  refuses(folder, "syntax", "tectum query SELEKT");
  fails(folder, "cannot write the output", "tectum list >/dev/full");
}

static void a_false_claim_exits_with_1(void) {
  g_autoptr(Folder) folder = folder_with(WALK "expect: [last < 1000, last > 1000]");
  exits(folder, 1, "tectum test s.yaml");
  assert_contains(
      folder->out,
      "\nok 1 - s: last < 1000\nnot ok 2 - s: last > 1000\n#   default: false with mean(last) = ");
  g_assert_true(g_str_has_suffix(folder->out, "1..2\n"));
  succeeds(folder, "tectum run s.yaml");
}

static void threads_change_no_bit(void) {
  g_autoptr(Folder) folder = folder_new();
  succeeds(folder,
           "for jobs in 1 2 5; do tectum run $PROJECT/experiments/nef/square.yaml "
           "--seeds 1 --set 'neurons=[30, 70]' --jobs $jobs --db $jobs.db || exit; done");
  assert_same_contents(folder, "1.db", "2.db");
  assert_same_contents(folder, "1.db", "5.db");
}

static void a_diverging_run_fails_alone(void) {
  g_autoptr(Folder) folder = folder_with(
      "params: {rate: 1}\nrun: {duration: 200}\n"
      "blocks: {growth: {type: state, variables: {x: 1}, update: x *= $rate}}\n"
      "probes: {x: growth.x}\nmetrics: {x: {type: final, of: x}}\n"
      "study: {grid: {rate: [1, 1e100, 0.5]}, seeds: 2}\nexpect: [x > 0]");
  fails(folder, "`growth`", "tectum run s.yaml");
  assert_sql(folder, "SELECT variant, status, count(*), count(value) FROM results GROUP BY 1, 2",
             "rate=0.5|done|2|2\nrate=1|done|2|2\nrate=1e100|failed|2|0");
  assert_sql(folder, "SELECT count(*) FROM runs WHERE error LIKE '%growth%t = 4%'", "2");
  fails(folder, "2 runs computed", "tectum test s.yaml");
  assert_contains(folder->out, "rate=1e100: 2 of its runs failed");
  assert_sql(folder, "SELECT count(*) FROM runs", "6");
  prints(folder, "x,rate=1e100,0,2,0,,", "tectum compare --format csv");
  assert_contains(folder->err, "2 runs of s (revision 1) failed");
  prints(folder, "and the same failure", "tectum replay");
}

static long peak_kilobytes(Folder *folder, const char *steps) {
  succeeds(folder, "tectum run s.yaml --set steps=%s", steps);
  struct rusage usage;
  getrusage(RUSAGE_CHILDREN, &usage);
  return usage.ru_maxrss;
}

// In a process of its own, whose children are only these.
static void memory_is_flat_in_time(void) {
#ifdef __SANITIZE_ADDRESS__
  g_test_skip("the sanitiser keeps freed memory");
  return;
#endif
  if (!g_test_subprocess()) {
    g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
    g_test_trap_assert_passed();
    return;
  }
  g_autoptr(Folder) folder = folder_with(
      "params: {steps: 1}\nrun: {duration: $steps}\n"
      "blocks: {x: {type: source, value: t + range(99)}}\nprobes: {x: x}");
  long for_8_megabytes = peak_kilobytes(folder, "1e4");
  g_assert_cmpint(peak_kilobytes(folder, "6e4"), <, for_8_megabytes + 4000);
}

static void runs_that_do_not_fit_together_take_turns(void) {
  g_autoptr(Folder) folder = folder_with(
      "run: {duration: 1}\nblocks: {large: {type: noise, size: 1e6}}\nstudy: {seeds: 2}");
  fails(folder, "`large` needs", "tectum run s.yaml --jobs 2 --memory 6M");
  says(folder, "2 runs computed", "tectum run s.yaml --jobs 2 --memory 12M");
}

static void samples_are_exported(void) {
  g_autoptr(Folder) folder = folder_with(
      "params: {seed: [1, 2], word: a b, y: 0.5}\nrun: {duration: 2}\n"
      "blocks: {x: {type: source, value: '[t, t/3]'}}\nprobes: {x: x}\nmetrics: {y: {type: max, "
      "of: 'x[0]'}}");
  succeeds(folder, "tectum run s.yaml && tectum export --run 1 --probe x >x.csv && cat x.csv");
  g_assert_true(g_str_has_suffix(
      folder->out, "t,x[0],x[1]\n0,0,0\n1,1,0.3333333333333333\n2,2,0.6666666666666666\n"));
  prints(folder, "{\"t\": 1, \"x[0]\": 1, \"x[1]\": 0.3333333333333333}",
         "tectum export --run 1 --probe x --format json");
  prints(folder, "'shape': (3, 3)",
         "tectum export --run 1 --probe x --out x.npy && head -c 128 x.npy | tail -c 118");
  folder_write(
      folder, "read.yaml",
      "run: {duration: 1}\nblocks: {m: {type: source, value: {file: x.npy}}}\nprobes: {m: m}\n"
      "metrics: {m: {type: final, of: 'm[2, 2]'}}\nexpect: [m == 2/3]");
  succeeds(folder, "tectum test read.yaml");
  prints(folder,
         "run_id,experiment,variant,seed,status,error,param.seed,word,param.y,y\n"
         "1,s,default,0,done,,\"[1,2]\",a b,0.5,2\n",
         "tectum export s");
  refuses(folder, "no probe `y`", "tectum export --run 1 --probe y --out x.csv");
  refuses(folder, "save_weights", "tectum export --run 1 --weights --out x.csv");
  prints(folder, "0.6666", "cat x.csv");
  refuses(folder, "it is a database", "tectum export s --out results/../results/results.db");
  refuses(folder, "--probe", "tectum export --run 1");
  assert_sql(folder, "SELECT count(*) FROM runs", "2");
}

static void spikes_and_curves_are_exported(void) {
  g_autoptr(Folder) folder = folder_with(
      "run: {duration: 50 ms, dt: 1 ms}\n"
      "blocks: {a: {type: ensemble, neurons: 2, dimensions: 1, gain: 1, bias: [0, 9]}}\nprobes: "
      "{a: a.spikes}");
  folder_write(folder, "walk.yaml", WALK);
  succeeds(folder, "tectum run s.yaml walk.yaml");
  prints(folder, "t,index\n0.00", "tectum export --run 1 --probe a");
  g_assert_true(g_str_has_suffix(folder->out, ",1\n"));
  prints(folder, "metric,phase,trial,value\ntop,go,0,", "tectum export --run 2 --curves");
}

static void learned_weights_start_another_experiment(void) {
  g_autoptr(Folder) folder = folder_new();
  succeeds(folder,
           "sed 's/^run: .*/run: {dt: 1 ms, save_weights: true}/; s/10 s/4 s/' "
           "$PROJECT/experiments/nef/learner.yaml >a.yaml &&"
           "sed 's/save_weights: true/weights: w.json/; s/^name: .*/name: b/; s/4 s/1 ms/' a.yaml "
           ">b.yaml &&"
           "tectum run a.yaml --seeds 7..7 && tectum export --run 1 --weights --out w.json &&"
           "tectum run b.yaml --seeds 2 && rm w.json && tectum replay");
  assert_sql(folder,
             "SELECT experiment, value < 0.15 FROM results WHERE metric = 'before' ORDER BY 1",
             "b|1\nb|1\nlearner|0");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(every_command_has_help);
  ADD_TEST(a_study_is_run_and_read);
  ADD_TEST(the_manuals_queries_run);
  ADD_TEST(mistakes_exit_with_2_and_write_nothing);
  ADD_TEST(a_false_claim_exits_with_1);
  ADD_TEST(threads_change_no_bit);
  ADD_TEST(a_diverging_run_fails_alone);
  ADD_TEST(memory_is_flat_in_time);
  ADD_TEST(runs_that_do_not_fit_together_take_turns);
  ADD_TEST(samples_are_exported);
  ADD_TEST(spikes_and_curves_are_exported);
  ADD_TEST(learned_weights_start_another_experiment);
  return g_test_run();
}
