// What is computed again, and what is not: identities, revisions, deleting and replaying.
#include "runner/command.h"

#define WITH_DATA                                                                      \
  "params: {data: {file: data.csv}, gain: 1}\nrun: {duration: 3}\ninclude: lib.yaml\n" \
  "blocks: {x: {type: source, value: $gain*$data}, y: {type: twice}}\n"                \
  "connections: [{from: x, to: y}]\nprobes: {y: y}\nmetrics: {y: {type: max, of: y}}\n"

static Folder *folder_with_data(void) {
  Folder *folder = folder_new();
  folder_write(folder, "in/s.yaml", WITH_DATA);
  folder_write(folder, "in/data.csv", "1,2\n");
  folder_write(folder, "in/lib.yaml",
               "modules: {twice: {inputs: {x: f}, outputs: {y: f}, blocks: {f: {type: function, "
               "value: 2*x}}}}");
  return folder;
}

static void edits_that_change_no_result_rerun_nothing(void) {
  g_autoptr(Folder) folder = folder_with(WALK "study: {seeds: 3}\n");
  says(folder, "3 runs computed", "tectum run s.yaml");
  says(folder, "0 runs computed",
       "printf '# A note\\nabout: Why.\\nexpect: [last < 99]\\n' >>s.yaml; tectum run s.yaml");
  says(folder, "0 runs computed",
       "mkdir other; cp s.yaml other; tectum run other/s.yaml --set scale=1.0");
  says(folder, "1 run computed", "tectum run s.yaml --seeds 4");
  says(folder, "3 runs computed", "tectum run s.yaml --set 'drift=[0, 1]'");
  assert_sql(folder,
             "SELECT revision, variant, count(DISTINCT run_id) FROM all_results GROUP BY 1, 2",
             "1|drift=0|4\n1|drift=1|3");
  says(folder, "0 runs computed", "sed -i 's/seeds: 3/seeds: 2/' s.yaml; tectum run s.yaml");
  assert_sql(folder, "SELECT count(DISTINCT run_id) FROM results", "2");
}

static void edits_of_the_model_or_its_files_make_a_revision(void) {
  g_autoptr(Folder) folder = folder_with_data();
  static const char *const EDITS[][2] = {{"true", "1|4.0"},
                                         {"echo 1,3 >in/data.csv", "2|6.0"},
                                         {"sed -i 's/2\\*x/3*x/' in/lib.yaml", "3|9.0"},
                                         {"sed -i 's/gain: 1/gain: 2/' in/s.yaml", "4|18.0"}};
  for (size_t i = 0; i < G_N_ELEMENTS(EDITS); i++) {
    says(folder, "1 run computed", "%s; tectum run in/s.yaml", EDITS[i][0]);
    assert_sql(folder, "SELECT revision, value FROM results, present_revisions", EDITS[i][1]);
  }
  prints(folder, "data.csv: sha256 ", "tectum compare --revision 2 --against 1");
  prints(folder, "  params.gain: 1 -> 2\n  modules.twice.blocks.f.value: 2*x -> 3*x\n",
         "tectum compare --against 2");
  says(folder, "0 runs computed", "sed -i 's/gain: 2/gain: 1/' in/s.yaml; tectum run in/s.yaml");
  prints(folder, "s,3,yes,1,1,0", "tectum list --revisions --format csv");
  // Runs on the old data do not pool with these, although their variant is another.
  succeeds(
      folder,
      "echo 1,4 >in/data.csv; cd in; tectum run s.yaml --set gain=5 --db ../results/results.db");
  assert_sql(folder, "SELECT variant FROM results", "gain=5");
}

