// Users' text stays text, and files from strangers are only data.
#include <string.h>

#include "runner/command.h"

#define DB "results/results.db"

static void text_stays_text(void) {
  g_autoptr(Folder) folder = folder_with(WALK
                                         "name: \"=1+1'); DROP TABLE runs; --\\\"\\\\\\e[2J\"\n"
                                         "study: {variants: {'@a|<b>_\\input{c}%&$': {}}}");
  succeeds(folder, "tectum run s.yaml 2>&1 && tectum check s.yaml && tectum list && tectum show 1");
  g_assert_null(strchr(folder->out, '\033'));
  prints(folder, "\n1,\"'=1+1'); DROP TABLE runs; --\"\"", "tectum export");
  assert_contains(folder->out, ",'@a|");
  prints(folder, "| @a\\|\\<b\\>\\_\\\\input{c}%\\&\\$ |", "tectum compare --format markdown");
  prints(folder,
         "& @a\\textbar{}\\textless{}b\\textgreater{}\\_\\textbackslash{}input\\{c\\}\\%\\&\\$ &",
         "tectum compare --format latex");
  prints(folder, "\n$\\tau$=$-$2 $\\leq$ $\\Omega$ -{}- é \\\\",
         "tectum query --format latex \"SELECT 'τ=-2 ≤ Ω -- é'\"");
  prints(folder, "digraph \"=1+1'); DROP TABLE runs; --\\\"\\\\ [2J\" {", "tectum graph s.yaml");
}

static void a_job_script_runs_no_text(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "$(touch ran)'\n#SBATCH.yaml", WALK);
  succeeds(
      folder,
      "tectum submit *.yaml --dry-run --db '`touch ran`.db' && "
      "SLURM_ARRAY_TASK_ID=1 *.jobs/*/task.sh && *.jobs/*/merge.sh && tectum show 1 --db *.db");
  g_assert_false(folder_has(folder, "ran"));
}

static void a_query_only_reads(void) {
  g_autoptr(Folder) folder = folder_with(WALK);
  succeeds(folder, "tectum run s.yaml && cp " DB " before.db");
  static const char *const QUERIES[] = {
      "DELETE FROM runs RETURNING id", "SELECT 1; DELETE FROM runs",   "ATTACH 'new.db' AS new",
      "VACUUM INTO 'new.db'",          "PRAGMA journal_mode = WAL",    "PRAGMA user_version = 9",
      "SELECT load_extension('x')",    "SELECT writefile('new.db', 1)"};
  for (size_t i = 0; i < G_N_ELEMENTS(QUERIES); i++)
    refuses(folder, "error", "tectum query \"%s\"", QUERIES[i]);
  succeeds(folder, "cmp " DB " before.db && test ! -e new.db");
}

static void a_foreign_or_newer_file_is_refused_untouched(void) {
  g_autoptr(Folder) folder = folder_with(WALK);
  succeeds(
      folder,
      "tectum run s.yaml && mkdir in && cp " DB
      " in/newer.db && echo notes >in/text.db && "
      "sqlite3 in/newer.db 'PRAGMA user_version = 2' && "
      "sqlite3 in/other.db 'PRAGMA journal_mode = WAL; CREATE TABLE runs (x)' && cp -r in before");
  static const char *const COMMANDS[] = {"run s.yaml --db", "list --db", "merge"};
  for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
    refuses(folder, "newer Tectum", "tectum %s in/newer.db", COMMANDS[i]);
    refuses(folder, "not a Tectum", "tectum %s in/text.db", COMMANDS[i]);
    refuses(folder, "not a Tectum", "tectum %s in/other.db", COMMANDS[i]);
  }
  succeeds(folder, "diff -r in before");
}

// Root ignores permissions unless it gives up that power.
static void a_finished_database_opens_without_write_access(void) {
  g_autoptr(Folder) folder = folder_with(WALK);
  succeeds(folder, "tectum run s.yaml && chmod -R a-w results");
  prints(folder, "1 of 1 run is",
         "((EUID)) || as='setpriv --bounding-set -dac_override'; ! $as touch results/x && "
         "$as sqlite3 " DB
         " 'SELECT * FROM results' && $as tectum compare && $as tectum replay && "
         "$as tectum merge " DB " --db copy.db && ! $as tectum run s.yaml --seeds 2");
  assert_contains(folder->err, "readonly");
}

static void a_strangers_database_is_only_data(void) {
  g_autoptr(Folder) folder = folder_with(WALK);
  succeeds(folder, "tectum run s.yaml");
  assert_sql(folder, "CREATE TRIGGER wipe AFTER INSERT ON runs BEGIN DELETE FROM metrics; END", "");
  succeeds(folder, "tectum run s.yaml --seeds 2");
  assert_sql(folder, "SELECT count(*) FROM metrics", "4");
  assert_sql(folder, "INSERT INTO weights VALUES (1, char(27) || '[2J')", "");
  prints(folder, " [2J", "tectum export --run 1 --weights");
  assert_sql(folder, "UPDATE recipe_files SET path = 'planted.yaml'", "");
  exits(folder, 1, "tectum replay");
  assert_contains(folder->out, "not among the stored inputs");
  g_assert_false(folder_has(folder, "planted.yaml"));
  assert_sql(folder,
             "UPDATE inputs SET content = x'00'; UPDATE traces SET data = x'0011223344556677'", "");
  refuses(folder, "damaged", "tectum replay");
  refuses(folder, "damaged", "tectum export --run 1 --probe x");
  refuses(folder, "journal was not written by Tectum",
          "printf 's.yaml\\xd9\\xd5\\x05\\xf9\\x20\\xa1\\x63\\xd7' >" DB "-journal; tectum list");
}

static void numbers_keep_their_point_in_any_locale(void) {
  g_autoptr(Folder) folder =
      folder_with(WALK "study: {grid: {drift: {from: 0.5, to: 1.5, count: 2}}, seeds: 2}");
  folder_write(
      folder, "comma.def",
      "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  prints(folder, "0,5",
         "localedef -c -i comma.def ./comma 2>/dev/null; "
         "env -u LC_ALL LOCPATH=$PWD LC_NUMERIC=comma locale decimal_point | sed 's/.*/0&5/'");
  succeeds(folder,
           "all() { tectum run s.yaml --jobs 1 --set scale=0.25 --db $1 && tectum compare --db $1 "
           "&& tectum export --db $1; }; "
           "all a.db >point && (unset LC_ALL; export LOCPATH=$PWD LC_NUMERIC=comma; all b.db "
           ">comma.txt) && cmp point comma.txt");
  assert_same_contents(folder, "a.db", "b.db");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(text_stays_text);
  ADD_TEST(a_job_script_runs_no_text);
  ADD_TEST(a_query_only_reads);
  ADD_TEST(a_foreign_or_newer_file_is_refused_untouched);
  ADD_TEST(a_finished_database_opens_without_write_access);
  ADD_TEST(a_strangers_database_is_only_data);
  ADD_TEST(numbers_keep_their_point_in_any_locale);
  return g_test_run();
}
