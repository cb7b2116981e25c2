#include "store/read.h"

#include <inttypes.h>
#include <string.h>

#include "store/sql.h"

enum { MOST_UNSEEN_COLUMNS = 10000 };

static TecCell read_cell(sqlite3_stmt *row, int column, GPtrArray *owned) {
  int type = sqlite3_column_type(row, column);
  if (type == SQLITE_INTEGER)
    return (TecCell){TEC_CELL_INTEGER, .integer = sqlite3_column_int64(row, column)};
  if (type == SQLITE_FLOAT)
    return (TecCell){TEC_CELL_REAL, .real = sqlite3_column_double(row, column)};
  if (type == SQLITE_TEXT) return (TecCell){TEC_CELL_TEXT, .text = tec_sql_text(row, column)};
  if (type == SQLITE_NULL) return (TecCell){0};
  const unsigned char *bytes = sqlite3_column_blob(row, column);
  GString *hex = g_string_new("");
  for (int i = 0; i < sqlite3_column_bytes(row, column); i++)
    g_string_append_printf(hex, "%02X", bytes[i]);
  g_ptr_array_add(owned, g_string_free(hex, FALSE));
  return (TecCell){TEC_CELL_TEXT, .text = owned->pdata[owned->len - 1]};
}

// `row` is the statement if its first step gave a row.
static bool stream(TecStore *store, sqlite3_stmt *statement, sqlite3_stmt *row, TecRows rows,
                   GError **error) {
  if (store->failure) return tec_sql_check(store, error);
  int count = sqlite3_column_count(statement);
  g_autofree const char **names = g_new(const char *, (size_t)count);
  g_autofree TecCell *cells = g_new(TecCell, (size_t)count);
  g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
  for (int i = 0; i < count; i++) names[i] = sqlite3_column_name(statement, i);
  rows.header(rows.context, names, (size_t)count);
  for (; row; row = tec_sql_next(store, row)) {
    for (int i = 0; i < count; i++) cells[i] = read_cell(row, i, owned);
    rows.row(rows.context, cells, (size_t)count);
    g_ptr_array_set_size(owned, 0);
  }
  return tec_sql_check(store, error);
}

static int allow_reading(void *context, int action, const char *first, const char *second,
                         const char *database, const char *trigger) {
  (void)context, (void)first, (void)second, (void)database, (void)trigger;
  return action == SQLITE_ATTACH || action == SQLITE_DETACH ? SQLITE_DENY : SQLITE_OK;
}

bool tec_store_query(TecStore *store, const char *sql, TecRows rows, GError **error) {
  tec_sql_add_aggregates(store);
  sqlite3_set_authorizer(store->db, allow_reading, NULL);
  sqlite3_stmt *statement = NULL;
  sqlite3_stmt *second = NULL;
  const char *rest = NULL;
  bool ok = false;
  if (sqlite3_prepare_v2(store->db, sql, -1, &statement, &rest) != SQLITE_OK) {
    tec_set_error(error, "%s", sqlite3_errmsg(store->db));
  } else if (!statement || sqlite3_prepare_v2(store->db, rest, -1, &second, NULL) != SQLITE_OK ||
             second) {
    tec_set_error(error, "give exactly one SQL statement");
  } else if (!sqlite3_stmt_readonly(statement) || sqlite3_column_count(statement) == 0) {
    tec_set_error(error, "`query` is read-only: it takes a SELECT");
  } else {
    ok = stream(store, statement, tec_sql_next(store, statement), rows, error);
  }
  sqlite3_finalize(statement);
  sqlite3_finalize(second);
  return ok;
}

bool tec_sql_stream(TecStore *store, const char *sql, sqlite3_stmt *row, TecRows rows,
                    GError **error) {
  return stream(store, g_hash_table_lookup(store->statements, sql), row, rows, error);
}

static bool require_experiment(TecStore *store, const char *experiment, int64_t *revision_id,
                               GError **error) {
  g_autoptr(TecArena) arena = tec_arena_new();
  TecStoredRevision revision = {0};
  bool found = tec_store_revision(store, arena, experiment, 0, &revision, error);
  *revision_id = revision.id;
  return found;
}

#define RUN_COUNTS                                                   \
  "count(DISTINCT variant_id) AS variants, count(runs.id) AS runs, " \
  "count(*) FILTER (WHERE status = 'failed') AS failed, max(finished) AS last_run "
#define JOIN_RUNS                                                                               \
  "AS this LEFT JOIN variants ON revision_id = this.id LEFT JOIN variant_runs ON variant_id = " \
  "variants.id LEFT JOIN runs ON runs.id = run_id "

