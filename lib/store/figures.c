#include "store/figures.h"

#include <inttypes.h>
#include <string.h>

#include "store/sql.h"

// Reads "[3,1,4]" without its axes of length one.
static TecShape parse_shape(const char *text) {
  TecShape shape = {0};
  for (char *next = (char *)text; *next == '[' || *next == ',';) {
    size_t length = g_ascii_strtoull(next + 1, &next, 10);
    if (length > 1 && shape.rank < TEC_MAX_RANK) shape.axes[shape.rank++] = length;
  }
  return shape;
}

// Any text sorts before a blob, so without a name the range holds every probe.
bool tec_store_probes_named(TecStore *store, TecArena *arena, int64_t run_id, const char *name,
                            TecStoredProbes *probes, GError **error) {
  *probes = (TecStoredProbes){0};
  for (sqlite3_stmt *row = tec_sql(
           store,
           "SELECT probe, kind = 'spikes', shape, width, (SELECT sum(length(data)) FROM "
           "traces WHERE run_id = ?1 AND probe = probes.probe) / (8 * (1 + width)) "
           "FROM probes WHERE run_id = ?1 AND probe BETWEEN ifnull(?2, '') AND ifnull(?2, x'')",
           "it", run_id, name);
       row; row = tec_sql_next(store, row)) {
    TecStoredProbe probe = {tec_sql_copy(arena, row, 0), sqlite3_column_int(row, 1),
                            parse_shape(tec_sql_text(row, 2)), (size_t)sqlite3_column_int64(row, 3),
                            (size_t)sqlite3_column_int64(row, 4)};
    size_t size = tec_shape_size(probe.shape);
    if (size > TEC_MAX_ELEMENTS || probe.width != (probe.is_spikes ? 1 : size))
      tec_sql_refuse(store, "%s: the probe `%s` is damaged", store->path, probe.name);
    TEC_APPEND(arena, *probes, probe);
  }
  return tec_sql_check(store, error);
}

bool tec_store_probes(TecStore *store, TecArena *arena, int64_t run_id, TecStoredProbes *probes,
                      GError **error) {
  return tec_store_probes_named(store, arena, run_id, NULL, probes, error);
}

bool tec_store_samples(TecStore *store, int64_t run_id, const TecStoredProbe *probe,
                       TecTakeSamples *take, void *context, GError **error) {
  size_t row_bytes = (1 + probe->width) * sizeof(double);
  // SQLite does not align its blobs.
  g_autoptr(GByteArray) aligned = g_byte_array_new();
  for (sqlite3_stmt *chunk = tec_sql_chunks(store, run_id, probe->name); chunk;
       chunk = tec_sql_next(store, chunk)) {
    const guint8 *bytes = sqlite3_column_blob(chunk, 0);
    g_byte_array_append(g_byte_array_set_size(aligned, 0), bytes,
                        (guint)sqlite3_column_bytes(chunk, 0));
    if (aligned->len % row_bytes != 0) tec_sql_refuse(store, "%s: a trace is damaged", store->path);
    if (!store->failure)
      take(context, (const double *)(void *)aligned->data, aligned->len / row_bytes);
  }
  return tec_sql_check(store, error);
}

bool tec_store_curve_names(TecStore *store, TecArena *arena, int64_t run_id, TecNames *names,
                           GError **error) {
  *names = tec_sql_names(
      store, arena,
      tec_sql(store, "SELECT DISTINCT metric FROM curves WHERE run_id = ?", "i", run_id));
  return tec_sql_check(store, error);
}

