// Follows the tutorial from top to bottom, in one folder.
#include <string.h>

#include "support/harness.h"

// `yaml` is the spec and `yml` an addition to it; `sh` must succeed; `console` is a command that
// fails, then the start of what it prints.
static void follow(Folder *folder, GString *spec, GString *printed, const char *kind, char *text) {
  if (strcmp(kind, "sh") == 0) {
    if (shell(folder, "set -e; exec 2>&1; %s", text) != 0) g_error("%s%s", text, folder->out);
    g_string_append(printed, folder->out);
  } else if (strcmp(kind, "console") == 0) {
    char *message = strchr(text, '\n');
    *message++ = '\0';
    g_assert_cmpint(shell(folder, "%s", text + strlen("$ ")), ==, 2);
    assert_contains(folder->err, message);
  } else {
    folder_write(folder, "memory.yaml", g_string_append(spec, text)->str);
  }
}

static void every_step_works_and_shows_what_it_says(void) {
  g_autofree char *path = project_path("docs/tutorial.md");
  g_autofree char *page = NULL;
  g_assert_true(g_file_get_contents(path, &page, NULL, NULL));
  g_auto(GStrv) pieces = g_strsplit(page, "```", -1);
  g_autoptr(Folder) folder = folder_new();
  g_autoptr(GString) spec = g_string_new("");
  g_autoptr(GString) printed = g_string_new("");
  for (guint i = 1; i < g_strv_length(pieces); i += 2) {
    char *text = strchr(pieces[i], '\n');
    *text++ = '\0';
    follow(folder, spec, printed, pieces[i], text);
  }
  assert_contains(printed->str, "119 runs computed");
  assert_contains(printed->str, "\nok 1 - memory: ci_high");
  assert_contains(printed->str, "run 31: bit-identical");
  g_assert_cmpint(
      shell(folder, "grep -l '<svg' held.svg drift.svg memory.html | wc -l; wc -l <memory.csv"), ==,
      0);
  g_assert_cmpstr(folder->out, ==, "3\n121\n");
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  ADD_TEST(every_step_works_and_shows_what_it_says);
  return g_test_run();
}