static void an_objective_program_is_part_of_the_identity(void) {
  g_autoptr(Folder) folder = folder_with(
      "run: {duration: 2}\nblocks: {x: {type: source, value: 1}, f: {type: objective, program: "
      "f}}\n"
      "connections: [{from: x, to: f}]\nprobes: {f: f.best}\nmetrics: {f: {type: final, of: f}}");
  folder_write(folder, "f.sh", "touch ran; while read -r x; do echo 5; done");
  refuses(folder, "--objective f=COMMAND", "tectum run s.yaml");
  says(folder, "1 run computed", "tectum run s.yaml --objective 'f=sh f.sh'");
  says(folder, "0 runs computed", "tectum run s.yaml --objective 'f=sh f.sh' --objective g=unused");
  says(folder, "1 run computed", "sed -i s/5/6/ f.sh; tectum run s.yaml --objective 'f=sh f.sh'");
  assert_sql(folder, "SELECT value FROM results", "6.0");
  exits(folder, 1, "rm ran; tectum replay 2");
  assert_contains(folder->out, "it needs `--objective f=COMMAND`");
  g_assert_false(folder_has(folder, "ran"));
  succeeds(folder, "tectum replay 2 --objective 'f=sh f.sh'");
  g_assert_null(strstr(folder->out, "note:"));
  exits(folder, 1, "tectum replay 1 --objective 'f=sh f.sh'");
  assert_contains(folder->out, "note: another program `f`");

  const char *logging = "tectum run s.yaml --objective 'f=sh f.sh --table=t 2> log'";
  says(folder, "1 run computed", "echo 1 >t; %s", logging);
  says(folder, "0 runs computed", "echo more >>log; %s", logging);
  says(folder, "1 run computed", "echo 2 >t; %s", logging);
}

static void parameters_are_told_apart_by_meaning(void) {
  g_autoptr(Folder) folder = folder_with(
      "params: {a: 1, b: 2, pick: min, large: zeros(2000)}\nblocks: {x: {type: source, value: $b + "
      "0*$a}}\n"
      "phases: [{name: go, duration: 2, set: {a: 5}}]\nprobes: {x: x}\nmetrics: {x: {type: $pick, "
      "of: x}}");
  succeeds(folder, "tectum run s.yaml");
  assert_sql(folder, "SELECT params, value FROM results",
             "{\"a\":1,\"b\":2,\"pick\":\"min\",\"large\":\"zeros(2000)\"}|2.0");
  succeeds(folder, "sed -i 's/b: 2/b: 2*$a/' s.yaml; tectum run s.yaml");
  assert_sql(folder, "SELECT value FROM results", "10.0");
}

static void a_rerun_can_be_forced(void) {
  g_autoptr(Folder) folder = folder_with(WALK "study: {seeds: 2}");
  succeeds(folder, "tectum run s.yaml && cp results/results.db before.db");
  assert_sql(folder, "UPDATE metrics SET value = 0", "");
  says(folder, "2 runs computed", "tectum run s.yaml --force");
  assert_same_contents(folder, "results/results.db", "before.db");
}

static void deleting_keeps_what_others_use(void) {
  g_autoptr(Folder) folder = folder_with(WALK);
  succeeds(folder, "cp s.yaml t.yaml; tectum run s.yaml --seeds 3 && tectum run t.yaml");
  refuses(folder, "would delete 2 runs", "tectum delete s </dev/null");
  prints(folder, "deleted 2 runs", "tectum delete s --yes");
  assert_sql(folder, "SELECT DISTINCT experiment, seed FROM results", "t|0");
  succeeds(folder,
           "sed -i 's/drift: 0/drift: 1/' t.yaml; tectum run t.yaml && tectum delete t --revision "
           "2 --yes && tectum replay");
  assert_sql(folder, "SELECT revision FROM present_revisions", "1");
  succeeds(folder, "tectum delete t --yes");
  assert_sql(folder,
             "SELECT count(*) FROM (SELECT 1 FROM runs UNION ALL SELECT 1 FROM traces UNION ALL "
             "SELECT 1 FROM inputs)",
             "0");
}

static void replay_needs_only_the_database(void) {
  g_autoptr(Folder) folder = folder_with_data();
  folder_write(folder, "data.csv", "7,8\n");
  succeeds(folder,
           "tectum run in/s.yaml --set 'gain=[1, 2]' && tectum run in/s.yaml --set 'data={file: "
           "data.csv}'");
  assert_sql(folder, "SELECT max(value) FROM all_results", "16.0");
  prints(folder, "3 of 3 runs are bit-identical",
         "mv results/results.db .; rm -r in data.csv; tectum replay --db results.db");
}

