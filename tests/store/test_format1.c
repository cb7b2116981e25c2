// format1.db must stay readable by every later version. It holds two revisions of a
// study of three variants, one of which fails, and three seeds, with traces and curves.
#include "runner/command.h"

static Folder *folder_with_copy(void) {
  Folder *folder = folder_new();
  succeeds(folder, "mkdir results && cp $PROJECT/tests/store/format1.db results/results.db");
  return folder;
}

static void it_is_listed_compared_and_exported(void) {
  g_autoptr(Folder) folder = folder_with_copy();
  prints(folder, "ramp,2,3,9,3,", "tectum list --format csv");
  prints(folder, "\nlast,slope=2,3,0,0,28.666666666666668,16.1634477",
         "tectum compare --metric last --baseline slope=1 --format csv");
  prints(folder, "params.start: 0 -> 10", "tectum compare --against 1");
  prints(folder, "\n13,ramp,slope=2,0,done,,2,10,34,22\n", "tectum export");
  prints(folder, "t,x\n0,10\n1,13\n2,16\n3,19\n4,22\n", "tectum export --run 10 --probe x");
  prints(folder, "top,climb,0,13\ntop,climb,1,19\n", "tectum export --run 10 --curves");
  succeeds(folder, "cmp results/results.db $PROJECT/tests/store/format1.db");
}

static void it_is_merged_and_extended(void) {
  g_autoptr(Folder) folder = folder_with_copy();
  says(folder, "18 runs added", "tectum merge results/results.db --db merged.db");
  assert_same_contents(folder, "merged.db", "results/results.db");
  folder_write(folder, "s.yaml", WALK);
  succeeds(folder, "tectum run s.yaml");
  assert_sql(folder, "SELECT count(*) FROM runs", "19");
}

// A change to the schema needs a new format number, and a way to read this one.
static void its_schema_is_the_present_one(void) {
  g_autoptr(Folder) folder = folder_with_copy();
  folder_write(folder, "s.yaml", WALK);
  succeeds(folder,
           "tectum run s.yaml --db new.db && q='PRAGMA user_version; SELECT sql FROM sqlite_schema "
           "ORDER BY name' && "
           "diff <(sqlite3 new.db \"$q\") <(sqlite3 results/results.db \"$q\")");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(it_is_listed_compared_and_exported);
  ADD_TEST(it_is_merged_and_extended);
  ADD_TEST(its_schema_is_the_present_one);
  return g_test_run();
}
