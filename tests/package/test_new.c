#include "support/harness.h"

static void the_default_is_commented_and_its_claims_hold(void) {
  g_autoptr(Folder) folder = folder_new();
  g_assert_cmpint(
      shell(folder, "tectum new first && tectum test first.yaml --seeds 2 && cat first.yaml"), ==,
      0);
  assert_contains(folder->out, "\nname: first\n");
  assert_contains(folder->out, "  # ensemble: Neurons that");
  assert_contains(folder->out, "# yaml-language-server: $schema=tectum.schema.json\n");
  g_assert_cmpint(shell(folder, "tectum schema | cmp - tectum.schema.json"), ==, 0);
}

// Each in a folder of its own, so that it must bring the files that it needs.
static void every_experiment_gives_the_model_that_is_shipped(void) {
  g_autoptr(Folder) folder = folder_new();
  int status =
      shell(folder,
            "set -e; tectum new --list | cut -d' ' -f1 >names\n"
            "(cd \"$PROJECT/experiments\"; grep -rl '^blocks:' --include='*.yaml' * | sed "
            "s/.yaml//) | sort | diff - <(sort names)\n"
            "for name in $(<names); do tectum new $name/copy --from $name >/dev/null; done\n"
            "plans() { tectum check \"$@\" | sed 's/^[^ ]*: ok//'; }\n"
            "diff <(plans $(sed 's|$|/copy.yaml|' names)) <(plans $(sed "
            "\"s|.*|$PROJECT/experiments/&.yaml|\" names))");
  g_assert_cmpstr(folder->err, ==, "");
  g_assert_cmpstr(folder->out, ==, "");
  g_assert_cmpint(status, ==, 0);
}

static void a_name_picks_its_experiment(void) {
  g_autoptr(Folder) folder = folder_new();
  g_assert_cmpint(shell(folder, "tectum new 'my work/lorenz.yml' && cat 'my work/lorenz.yml'"), ==,
                  0);
  assert_contains(folder->out, "Next: tectum run 'my work/lorenz.yml'");
  assert_contains(folder->out, "Started from nef/lorenz.");
  assert_contains(folder->out, "\nname: lorenz\n");
}

static void nothing_is_overwritten(void) {
  g_autoptr(Folder) folder = folder_new();
  folder_write(folder, "mine.yaml", "precious\n");
  folder_write(folder, "tectum.schema.json", "mine too\n");
  g_assert_cmpint(shell(folder, "tectum new mine"), ==, 2);
  assert_contains(folder->err, "`mine.yaml` exists already");
  g_assert_cmpint(shell(folder, "tectum new other >/dev/null && cat mine.yaml *.json"), ==, 0);
  g_assert_cmpstr(folder->out, ==, "precious\nmine too\n");
}

static void mistakes_are_named(void) {
  static const char *const CASES[][2] = {
      {"a --from lorens", "did you mean `lorenz`"},
      {"'a: b'", "cannot be a name"},
      {"folder/", "cannot be a name"},
      {"", "needs either a NAME"},
  };
  g_autoptr(Folder) folder = folder_new();
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    g_assert_cmpint(shell(folder, "tectum new %s", CASES[i][0]), ==, 2);
    assert_contains(folder->err, CASES[i][1]);
  }
  g_assert_cmpint(shell(folder, "test -z \"$(ls -A)\""), ==, 0);
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(the_default_is_commented_and_its_claims_hold);
  ADD_TEST(every_experiment_gives_the_model_that_is_shipped);
  ADD_TEST(a_name_picks_its_experiment);
  ADD_TEST(nothing_is_overwritten);
  ADD_TEST(mistakes_are_named);
  return g_test_run();
}