static void replay_measures_differences(void) {
  g_autoptr(Folder) folder = folder_with(WALK "study: {seeds: 4}");
  succeeds(folder, "tectum run s.yaml");
  assert_sql(folder,
             "UPDATE metrics SET value = value + 0.25 WHERE run_id = 1 AND metric = 'last';"
             "UPDATE traces SET data = (SELECT data FROM traces WHERE run_id = 4) WHERE run_id = 2;"
             "DELETE FROM curves WHERE run_id = 3 AND trial = 1; UPDATE platforms SET cpu = 'Z80'",
             "");
  exits(folder, 1, "tectum replay");
  assert_contains(folder->out, "note: another CPU: `Z80` then");
  assert_contains(folder->out, "run 1: differs in 1 of 86 numbers, by at most 0.25 (in last)");
  assert_contains(folder->out, "run 2: differs in 40 of 86 numbers");
  assert_contains(folder->out, "run 3: differs; other trials in the curve of top");
  assert_contains(folder->out, "1 of 4 runs are bit-identical, 3 differ");
  succeeds(folder, "tectum replay 4");
}

static void shards_merge_into_the_whole(void) {
  g_autoptr(Folder) folder = folder_with(WALK "study: {grid: {drift: [2, 1]}, seeds: 4}");
  succeeds(folder,
           "tectum run s.yaml --db whole.db; for i in 0 1 2; do tectum run s.yaml --shard $i/3 "
           "--db $i.db; done");
  says(folder, "0 runs computed", "tectum run s.yaml --shard 3/3 --db 0.db");
  says(folder, "0.db: 2 runs added, 0 already stored", "tectum merge 0.db 1.db 2.db");
  says(folder, "whole.db: 0 runs added, 8 already stored",
       "tectum merge 1.db whole.db results/results.db");
  assert_same_contents(folder, "results/results.db", "whole.db");
  assert_sql(folder, "SELECT count(DISTINCT origin), min(origin) FROM runs", "8|0.db#1");
  succeeds(folder, "cmp <(tectum compare) <(tectum compare --db whole.db) && tectum replay");
  says(folder, "0 runs computed", "tectum run s.yaml");
  // A database of an older revision adds its runs, but does not become the present one.
  succeeds(folder,
           "sed -i 's/scale: 1/scale: 2/' s.yaml; tectum run s.yaml --db new.db && tectum merge "
           "whole.db --db new.db");
  g_assert_cmpstr(
      sql_in(folder, "new.db",
             "SELECT DISTINCT params ->> 'scale', (SELECT count(*) FROM runs) FROM results"),
      ==, "2|16");
}

static void a_job_runs_from_its_snapshot(void) {
  g_autoptr(Folder) folder = folder_with_data();
  prints(folder, "3 runs in 2 tasks, 1 already stored",
         "tectum run in/s.yaml && tectum submit in/s.yaml --seeds 4 --tasks 2 --dry-run");
  succeeds(
      folder,
      "rm -r in; for i in 1 2; do SLURM_ARRAY_TASK_ID=$i results/*.jobs/*/task.sh || exit; done; "
      "results/*.jobs/*/merge.sh");
  assert_sql(folder, "SELECT count(*), count(origin) FROM runs", "4|3");
  assert_sql(folder, "SELECT count(*) FROM results", "4");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(edits_that_change_no_result_rerun_nothing);
  ADD_TEST(edits_of_the_model_or_its_files_make_a_revision);
  ADD_TEST(an_objective_program_is_part_of_the_identity);
  ADD_TEST(parameters_are_told_apart_by_meaning);
  ADD_TEST(a_rerun_can_be_forced);
  ADD_TEST(deleting_keeps_what_others_use);
  ADD_TEST(replay_needs_only_the_database);
  ADD_TEST(replay_measures_differences);
  ADD_TEST(shards_merge_into_the_whole);
  ADD_TEST(a_job_runs_from_its_snapshot);
  return g_test_run();
}
