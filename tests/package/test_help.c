// The man page and completion are read from `--help`, so these notice if its layout changes.
#include "support/harness.h"

static void the_man_page_has_every_command_and_option(void) {
  g_autoptr(Folder) folder = folder_new();
  g_assert_cmpint(shell(folder, "\"$PROJECT/packaging/man-page\" tectum | tee page"), ==, 0);
  assert_contains(folder->out, ".SS \"tectum new NAME\"\n\\&Start a commented spec");
  assert_contains(folder->out, ".TP\n\\fB\\-\\-db\\fR \\fIFILE\\fR\n\\&The results database");
  g_assert_cmpint(
      shell(folder,
            "for command in $(tectum --help | awk '/^  [a-z]/ {print $1}'); do echo $command; "
            "tectum $command --help | sed -n 's/^  \\(-., \\)\\?--\\([a-z-]*\\).*/\\2/p' | sed "
            "/^help$/d; done | "
            "diff - <(sed -n 's/\\\\-/-/g; s/^.SS \"tectum \\([a-z]*\\).*/\\1/p; s/^.fB\\(-., "
            "\\)\\?--\\([a-z-]*\\).*/\\2/p' page)"),
      ==, 0);
}

static void bash_completes_commands_options_and_names(void) {
  static const char *const CASES[][2] = {
      {"sch", "schema\n"},
      {"run a.yaml --see", "--seeds\n"},
      {"blocks band_", "band_noise\n"},
      {"new a --from nef/lor", "nef/lorenz\n"},
      {"new a --from = lor", "lorenz\n"},
      {"query --format c", "csv\n"},
      {"run spe", "\n"},
  };
  g_autoptr(Folder) folder = folder_new();
  for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
    shell(folder,
          ". \"$PROJECT/packaging/tectum.bash\"; COMP_WORDS=(tectum %s); "
          "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
          "_tectum tectum ${COMP_WORDS[-1]} ${COMP_WORDS[-2]}; echo ${COMPREPLY[@]}",
          CASES[i][0]);
    g_assert_cmpstr(folder->out, ==, CASES[i][1]);
  }
}

static void blocks_describes_types_sections_and_modules(void) {
  g_autoptr(Folder) folder = folder_new();
  g_assert_cmpint(
      shell(folder, "tectum blocks alpha; tectum blocks connection; tectum blocks product"), ==, 0);
  assert_contains(folder->out, "a time; above 0 [required] [a phase may set it]\n");
  assert_contains(folder->out, "\n  synapse ");
  assert_contains(folder->out, "modules:\n  product:");
  g_assert_cmpint(shell(folder, "tectum blocks --markdown"), ==, 0);
  assert_contains(folder->out, "| `neurons` | `200` | for each element |\n");
  g_assert_cmpint(shell(folder, "tectum blocks ensembel"), ==, 2);
  assert_contains(folder->err, "did you mean `ensemble`");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(the_man_page_has_every_command_and_option);
  ADD_TEST(bash_completes_commands_options_and_names);
  ADD_TEST(blocks_describes_types_sections_and_modules);
  return g_test_run();
}
