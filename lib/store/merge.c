// Merging. Ids differ between databases, so rows are matched by what they are: digests and seeds.
#include "store/sql.h"
#include "store/write.h"

static const char COPY_MODELS[] =
    "INSERT INTO main.inputs SELECT * FROM other.inputs "
    "  WHERE sha256 NOT IN (SELECT sha256 FROM main.inputs);"
    "INSERT OR IGNORE INTO main.recipes "
    "  SELECT NULL, digest, spec_path, model, programs FROM other.recipes;"
    "INSERT OR IGNORE INTO main.recipe_files SELECT ours.id, path, sha256 FROM other.recipe_files "
    "  JOIN other.recipes AS theirs ON theirs.id = recipe_id JOIN main.recipes AS ours USING "
    "(digest);"
    "INSERT INTO main.models SELECT NULL, model.digest, ours.id, params, settings, options "
    "  FROM other.models AS model JOIN other.recipes AS theirs ON theirs.id = recipe_id "
    "  JOIN main.recipes AS ours ON ours.digest = theirs.digest "
    "  WHERE model.digest NOT IN (SELECT digest FROM main.models) ORDER BY model.id;"
    "INSERT OR IGNORE INTO main.platforms "
    "  SELECT NULL, sources, compiler, cpu, libraries, host FROM other.platforms;"
    "CREATE TEMP VIEW model_ids AS SELECT theirs.id AS their_model, ours.id AS our_model "
    "  FROM other.models AS theirs JOIN main.models AS ours USING (digest);"
    "CREATE TEMP TABLE run_ids (their_run INTEGER PRIMARY KEY, our_run INTEGER);";

static void copy_results(TecStore *store, int64_t ours, int64_t theirs) {
  static const char *const COPIES[] = {
      "INSERT INTO main.metrics SELECT ?, position, metric, value FROM other.metrics WHERE run_id "
      "= ?",
      ("INSERT INTO main.curves SELECT ?, metric, phase, trial, value FROM other.curves "
       "WHERE run_id = ? ORDER BY rowid"),
      "INSERT INTO main.probes SELECT ?, probe, kind, shape, width FROM other.probes WHERE run_id "
      "= ?",
      "INSERT INTO main.traces SELECT ?, probe, chunk, data FROM other.traces WHERE run_id = ?",
      "INSERT INTO main.weights SELECT ?, json FROM other.weights WHERE run_id = ?",
  };
  for (size_t i = 0; i < TEC_COUNT(COPIES); i++) tec_sql(store, COPIES[i], "ii", ours, theirs);
}

// `ours` is the run to replace, or 0. Returns the copy's id.
static int64_t copy_run(TecStore *store, const char *path, int64_t theirs, int64_t ours) {
  if (ours) tec_sql_clear_run(store, ours);
  tec_sql(store,
          "INSERT INTO main.runs SELECT nullif(?1, 0), our_model, seed, status, error, steps, "
          "build_seconds, run_seconds, ours.id, finished, coalesce(origin, ?2 || '#' || run.id) "
          "FROM other.runs AS run JOIN model_ids ON their_model = model_id "
          "JOIN other.platforms AS theirs ON theirs.id = platform_id "
          "JOIN main.platforms AS ours USING (sources, compiler, cpu, libraries, host) "
          "WHERE run.id = ?3 ON CONFLICT DO UPDATE SET "
          "(status, error, steps, build_seconds, run_seconds, platform_id, finished, origin) = "
          "(excluded.status, excluded.error, excluded.steps, excluded.build_seconds, "
          "excluded.run_seconds, excluded.platform_id, excluded.finished, excluded.origin)",
          "iti", ours, path, theirs);
  if (sqlite3_changes(store->db) != 1) tec_sql_refuse(store, "%s is damaged", path);
  if (!ours) ours = sqlite3_last_insert_rowid(store->db);
  copy_results(store, ours, theirs);
  return ours;
}

