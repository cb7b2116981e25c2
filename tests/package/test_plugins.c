// Plugins through the real command.
#include "support/harness.h"

static Folder *example_folder(void) {
  Folder *folder = folder_new();
  g_assert_cmpint(shell(folder,
                        "ln -s \"$(dirname \"$(which tectum)\")\" build && "
                        "cp build/examples/example.so \"$PROJECT\"/examples/plugin/*.yaml ."),
                  ==, 0);
  return folder;
}

static void compile(Folder *folder, const char *name, const char *code) {
  g_autofree char *source = g_strconcat("#include <tectum/plugin.h>\n", code, NULL);
  folder_write(folder, "plugin.c", source);
  if (shell(folder,
            "cc -shared -fPIC -I\"$PROJECT/lib/include\" -Ibuild/lib/include plugin.c -o %s",
            name) != 0)
    g_error("%s", folder->err);
}

static void the_example_meets_its_claims(void) {
  g_autoptr(Folder) folder = example_folder();
  g_assert_cmpint(
      shell(folder,
            "tectum test slew.yaml zakharov.yaml --plugin example.so --plugin ./example.so"),
      ==, 0);
  assert_contains(folder->out, "\n1..2\n");
  g_assert_cmpint(shell(folder, "tectum replay --plugin example.so"), ==, 0);
  g_assert_cmpint(shell(folder, "tectum replay"), !=, 0);
  g_assert_cmpint(shell(folder, "tectum report slew"), ==, 0);
  assert_contains(folder->out, "so give `--plugin FILE`");
  assert_contains(folder->out, "<td>--plugin example");
  g_assert_cmpint(shell(folder,
                        "for command in 'check slew.yaml' 'graph slew.yaml' blocks schema; do "
                        "tectum $command --plugin example.so | grep -c slew_limit || exit; done"),
                  ==, 0);
}

static void a_spec_alone_loads_no_plugin(void) {
  g_autoptr(Folder) folder = example_folder();
  g_assert_cmpint(shell(folder, "tectum run slew.yaml zakharov.yaml"), ==, 2);
  assert_contains(folder->err, "unknown block type `slew_limit`");
  assert_contains(folder->err,
                  "no plugin has the objective `zakharov`; name its library with `--plugin FILE`");
}

static void only_a_change_to_a_used_plugin_makes_new_runs(void) {
  g_autoptr(Folder) folder = example_folder();
  compile(folder, "unused.so", "TEC_PLUGIN(\"unused\");");
  static const char *const STEPS[][2] = {
      {"tectum run *.yaml --plugin example.so", "7\n"},
      {"mv example.so moved.so; tectum run *.yaml --plugin unused.so --plugin moved.so", "7\n"},
      {"echo >>moved.so; tectum run *.yaml --plugin moved.so", "14\n"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
    g_assert_cmpint(
        shell(folder, "%s >/dev/null && sqlite3 results/results.db 'SELECT count(*) FROM runs'",
              STEPS[i][0]),
        ==, 0);
    g_assert_cmpstr(folder->out, ==, STEPS[i][1]);
  }
}

#define WITH_TYPE(...)                            \
  "static void build(TecInstance *instance) {}\n" \
  "TEC_PLUGIN(\"p\", (const TecBlockType *const[]){&(TecBlockType){" #__VA_ARGS__ "}, NULL});"

static void an_unfit_library_is_refused(void) {
  static const char *const CASES[][2] = {
      {"int nothing;", "holds no TEC_PLUGIN"},
      {"const TecPlugin tec_plugin = {\"older\"};", "another version of Tectum"},
      {WITH_TYPE("ensemble", "help", .build = build), "there is a type `ensemble` already"},
      {WITH_TYPE("cma_es", "help", .build = build), "there is a type `cma_es` already"},
      {WITH_TYPE("mine", .build = build), "each type needs"},
      {"void tec_plan_free(void *); void f(void) { tec_plan_free(0); }",
       "undefined symbol: tec_plan_free"},
  };
  g_autoptr(Folder) folder = example_folder();
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    compile(folder, "bad.so", CASES[i][0]);
    g_assert_cmpint(shell(folder, "tectum blocks --plugin bad.so"), ==, 2);
    assert_contains(folder->err, CASES[i][1]);
  }
  g_assert_cmpint(
      shell(folder, "tectum blocks --plugin absent.so; tectum blocks --plugin slew.yaml"), ==, 2);
  assert_contains(folder->err, "cannot load the plugin `absent.so`");
  assert_contains(folder->err, "invalid ELF header");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(an_unfit_library_is_refused);
  ADD_TEST(a_spec_alone_loads_no_plugin);
  ADD_TEST(only_a_change_to_a_used_plugin_makes_new_runs);
  ADD_TEST(the_example_meets_its_claims);
  return g_test_run();
}
