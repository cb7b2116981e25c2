#include <unistd.h>

#include "cli.h"
#include "study/checkpoint.h"

static bool confirm(int64_t runs) {
  if (!isatty(STDIN_FILENO)) {
    complain(STATUS_USAGE, "this would delete %s for good; add --yes to do so",
             counted((size_t)runs, "run").text);
    return false;
  }
  fprintf(stderr, "Delete %s for good? [y/N] ", counted((size_t)runs, "run").text);
  return g_ascii_tolower((char)getchar()) == 'y';
}

static int delete_study(const Command *command, char ***words) {
  g_autofree char *db = NULL;
  g_autofree char *revision_text = NULL;
  gboolean is_sure = FALSE;
  const GOptionEntry options[] = {
      DB_OPTION(&db),
      TEXT_OPTION("revision", &revision_text, "Delete only this revision", "N"),
      FLAG_OPTION("yes", &is_sure, "Do not ask"),
      {0}};
  int64_t revision = 0;
  if (!parse_options(command, words, options, 1, 1) ||
      (revision_text && !parse_count("--revision", revision_text, &revision))) {
    return STATUS_USAGE;
  }
  // Opening it to read comes first, because writing would create it.
  g_autoptr(TecStore) store = open_store(db, false);
  if (!store) return STATUS_USAGE;
  tec_store_close(store);
  store = open_store(db, true);
  if (!store) return STATUS_USAGE;
  g_autoptr(GError) error = NULL;
  int64_t runs = 0;
  if (!tec_store_delete(store, (*words)[1], revision, false, &runs, &error))
    return complain(STATUS_USAGE, "%s", error->message);
  if (!is_sure && !confirm(runs)) return STATUS_USAGE;
  if (!tec_store_delete(store, (*words)[1], revision, true, &runs, &error))
    return complain(STATUS_FAILED, "%s", error->message);
  tec_checkpoints_prune(store);
  printf("deleted %s\n", counted((size_t)runs, "run").text);
  return STATUS_OK;
}

const Command delete_command = {
    "delete", "EXPERIMENT", "Delete an experiment, and the runs that no other uses", delete_study};
