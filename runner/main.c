#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "cli.h"
#include "numeric/linalg.h"

// clang-format off
static const Command *const COMMANDS[] = {
    &new_command,
    &check_command,
    &run_command,
    &test_command,
    &submit_command,
    &merge_command,
    &list_command,
    &show_command,
    &compare_command,
    &runtimes_command,
    &report_command,
    &plot_command,
    &query_command,
    &export_command,
    &coco_command,
    &replay_command,
    &delete_command,
    &blocks_command,
    &graph_command,
    &schema_command,
    &import_command,
};
// clang-format on

static void print_usage(FILE *out) {
  fputs(
      "Tectum runs experiments on neural dynamics and learning, written in YAML.\n\n"
      "Usage: tectum COMMAND [ARGUMENTS]\n\n",
      out);
  for (size_t i = 0; i < TEC_COUNT(COMMANDS); i++)
    fprintf(out, "  %-8s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
  fputs(
      "\n`tectum COMMAND --help` shows a command's options, and `tectum --version` the version.\n",
      out);
}

static int dispatch(char **words) {
  if (strcmp(words[0], "--help") == 0 || strcmp(words[0], "-h") == 0 ||
      strcmp(words[0], "help") == 0) {
    print_usage(stdout);
    return STATUS_OK;
  }
  if (strcmp(words[0], "--version") == 0) {
    printf("tectum %s (sources %.12s)\n", TECTUM_VERSION, tec_source_digest);
    return STATUS_OK;
  }
  g_autoptr(TecArena) arena = tec_arena_new();
  TecNames names = {0};
  for (size_t i = 0; i < TEC_COUNT(COMMANDS); i++) TEC_APPEND(arena, names, COMMANDS[i]->name);
  int found = tec_names_find(names, words[0]);
  if (found < 0)
    return complain(STATUS_USAGE, "unknown command `%s`%s", words[0],
                    tec_suggest(arena, words[0], names));
  g_auto(GStrv) owned = g_strdupv(words);
  return COMMANDS[found]->run(COMMANDS[found], &owned);
}

int main(int argc, char **argv) {
  // Only for the characters of help texts: numbers keep their point in every locale.
  setlocale(LC_CTYPE, "C.UTF-8");
  if (argc < 2) {
    print_usage(stderr);
    return STATUS_USAGE;
  }
  // Past a limit on file sizes, writing then fails as on a full disk.
  (void)signal(SIGXFSZ, SIG_IGN);
  tec_numeric_init();
  int status = dispatch(argv + 1);
  if (fflush(stdout) != 0)
    return complain(STATUS_FAILED, "cannot write the output: %s", g_strerror(errno));
  return ferror(stdout) ? complain(STATUS_FAILED, "some of the output could not be written")
                        : status;
}