bool tec_store_curve(TecStore *store, TecArena *arena, int64_t run_id, const char *metric,
                     TecCurve *curve, GError **error) {
  *curve = (TecCurve){0};
  const char *phase = NULL;
  for (sqlite3_stmt *row = tec_sql(
           store,
           "SELECT phase, value, trial FROM curves WHERE run_id = ? AND metric = ? ORDER BY rowid",
           "it", run_id, metric);
       row; row = tec_sql_next(store, row)) {
    if (!phase) curve->first_trial = sqlite3_column_int64(row, 2);
    if (g_strcmp0(phase, tec_sql_text(row, 0)) != 0) {
      phase = tec_sql_copy(arena, row, 0);
      TEC_APPEND(arena, curve->stretches, (TecStretch){phase, curve->values.count});
    }
    TEC_APPEND(arena, curve->values, tec_sql_double(row, 1));
  }
  return tec_sql_check(store, error);
}

static const char *only_text(TecStore *store, TecArena *arena, sqlite3_stmt *row) {
  TecNames texts = tec_sql_names(store, arena, row);
  return texts.count > 0 ? texts.items[0] : "";
}

bool tec_store_weights(TecStore *store, TecArena *arena, int64_t run_id, const char **json,
                       GError **error) {
  *json = only_text(store, arena,
                    tec_sql(store, "SELECT json FROM weights WHERE run_id = ?", "i", run_id));
  return tec_sql_check(store, error);
}

#define REVISION_RECIPES \
  "(SELECT recipe_id FROM variants JOIN models ON models.id = model_id WHERE revision_id = ?)"

bool tec_store_spec(TecStore *store, TecArena *arena, int64_t revision_id, const char **text,
                    GError **error) {
  *text =
      only_text(store, arena,
                tec_sql(store,
                        "SELECT content FROM recipes JOIN recipe_files ON recipe_id = id AND "
                        "path = spec_path JOIN inputs USING (sha256) WHERE id IN " REVISION_RECIPES
                        " ORDER BY id DESC LIMIT 1",
                        "i", revision_id));
  return tec_sql_check(store, error);
}

bool tec_store_home(TecStore *store, TecArena *arena, int64_t run_id, const char **experiment,
                    int64_t *revision, GError **error) {
  tec_sql_require_run(store, run_id);
  sqlite3_stmt *row =
      tec_sql(store,
              "SELECT revision, experiment FROM revision_runs JOIN revisions ON id = "
              "revision_id WHERE run_id = ? ORDER BY launched DESC",
              "i", run_id);
  *experiment = row ? tec_sql_copy(arena, row, 1) : NULL;
  *revision = tec_sql_integer(row);
  return tec_sql_check(store, error);
}

bool tec_store_platforms(TecStore *store, int64_t revision_id, TecRows rows, GError **error) {
  static const char SQL[] =
      "SELECT count(*) AS runs, substr(max(finished), 1, 19) || 'Z' AS last_finished, host, cpu, "
      "compiler, libraries, "
      "substr(sources, 1, 12) AS sources FROM revision_runs JOIN runs ON runs.id = run_id JOIN "
      "platforms ON platforms.id = platform_id WHERE revision_id = ? GROUP BY platform_id";
  return tec_sql_stream(store, SQL, tec_sql(store, SQL, "i", revision_id), rows, error);
}

bool tec_store_revision_files(TecStore *store, int64_t revision_id, TecRows rows, GError **error) {
  static const char SQL[] =
      "SELECT DISTINCT path AS file, sha256 FROM recipe_files WHERE recipe_id IN " REVISION_RECIPES
      " UNION ALL SELECT name, sha256 FROM revision_inputs WHERE revision_id = ?1 AND "
      "(name LIKE '--plugin %' OR name LIKE '--objective %')";
  return tec_sql_stream(store, SQL, tec_sql(store, SQL, "i", revision_id), rows, error);
}

bool tec_store_experiments_with_runs(TecStore *store, TecArena *arena, TecNames *names,
                                     GError **error) {
  *names = tec_sql_names(store, arena,
                         tec_sql(store,
                                 "SELECT experiment FROM present_revisions WHERE id IN (SELECT "
                                 "revision_id FROM revision_runs) ORDER BY 1",
                                 ""));
  return tec_sql_check(store, error);
}