bool tec_store_list(TecStore *store, const char *experiment, TecRows rows, GError **error) {
  static const char EXPERIMENTS[] =
      "SELECT experiment, revision, " RUN_COUNTS ", about FROM present_revisions " JOIN_RUNS
      "GROUP BY this.id ORDER BY experiment";
  static const char RUNS[] =
      "SELECT run_id, variant, seed, status, run_seconds, error FROM revision_runs "
      "JOIN runs ON runs.id = run_id WHERE revision_id = ? ORDER BY variant_id, seed";
  if (!experiment)
    return tec_sql_stream(store, EXPERIMENTS, tec_sql(store, EXPERIMENTS, ""), rows, error);
  int64_t revision_id = 0;
  return require_experiment(store, experiment, &revision_id, error) &&
         tec_sql_stream(store, RUNS, tec_sql(store, RUNS, "i", revision_id), rows, error);
}

bool tec_store_list_revisions(TecStore *store, const char *experiment, TecRows rows,
                              GError **error) {
  static const char REVISIONS[] =
      "SELECT experiment, revision, iif(this.id IN (SELECT id FROM present_revisions), 'yes', "
      "'no') "
      "AS present, " RUN_COUNTS "FROM revisions " JOIN_RUNS
      "WHERE experiment = coalesce(?, experiment) GROUP BY this.id ORDER BY experiment, revision";
  int64_t revision_id = 0;
  return (!experiment || require_experiment(store, experiment, &revision_id, error)) &&
         tec_sql_stream(store, REVISIONS, tec_sql(store, REVISIONS, "t", experiment), rows, error);
}

void tec_sql_require_run(TecStore *store, int64_t run_id) {
  if (tec_sql_integer(tec_sql(store, "SELECT 1 FROM runs WHERE id = ?", "i", run_id))) return;
  tec_sql_refuse(store, "there is no run %" PRId64 "; `tectum list EXPERIMENT` shows the ids",
                 run_id);
}

#define COUNT_SAMPLES                                                                              \
  "(SELECT coalesce(sum(length(data)), 0) FROM traces WHERE run_id = ?1 AND probe = probes.probe)" \
  " / (8 * (1 + width))"

bool tec_store_show(TecStore *store, int64_t run_id, TecRunPart part, TecRows rows,
                    GError **error) {
  static const char *const PARTS[] = {
      [TEC_RUN_FACTS] = ("SELECT runs.id AS run, experiment, revision, variant, runs.seed, status, "
                         "error, params, "
                         "steps, build_seconds, run_seconds, runs.finished, identity, spec_path AS "
                         "spec, programs, "
                         "provenance.sources, compiler, cpu, libraries, host, runs.origin "
                         "FROM runs JOIN models ON models.id = model_id JOIN provenance ON "
                         "provenance.run_id = runs.id "
                         "JOIN revision_runs ON revision_runs.run_id = runs.id JOIN revisions ON "
                         "revisions.id = revision_id "
                         "WHERE runs.id = ? ORDER BY launched DESC LIMIT 1"),
      [TEC_RUN_METRICS] = "SELECT metric, value FROM metrics WHERE run_id = ? ORDER BY position",
      [TEC_RUN_PROBES] =
          ("SELECT probe, kind, shape, " COUNT_SAMPLES " AS samples FROM probes WHERE run_id = ?1"),
      [TEC_RUN_FILES] =
          ("SELECT path AS file, sha256 FROM runs JOIN models ON models.id = model_id "
           "JOIN recipe_files USING (recipe_id) WHERE runs.id = ?"),
      [TEC_RUN_CURVES] =
          "SELECT metric, phase, trial, value FROM curves WHERE run_id = ? ORDER BY rowid",
      [TEC_RUN_WEIGHTS] = "SELECT json FROM weights WHERE run_id = ?",
      [TEC_RUN_SPEC] = "SELECT resolved_spec FROM provenance WHERE run_id = ?",
  };
  tec_sql_require_run(store, run_id);
  return tec_sql_stream(store, PARTS[part], tec_sql(store, PARTS[part], "i", run_id), rows, error);
}

bool tec_store_count_samples(TecStore *store, int64_t run_id, const char *probe, int64_t *count,
                             GError **error) {
  *count = tec_sql_integer(
      tec_sql(store, "SELECT " COUNT_SAMPLES " FROM probes WHERE run_id = ?1 AND probe = ?2", "it",
              run_id, probe));
  return tec_sql_check(store, error);
}

