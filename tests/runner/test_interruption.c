// Studies that are stopped, killed, shared or out of space lose nothing and double nothing.
#include <signal.h>
#include <string.h>

#include "runner/command.h"

#define MANY WALK "study: {grid: {drift: [0, 1]}, seeds: 600}\n"
#define DB "results/results.db"
// Learns, draws and records for long enough to be stopped on the way.
#define LONG                                                                          \
  "params: {trials: 40}\nrun: {dt: 1 ms, save_weights: true}\n"                       \
  "blocks:\n  x: {type: noise}\n  a: {type: ensemble, neurons: 100, dimensions: 1}\n" \
  "  error: {type: sum}\n  rule: {type: pes}\n"                                       \
  "connections:\n  - {from: x, to: a}\n  - {from: x, to: error, transform: -1}\n"     \
  "  - {from: a, to: error, function: 0, synapse: 5 ms, learn: rule}\n"               \
  "  - {from: error, to: rule.error}\n"                                               \
  "phases: [{name: learn, duration: 10 s, repeat: $trials}]\n"                        \
  "probes: {error: {from: error, every: 4 ms}}\n"                                     \
  "metrics: {error: {type: rms, of: error, phase: learn, per: trial}}\n"
// Waits for a condition, for as long as the last job in the background lives.
#define UNTIL(condition) "until " condition " || ! kill -0 $!; do sleep 0.002; done 2>/dev/null; "

static void kills_lose_and_double_nothing(void) {
  g_autoptr(Folder) folder = folder_with(MANY);
  gint64 start = g_get_monotonic_time();
  succeeds(folder, "tectum run s.yaml --db whole.db");
  gint64 span = g_get_monotonic_time() - start;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int i = 0; i < 12; i++) {
    shell(folder, "timeout -s KILL %de-6 tectum run s.yaml",
          (int)(g_rand_double_range(random, 0.05, 0.7) * (double)span));
    g_assert_null(strstr(folder->err, "error"));
  }
  succeeds(folder, "tectum run s.yaml");
  assert_same_contents(folder, DB, "whole.db");
}

static void four_processes_share_a_database(void) {
  g_autoptr(Folder) folder = folder_with(MANY);
  succeeds(folder, "tectum run s.yaml --db whole.db --seeds 150");
  succeeds(folder,
           "timeout -s KILL 0.02 tectum run s.yaml --seeds 150 & "
           "printf '%%s\\n' 1/1 1/1 1/2 2/2 | xargs -P 4 -n 1 tectum run s.yaml --seeds 150 "
           "--shard && wait");
  assert_same_contents(folder, DB, "whole.db");
  assert_sql(folder, "SELECT count(*) FROM revisions", "1");
}

// A limit on the size of files stands in for a full disk.
static void a_full_disk_is_a_clear_error(void) {
  g_autoptr(Folder) folder = folder_with(MANY);
  succeeds(folder,
           "tectum run s.yaml --db whole.db && tectum run s.yaml --seeds 5 && cp " DB " early.db");
  fails(folder, "File too large", "ulimit -f 300; tectum run s.yaml");
  assert_sql(folder,
             "ATTACH 'early.db' AS early; SELECT count(*) FROM (SELECT * FROM early.traces "
             "INTERSECT SELECT * FROM traces)",
             "10");
  fails(folder, "TMPDIR",
        "ulimit -f 300; tectum run s.yaml --seeds 1 --set steps=1e5 --db other.db");
  succeeds(folder, "tectum run s.yaml");
  assert_same_contents(folder, DB, "whole.db");
}

static void an_interrupt_keeps_what_finished(void) {
  g_autoptr(Folder) folder = folder_with(
      "params: {steps: 1}\nrun: {duration: $steps}\nblocks: {x: {type: noise}}\nstudy: {grid: "
      "{steps: [1, 2, 1e13]}}");
  exits(folder, 128 + SIGINT,
        "tectum run s.yaml --jobs 1 & " UNTIL(
            "[[ $(tectum list s | grep -c done) == 2 ]]") "kill -INT $!; wait $!");
  assert_contains(folder->err, "stopped with 2 of 3 runs stored");
  g_assert_false(folder_has(folder, DB "-wal"));
  fails(folder, "failed: past the time limit of 0.01 s", "tectum run s.yaml --time-limit 10ms");
  assert_contains(folder->err, "2 already stored");
  prints(folder, "1 were skipped", "tectum replay");
}

#define START_AND_SAVE                                        \
  "touch mark; tectum run s.yaml --checkpoint 10ms & " UNTIL( \
      "[[ $(find results -name '*.state' -newer mark) ]]")

static void a_long_run_resumes_to_the_same_bits(void) {
  g_autoptr(Folder) folder = folder_with(LONG);
  succeeds(folder, "tectum run s.yaml --db whole.db");
  exits(folder, 128 + SIGKILL, START_AND_SAVE "kill -KILL $!; wait $!");
  exits(folder, 128 + SIGTERM, START_AND_SAVE "kill -TERM $!; wait $!");
  assert_sql(folder, "SELECT count(*) FROM runs", "0");
  succeeds(folder, "cp -r results copied");
  says(folder, "1 went on from a checkpoint", "tectum run s.yaml");
  assert_same_contents(folder, DB, "whole.db");
  g_assert_false(folder_has(folder, DB ".checkpoints"));
  // A checkpoint that is not the file we wrote is not trusted.
  says(folder, "0 already stored\n", "tectum run s.yaml --db copied/results.db");
  assert_same_contents(folder, "copied/results.db", "whole.db");
}

static void a_half_written_checkpoint_goes_when_its_run_is_stored(void) {
  g_autoptr(Folder) folder = folder_with(LONG);
  exits(folder, 128 + SIGKILL, START_AND_SAVE "kill -KILL $!; wait $!");
  succeeds(folder, "rm " DB ".checkpoints/*.state; tectum run s.yaml");
  g_assert_false(folder_has(folder, DB ".checkpoints"));
}

static void deleting_a_study_removes_its_checkpoints(void) {
  g_autoptr(Folder) folder = folder_with(LONG);
  exits(folder, 128 + SIGKILL, START_AND_SAVE "kill -KILL $!; wait $!");
  succeeds(folder, "tectum delete s --yes");
  g_assert_false(folder_has(folder, DB ".checkpoints"));
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(kills_lose_and_double_nothing);
  ADD_TEST(four_processes_share_a_database);
  ADD_TEST(a_full_disk_is_a_clear_error);
  ADD_TEST(an_interrupt_keeps_what_finished);
  ADD_TEST(a_long_run_resumes_to_the_same_bits);
  ADD_TEST(a_half_written_checkpoint_goes_when_its_run_is_stored);
  ADD_TEST(deleting_a_study_removes_its_checkpoints);
  return g_test_run();
}
