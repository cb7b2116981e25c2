#include <inttypes.h>

#include "merging.h"

bool merge_database(TecStore *store, const char *path, bool replaces) {
  g_autoptr(GError) error = NULL;
  TecMerged merged;
  if (!tec_store_merge(store, path, replaces, &merged, &error)) {
    complain(STATUS_FAILED, "cannot merge %s: %s", path, error->message);
    return false;
  }
  fprintf(stderr, "%s: %s added, %" PRId64 " already stored\n", path,
          counted((size_t)merged.added, "run").text, merged.kept);
  return true;
}

static int merge(const Command *command, char ***words) {
  g_autofree char *db = NULL;
  gboolean forces = FALSE;
  const GOptionEntry options[] = {
      DB_OPTION(&db), FLAG_OPTION("force", &forces, "Replace finished runs by later ones"), {0}};
  if (!parse_options(command, words, options, 1, SIZE_MAX)) return STATUS_USAGE;
  for (char **path = *words + 1; *path; path++) {
    g_autoptr(TecStore) other = open_store(*path, false);
    if (!other) return STATUS_USAGE;
  }
  g_autoptr(TecStore) store = open_store(db, true);
  if (!store) return STATUS_USAGE;
  bool ok = true;
  for (char **path = *words + 1; *path; path++) ok &= merge_database(store, *path, forces);
  return ok ? STATUS_OK : STATUS_FAILED;
}

const Command merge_command = {"merge", "DB...", "Copy the runs of other databases into --db",
                               merge};
