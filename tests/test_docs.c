// Every YAML example in the README and the manual is a whole spec whose claims hold.
#include <string.h>

#include "support/harness.h"

static void examples_pass(const void *page) {
  g_autofree char *path = project_path(page);
  g_autofree char *text = NULL;
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_auto(GStrv) pieces = g_strsplit(text, "```yaml\n", -1);
  for (char **piece = pieces + 1; *piece; piece++) {
    g_autoptr(Folder) folder = folder_new();
    *strstr(*piece, "```") = '\0';
    folder_write(folder, "example.yaml", *piece);
    if (shell(folder, "tectum test example.yaml") != 0)
      g_error("%s%s%s", *piece, folder->out, folder->err);
  }
}

int main(int argc, char **argv) {
  start_tests(&argc, &argv);
  g_autoptr(Folder) folder = folder_new();
  g_assert_cmpint(shell(folder, "cd \"$PROJECT\" && grep -l '^```yaml' README.md docs/*.md"), ==,
                  0);
  g_auto(GStrv) pages = g_strsplit(g_strchomp(folder->out), "\n", -1);
  for (char **page = pages; *page; page++) {
    g_autofree char *title = g_strconcat("/", *page, NULL);
    g_test_add_data_func(title, *page, examples_pass);
  }
  return g_test_run();
}
