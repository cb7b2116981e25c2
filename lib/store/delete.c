// Deleting an experiment or one of its revisions.
#include "store/read.h"
#include "store/sql.h"
#include "store/write.h"

bool tec_store_delete(TecStore *store, const char *experiment, int64_t revision, bool commits,
                      int64_t *runs, GError **error) {
  g_autoptr(TecArena) arena = tec_arena_new();
  TecStoredRevision found;
  if (!tec_store_revision(store, arena, experiment, revision, &found, error)) return false;
  tec_sql_begin(store);
  tec_sql(store, "DELETE FROM revisions WHERE experiment = ?1 AND ?2 IN (0, revision)", "ti",
          experiment, revision);
  *runs = tec_sql_integer(tec_sql(
      store, "SELECT count(*) FROM runs WHERE id NOT IN (SELECT run_id FROM variant_runs)", ""));
  tec_sql_script(store, !commits
                            ? "ROLLBACK; BEGIN"
                            : "DELETE FROM runs WHERE id NOT IN (SELECT run_id FROM variant_runs);"
                              "DELETE FROM models WHERE id NOT IN (SELECT model_id FROM variants);"
                              "DELETE FROM recipes WHERE id NOT IN (SELECT recipe_id FROM models);"
                              "DELETE FROM inputs WHERE sha256 NOT IN "
                              "(SELECT sha256 FROM recipe_files)");
  if (!tec_sql_end(store, error)) return false;
  // Giving the space back copies what is left, so it may fail on a full disk, at no loss.
  if (commits && tec_sql_integer(tec_sql(store, "PRAGMA freelist_count", "")) >
                     tec_sql_integer(tec_sql(store, "PRAGMA page_count", "")) / 2) {
    sqlite3_exec(store->db, "VACUUM", NULL, NULL, NULL);
  }
  return true;
}