sqlite3_stmt *tec_sql_chunks(TecStore *store, int64_t run_id, const char *probe) {
  return tec_sql(store, "SELECT data FROM traces WHERE run_id = ? AND probe = ? ORDER BY chunk",
                 "it", run_id, probe);
}

static void stream_chunks(TecStore *store, sqlite3_stmt *chunk, size_t columns, bool is_spikes,
                          TecRows rows) {
  g_autofree TecCell *cells = g_new0(TecCell, columns);
  for (; chunk; chunk = tec_sql_next(store, chunk)) {
    const char *bytes = sqlite3_column_blob(chunk, 0);
    size_t length = (size_t)sqlite3_column_bytes(chunk, 0);
    size_t count = length / sizeof(double);
    if (length % (columns * sizeof(double)) != 0)
      tec_sql_refuse(store, "%s: a trace is damaged", store->path);
    for (size_t i = 0; i < count && !store->failure; i++) {
      TecCell *cell = &cells[i % columns];
      cell->kind = TEC_CELL_REAL;
      memcpy(&cell->real, bytes + i * sizeof(double), sizeof(double));
      if (is_spikes && i % 2 && cell->real >= 0 && cell->real < 0x1p32)
        *cell = (TecCell){TEC_CELL_INTEGER, .integer = (int64_t)cell->real};
      if ((i + 1) % columns == 0) rows.row(rows.context, cells, columns);
    }
  }
}

bool tec_store_trace(TecStore *store, int64_t run_id, const char *probe, TecRows rows,
                     GError **error) {
  g_autoptr(TecArena) arena = tec_arena_new();
  tec_sql_require_run(store, run_id);
  sqlite3_stmt *info = tec_sql(store,
                               "SELECT width, kind = 'spikes' FROM probes WHERE run_id = ? AND "
                               "probe = ? AND width BETWEEN 1 AND 1 << 27",
                               "it", run_id, probe);
  if (!info) {
    TecNames known = tec_sql_names(
        store, arena, tec_sql(store, "SELECT probe FROM probes WHERE run_id = ?", "i", run_id));
    return tec_sql_check(store, error) &&
           tec_set_error(error, "run %" PRId64 " stored no probe `%s`%s", run_id, probe,
                         tec_suggest(arena, probe, known));
  }
  bool is_spikes = sqlite3_column_int(info, 1);
  size_t width = (size_t)tec_sql_integer(info);
  // Only a sample vouches for a width that would take long to write out.
  if (width > MOST_UNSEEN_COLUMNS &&
      !tec_sql_integer(tec_sql(
          store, "SELECT 1 FROM traces WHERE run_id = ? AND probe = ? AND length(data) > 8 * ?",
          "iti", run_id, probe, (int64_t)width))) {
    return tec_sql_check(store, error) && tec_set_error(error, "`%s` has no samples", probe);
  }
  TecNames names = {0};
  TEC_APPEND(arena, names, "t");
  for (size_t i = 0; i < width; i++) {
    TEC_APPEND(arena, names,
               is_spikes    ? "index"
               : width == 1 ? probe
                            : tec_format(arena, "%s[%zu]", probe, i));
  }
  rows.header(rows.context, names.items, names.count);
  stream_chunks(store, tec_sql_chunks(store, run_id, probe), names.count, is_spikes, rows);
  return tec_sql_check(store, error);
}

bool tec_store_outcome(TecStore *store, int64_t run_id, TecArena *arena, TecValues *metrics,
                       const char **failure, GError **error) {
  TecNames errors = tec_sql_names(
      store, arena,
      tec_sql(store, "SELECT error FROM runs WHERE id = ? AND status = 'failed'", "i", run_id));
  *failure = errors.count > 0 ? errors.items[0] : NULL;
  *metrics = (TecValues){0};
  for (sqlite3_stmt *row =
           tec_sql(store, "SELECT metric, value FROM metrics WHERE run_id = ? ORDER BY position",
                   "i", run_id);
       row; row = tec_sql_next(store, row)) {
    TEC_APPEND(arena, *metrics, (TecValue){tec_sql_copy(arena, row, 0), tec_sql_double(row, 1)});
  }
  return tec_sql_check(store, error);
}

bool tec_store_has_model(TecStore *store, const char *digest) {
  return tec_sql_integer(tec_sql(store, "SELECT 1 FROM models WHERE digest = ?", "t", digest)) ||
         !tec_sql_check(store, NULL);
}

void tec_store_hold(TecStore *store) {
  tec_sql(store, "SAVEPOINT reading", "");
}

void tec_store_release(TecStore *store) {
  tec_sql(store, "RELEASE reading", "");
}