static void copy_runs(TecStore *store, const char *path, bool replaces, TecMerged *merged) {
  sqlite3_stmt *row = tec_sql(
      store,
      "SELECT theirs.id, ours.id, ours.id IS NULL OR CASE "
      "  WHEN ?1 OR (ours.status = 'failed' AND theirs.status = 'failed') "
      "  THEN theirs.finished > ours.finished ELSE ours.status = 'failed' END "
      "FROM other.runs AS theirs JOIN model_ids ON their_model = theirs.model_id "
      "LEFT JOIN main.runs AS ours ON ours.model_id = our_model AND ours.seed = theirs.seed "
      "ORDER BY theirs.id",
      "i", (int64_t)replaces);
  for (; row && !store->failure; row = tec_sql_next(store, row)) {
    int64_t theirs = sqlite3_column_int64(row, 0);
    int64_t ours = sqlite3_column_int64(row, 1);
    bool copies = sqlite3_column_int(row, 2);
    if (copies) ours = copy_run(store, path, theirs, ours);
    ++*(copies ? &merged->added : &merged->kept);
    tec_sql(store, "INSERT INTO run_ids VALUES (?, ?)", "ii", theirs, ours);
  }
  sqlite3_reset(row);
}

static bool revisions_agree(TecStore *store, int64_t ours, void *theirs) {
  return !tec_sql_integer(tec_sql(
      store,
      "SELECT 1 FROM other.revision_inputs AS theirs JOIN main.revision_inputs AS ours "
      "USING (name) WHERE ours.revision_id = ?1 AND theirs.revision_id = ?2 "
      "AND ours.sha256 != theirs.sha256 UNION ALL "
      "SELECT 1 FROM other.variants AS theirs JOIN model_ids ON their_model = theirs.model_id "
      "JOIN main.variants AS ours USING (variant) WHERE ours.revision_id = ?1 "
      "AND theirs.revision_id = ?2 AND ours.model_id != our_model",
      "ii", ours, *(int64_t *)theirs));
}

static void copy_revision(TecStore *store, sqlite3_stmt *row) {
  static const char *const COPIES[] = {
      ("INSERT OR IGNORE INTO main.revision_inputs "
       "SELECT ?1, name, sha256 FROM other.revision_inputs WHERE revision_id = ?2"),
      ("INSERT OR IGNORE INTO main.variants SELECT NULL, ?1, our_model, variant FROM "
       "other.variants "
       "JOIN model_ids ON their_model = model_id WHERE revision_id = ?2 ORDER BY id"),
      ("INSERT OR IGNORE INTO main.variant_runs SELECT ours.id, our_run "
       "FROM other.variants AS theirs CROSS JOIN other.variant_runs ON variant_id = theirs.id "
       "CROSS JOIN run_ids ON their_run = run_id CROSS JOIN main.runs ON runs.id = our_run "
       "CROSS JOIN main.variants AS ours ON ours.model_id = runs.model_id AND ours.revision_id = "
       "?1 "
       "WHERE theirs.revision_id = ?2"),
  };
  int64_t theirs = sqlite3_column_int64(row, 0);
  TecRevision revision = {tec_sql_text(row, 1), (const char *)sqlite3_column_text(row, 2),
                          tec_sql_text(row, 3), tec_sql_text(row, 4),
                          tec_sql_text(row, 5), sqlite3_column_int64(row, 6)};
  int64_t ours = tec_store_launch(store, &revision, revisions_agree, &theirs);
  for (size_t i = 0; i < TEC_COUNT(COPIES); i++) tec_sql(store, COPIES[i], "ii", ours, theirs);
}

bool tec_store_merge(TecStore *store, const char *path, bool replaces, TecMerged *merged,
                     GError **error) {
  *merged = (TecMerged){0};
  if (tec_store_is_at(store, path)) return true;
  // Opening it checks its format, and recovers it if its writer was killed.
  g_autoptr(TecStore) other = tec_store_open(path, TEC_STORE_READ, error);
  if (!other) return false;
  g_autofree char *escaped = g_uri_escape_string(other->file, "/", FALSE);
  g_autofree char *uri = g_strconcat("file://", escaped, "?mode=ro", NULL);
  // The other file may be deleted next, so the copy must reach the disk.
  store->new_until = 0;
  tec_sql_script(store, "PRAGMA synchronous = FULL");
  tec_sql(store, "ATTACH ? AS other", "t", uri);
  tec_sql_begin(store);
  tec_sql_script(store, COPY_MODELS);
  copy_runs(store, path, replaces, merged);
  for (sqlite3_stmt *row =
           tec_sql(store,
                   "SELECT id, experiment, about, digest, sources, definition, launched "
                   "FROM other.revisions ORDER BY id",
                   "");
       row; row = tec_sql_next(store, row)) {
    copy_revision(store, row);
  }
  tec_sql_script(store, "DROP TABLE run_ids; DROP VIEW model_ids");
  bool ok = tec_sql_end(store, error);
  sqlite3_exec(store->db, "DETACH other", NULL, NULL, NULL);
  return ok;
}
