#include "store/read.h"

#include <inttypes.h>
#include <string.h>

#include "store/sql.h"

static const char *column_text(sqlite3_stmt *row, int column) {
  return (const char *)sqlite3_column_text(row, column);
}

static TecCell read_cell(sqlite3_stmt *row, int column, GPtrArray *owned) {
  int type = sqlite3_column_type(row, column);
  if (type == SQLITE_INTEGER)
    return (TecCell){TEC_CELL_INTEGER, .integer = sqlite3_column_int64(row, column)};
  if (type == SQLITE_FLOAT)
    return (TecCell){TEC_CELL_REAL, .real = sqlite3_column_double(row, column)};
  if (type == SQLITE_TEXT) return (TecCell){TEC_CELL_TEXT, .text = column_text(row, column)};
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

static bool stream_constant(TecStore *store, const char *sql, sqlite3_stmt *row, TecRows rows,
                            GError **error) {
  return stream(store, g_hash_table_lookup(store->statements, sql), row, rows, error);
}

static TecNames first_column(TecStore *store, TecArena *arena, sqlite3_stmt *row) {
  TecNames names = {0};
  for (; row; row = tec_sql_next(store, row))
    TEC_APPEND(arena, names, tec_format(arena, "%s", column_text(row, 0)));
  return names;
}

bool tec_store_list(TecStore *store, const char *experiment, TecRows rows, GError **error) {
  static const char EXPERIMENTS[] =
      "SELECT experiment, revision, count(DISTINCT variant) AS variants, count(runs.id) AS runs, "
      "count(*) FILTER (WHERE status = 'failed') AS failed, max(finished) AS last_run, about "
      "FROM present_revisions AS present LEFT JOIN revision_runs ON revision_id = present.id "
      "LEFT JOIN runs ON runs.id = run_id GROUP BY present.id ORDER BY experiment";
  static const char RUNS[] =
      "SELECT run_id, variant, seed, status, run_seconds, error FROM present_revisions AS present "
      "JOIN revision_runs ON revision_id = present.id JOIN runs ON runs.id = run_id WHERE "
      "experiment = ? ORDER BY run_id";
  if (!experiment)
    return stream_constant(store, EXPERIMENTS, tec_sql(store, EXPERIMENTS, ""), rows, error);
  g_autoptr(TecArena) arena = tec_arena_new();
  TecNames known =
      first_column(store, arena, tec_sql(store, "SELECT DISTINCT experiment FROM revisions", ""));
  if (!store->failure && tec_names_find(known, experiment) < 0) {
    return tec_set_error(error, "there is no experiment `%s`%s", experiment,
                         tec_suggest(arena, experiment, known));
  }
  return stream_constant(store, RUNS, tec_sql(store, RUNS, "t", experiment), rows, error);
}

static void require_run(TecStore *store, int64_t run_id) {
  if (tec_sql_integer(tec_sql(store, "SELECT id FROM runs WHERE id = ?", "i", run_id)) ||
      store->failure)
    return;
  tec_set_error(&store->failure,
                "there is no run %" PRId64 "; `tectum list EXPERIMENT` shows the ids", run_id);
}

bool tec_store_show(TecStore *store, int64_t run_id, TecRunPart part, TecRows rows,
                    GError **error) {
  static const char *const PARTS[] = {
      [TEC_RUN_FACTS] =
          "SELECT runs.id AS run, experiment, revision, variant, seed, status, error, params, "
          "steps, build_seconds, "
          "run_seconds, finished FROM runs JOIN models ON models.id = model_id JOIN revision_runs "
          "ON run_id = runs.id "
          "JOIN revisions ON revisions.id = revision_id WHERE runs.id = ? ORDER BY revisions.id "
          "DESC LIMIT 1",
      [TEC_RUN_METRICS] = "SELECT metric, value FROM metrics WHERE run_id = ? ORDER BY position",
      [TEC_RUN_PROBES] =
          "SELECT probe, kind, shape, (SELECT coalesce(sum(length(data)), 0) FROM traces WHERE "
          "run_id = ?1 AND "
          "probe = probes.probe) / (8 * (1 + width)) AS samples FROM probes WHERE run_id = ?1",
  };
  require_run(store, run_id);
  return stream_constant(store, PARTS[part], tec_sql(store, PARTS[part], "i", run_id), rows, error);
}

static void stream_chunks(TecStore *store, sqlite3_stmt *chunk, size_t columns, bool is_spikes,
                          TecRows rows) {
  g_autofree TecCell *cells = g_new0(TecCell, columns);
  for (; chunk; chunk = tec_sql_next(store, chunk)) {
    const char *bytes = sqlite3_column_blob(chunk, 0);
    size_t count = (size_t)sqlite3_column_bytes(chunk, 0) / sizeof(double);
    if (count % columns != 0)
      tec_set_error(store->failure ? NULL : &store->failure, "%s: a trace is damaged", store->path);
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
  require_run(store, run_id);
  sqlite3_stmt *info = tec_sql(store,
                               "SELECT width, kind = 'spikes' FROM probes WHERE run_id = ? AND "
                               "probe = ? AND width BETWEEN 1 AND 1 << 27",
                               "it", run_id, probe);
  if (!info) {
    TecNames known = first_column(
        store, arena, tec_sql(store, "SELECT probe FROM probes WHERE run_id = ?", "i", run_id));
    return tec_sql_check(store, error) &&
           tec_set_error(error, "run %" PRId64 " stored no probe `%s`%s", run_id, probe,
                         tec_suggest(arena, probe, known));
  }
  bool is_spikes = sqlite3_column_int(info, 1);
  size_t width = (size_t)tec_sql_integer(info);
  TecNames names = {0};
  TEC_APPEND(arena, names, "t");
  for (size_t i = 0; i < width; i++) {
    TEC_APPEND(arena, names,
               is_spikes    ? "index"
               : width == 1 ? probe
                            : tec_format(arena, "%s[%zu]", probe, i));
  }
  rows.header(rows.context, names.items, names.count);
  stream_chunks(
      store,
      tec_sql(store, "SELECT data FROM traces WHERE run_id = ? AND probe = ? ORDER BY chunk", "it",
              run_id, probe),
      names.count, is_spikes, rows);
  return tec_sql_check(store, error);
}

bool tec_store_outcome(TecStore *store, int64_t run_id, TecArena *arena, TecValues *metrics,
                       const char **failure, GError **error) {
  TecNames errors = first_column(
      store, arena,
      tec_sql(store, "SELECT error FROM runs WHERE id = ? AND status = 'failed'", "i", run_id));
  *failure = errors.count > 0 ? errors.items[0] : NULL;
  *metrics = (TecValues){0};
  for (sqlite3_stmt *row =
           tec_sql(store, "SELECT metric, value FROM metrics WHERE run_id = ? ORDER BY position",
                   "i", run_id);
       row; row = tec_sql_next(store, row)) {
    TEC_APPEND(arena, *metrics,
               (TecValue){tec_format(arena, "%s", column_text(row, 0)), tec_sql_double(row, 1)});
  }
  return tec_sql_check(store, error);
}
