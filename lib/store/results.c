// Reading a whole revision into memory.
#include <inttypes.h>
#include <math.h>

#include "base/table.h"
#include "store/read.h"
#include "store/sql.h"

bool tec_store_experiments(TecStore *store, TecArena *arena, TecNames *names, GError **error) {
  *names = tec_sql_names(
      store, arena, tec_sql(store, "SELECT DISTINCT experiment FROM revisions ORDER BY 1", ""));
  return tec_sql_check(store, error);
}

static bool choose_experiment(TecStore *store, TecArena *arena, const char **experiment,
                              GError **error) {
  TecNames known;
  if (!tec_store_experiments(store, arena, &known, error)) return false;
  if (known.count == 0) return tec_set_error(error, "%s holds no experiment", store->path);
  if (!*experiment && known.count > 1)
    return tec_set_error(error, "name an experiment; `tectum list` shows the %zu here",
                         known.count);
  if (!*experiment) *experiment = known.items[0];
  return tec_names_find(known, *experiment) >= 0 ||
         tec_set_error(error, "there is no experiment `%s`%s", *experiment,
                       tec_suggest(arena, *experiment, known));
}

bool tec_store_revision(TecStore *store, TecArena *arena, const char *experiment, int64_t number,
                        TecStoredRevision *revision, GError **error) {
  if (!choose_experiment(store, arena, &experiment, error)) return false;
  sqlite3_stmt *row = tec_sql(store,
                              "SELECT id, revision, about, sources, definition FROM revisions "
                              "WHERE experiment = ?1 AND ?2 IN (0, revision) "
                              "ORDER BY launched DESC, id DESC",
                              "ti", experiment, number);
  if (!row) {
    tec_sql_refuse(store, "%s has no revision %" PRId64 "; `tectum list --revisions` shows them",
                   experiment, number);
    return tec_sql_check(store, error);
  }
  *revision = (TecStoredRevision){0,
                                  sqlite3_column_int64(row, 1),
                                  experiment,
                                  tec_sql_copy(arena, row, 2),
                                  tec_sql_copy(arena, row, 3),
                                  tec_sql_copy(arena, row, 4)};
  revision->id = tec_sql_integer(row);
  for (row = tec_sql(store, "SELECT name, sha256 FROM revision_inputs WHERE revision_id = ?", "i",
                     revision->id);
       row; row = tec_sql_next(store, row)) {
    TEC_APPEND(arena, revision->inputs,
               (TecInput){tec_sql_copy(arena, row, 0), tec_sql_copy(arena, row, 1)});
  }
  return tec_sql_check(store, error);
}

double tec_stored_value(const TecStoredRun *run, size_t metric) {
  return metric < run->value_count ? run->values[metric] : (double)NAN;
}

typedef struct {
  TecArena *arena;
  TecResults *results;
  GHashTable *positions;  // of the metrics, from 1
  GArray *values;         // of the run being read
} Reading;

static void read_value(Reading *reading, sqlite3_stmt *row) {
  TecNames *metrics = &reading->results->metrics;
  size_t position = GPOINTER_TO_SIZE(g_hash_table_lookup(reading->positions, tec_sql_text(row, 0)));
  if (!position) {
    const char *name = tec_sql_copy(reading->arena, row, 0);
    TEC_APPEND(reading->arena, *metrics, name);
    position = metrics->count;
    g_hash_table_insert(reading->positions, (void *)name, GSIZE_TO_POINTER(position));
  }
  double none = NAN;
  while (reading->values->len < position) g_array_append_val(reading->values, none);
  g_array_index(reading->values, double, position - 1) = tec_sql_double(row, 1);
}

static TecStoredRun read_run(TecStore *store, Reading *reading, sqlite3_stmt *row,
                             const char *metric) {
  TecStoredRun run = {sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                      sqlite3_column_int(row, 2) ? tec_sql_copy(reading->arena, row, 3) : NULL};
  g_array_set_size(reading->values, 0);
  for (sqlite3_stmt *value = tec_sql(store,
                                     "SELECT metric, value FROM metrics WHERE run_id = ? AND "
                                     "metric = coalesce(?, metric) ORDER BY position",
                                     "it", run.id, metric);
       value; value = tec_sql_next(store, value)) {
    read_value(reading, value);
  }
  run.value_count = reading->values->len;
  run.values = tec_copy(reading->arena, reading->values->data, run.value_count * sizeof(double));
  return run;
}

bool tec_store_results(TecStore *store, TecArena *arena, int64_t revision_id, const char *metric,
                       TecResults *results, GError **error) {
  *results =
      (TecResults){.revision = tec_sql_integer(tec_sql(
                       store, "SELECT revision FROM revisions WHERE id = ?", "i", revision_id))};
  g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
  Reading reading = {arena, results, tec_table_new(arena), values};
  int64_t variant_id = 0;
  for (sqlite3_stmt *row =
           tec_sql(store,
                   "SELECT runs.id, seed, status = 'failed', error, variants.id, variant, params "
                   "FROM variants CROSS JOIN models ON models.id = variants.model_id "
                   "CROSS JOIN runs ON runs.model_id = models.id "
                   "CROSS JOIN variant_runs ON variant_id = variants.id AND run_id = runs.id "
                   "WHERE +revision_id = ? ORDER BY variants.id, seed",
                   "i", revision_id);
       row; row = tec_sql_next(store, row)) {
    if (results->variants.count == 0 || variant_id != sqlite3_column_int64(row, 4)) {
      variant_id = sqlite3_column_int64(row, 4);
      TEC_APPEND(arena, results->variants,
                 (TecStoredVariant){tec_sql_copy(arena, row, 5), tec_sql_copy(arena, row, 6)});
    }
    TecStoredVariant *variant = &results->variants.items[results->variants.count - 1];
    TEC_APPEND(arena, variant->runs, read_run(store, &reading, row, metric));
  }
  return tec_sql_check(store, error);
}
