#include "store/recall.h"

#include <math.h>
#include <string.h>

#include "store/read.h"
#include "store/sql.h"

bool tec_store_all_runs(TecStore *store, TecArena *arena, TecRunIds *ids, GError **error) {
  for (sqlite3_stmt *row = tec_sql(store, "SELECT id FROM runs ORDER BY model_id, seed", ""); row;
       row = tec_sql_next(store, row)) {
    TEC_APPEND(arena, *ids, sqlite3_column_int64(row, 0));
  }
  return tec_sql_check(store, error);
}

bool tec_store_recall(TecStore *store, TecArena *arena, int64_t run_id, TecRecalled *run,
                      GError **error) {
  tec_sql_require_run(store, run_id);
  sqlite3_stmt *row =
      tec_sql(store,
              "SELECT model_id, recipe_id, seed, status = 'failed', error, spec_path, programs, "
              "settings, options, sources, compiler, cpu, libraries, host FROM runs "
              "JOIN models ON models.id = model_id JOIN recipes ON recipes.id = recipe_id "
              "JOIN platforms ON platforms.id = platform_id WHERE runs.id = ?",
              "i", run_id);
  if (!row) {
    tec_sql_refuse(store, "%s is damaged", store->path);
    return tec_sql_check(store, error);
  }
  *run = (TecRecalled){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                       sqlite3_column_int64(row, 2),
                       sqlite3_column_int(row, 3) ? tec_sql_copy(arena, row, 4) : NULL};
  const char **texts[] = {&run->spec_path,    &run->programs,           &run->settings,
                          &run->options,      &run->platform.sources,   &run->platform.compiler,
                          &run->platform.cpu, &run->platform.libraries, &run->platform.host};
  for (size_t i = 0; i < TEC_COUNT(texts); i++) *texts[i] = tec_sql_copy(arena, row, 5 + (int)i);
  sqlite3_reset(row);
  return true;
}

bool tec_store_input_differs(TecStore *store, int64_t model_id, TecInput input) {
  return tec_sql_integer(tec_sql(store,
                                 "SELECT 1 FROM variants JOIN revision_inputs USING (revision_id) "
                                 "WHERE model_id = ? AND name = ? AND sha256 != ?",
                                 "itt", model_id, input.name, input.sha256));
}

bool tec_store_recall_files(TecStore *store, int64_t recipe_id, TecFiles *files, GError **error) {
  for (sqlite3_stmt *row = tec_sql(store,
                                   "SELECT path, sha256, content FROM recipe_files JOIN inputs "
                                   "USING (sha256) WHERE recipe_id = ?",
                                   "i", recipe_id);
       row; row = tec_sql_next(store, row)) {
    const char *bytes = sqlite3_column_blob(row, 2);
    const TecFile *file =
        tec_files_add(files, tec_sql_text(row, 0), bytes, (size_t)sqlite3_column_bytes(row, 2));
    if (strcmp(file->sha256, tec_sql_text(row, 1)) != 0)
      tec_sql_refuse(store, "%s: the stored copy of %s is damaged", store->path, file->source.path);
  }
  return tec_sql_check(store, error);
}

typedef struct {
  TecStore *store;
  int64_t run_id, chunks;
  sqlite3_stmt *point;  // the next stored point of the curves
  TecDifference *difference;
} Comparison;

static void mismatch(TecDifference *difference, const char *what, const char *name) {
  if (!*difference->mismatch)
    g_snprintf(difference->mismatch, sizeof difference->mismatch, "%s%s", what, name);
}

static void note_different(TecDifference *difference, double old, double new, const char *name) {
  double gap = isnan(old - new) ? (double)INFINITY : fabs(old - new);
  if (difference->different++ == 0 || gap > difference->largest) {
    difference->largest = gap;
    g_strlcpy(difference->where, name, sizeof difference->where);
  }
  difference->relative =
      fmax(difference->relative, isinf(gap) ? gap : gap / fmax(fabs(old), fabs(new)));
}

// SQLite keeps neither the sign of a zero nor the bits of a NaN.
static void compare_number(TecDifference *difference, double old, double new, const char *name) {
  difference->compared++;
  if (old != new && !(isnan(old) && isnan(new))) note_different(difference, old, new, name);
}

static void compare_chunk(void *context, const char *probe, int64_t number, const void *bytes,
                          size_t count) {
  Comparison *comparison = context;
  comparison->chunks++;
  sqlite3_stmt *row = tec_sql(
      comparison->store, "SELECT data FROM traces WHERE run_id = ? AND probe = ? AND chunk = ?",
      "iti", comparison->run_id, probe, number);
  const char *stored = row ? sqlite3_column_blob(row, 0) : NULL;
  size_t length = stored ? (size_t)sqlite3_column_bytes(row, 0) : 0;
  if (length != count) mismatch(comparison->difference, "another number of samples in ", probe);
  for (size_t at = 0; at + sizeof(double) <= MIN(length, count); at += sizeof(double)) {
    comparison->difference->compared++;
    if (memcmp(stored + at, (const char *)bytes + at, sizeof(double)) == 0) continue;
    double old = 0;
    double new = 0;
    memcpy(&old, stored + at, sizeof old);
    memcpy(&new, (const char *)bytes + at, sizeof new);
    note_different(comparison->difference, old, new, probe);
  }
  sqlite3_reset(row);
}

static void compare_point(void *context, const char *metric, const char *phase, int64_t trial,
                          double value) {
  Comparison *comparison = context;
  sqlite3_stmt *row = comparison->point;
  if (!row || strcmp(metric, tec_sql_text(row, 0)) != 0 ||
      strcmp(phase, tec_sql_text(row, 1)) != 0 || trial != sqlite3_column_int64(row, 2)) {
    mismatch(comparison->difference, "other trials in the curve of ", metric);
  } else {
    compare_number(comparison->difference, tec_sql_double(row, 3), value, metric);
  }
  if (row) comparison->point = tec_sql_next(comparison->store, row);
}

static void compare_metrics(TecDifference *difference, TecValues old, TecValues new) {
  if (old.count != new.count) mismatch(difference, "another number of metrics", "");
  for (size_t i = 0; i < MIN(old.count, new.count); i++) {
    if (strcmp(old.items[i].name, new.items[i].name) == 0) {
      compare_number(difference, old.items[i].value, new.items[i].value, new.items[i].name);
    } else {
      mismatch(difference, "another metric in place of ", old.items[i].name);
    }
  }
}

bool tec_store_difference(TecStore *store, int64_t run_id, TecRecord *record,
                          TecDifference *difference, GError **error) {
  *difference = (TecDifference){0};
  TecValues metrics;
  const char *failure = NULL;
  if (!tec_store_outcome(store, run_id, record->arena, &metrics, &failure, error)) return false;
  if (g_strcmp0(failure, record->error) != 0)
    mismatch(difference, "it now ",
             record->error ? tec_format(record->arena, "fails: %s", record->error) : "finishes");
  if (!failure && !record->error) compare_metrics(difference, metrics, record->metrics);
  Comparison comparison = {store, run_id, .difference = difference};
  comparison.point = tec_sql(
      store, "SELECT metric, phase, trial, value FROM curves WHERE run_id = ? ORDER BY rowid", "i",
      run_id);
  bool ok = tec_record_visit(record, (TecRecordVisitor){compare_chunk, compare_point, &comparison},
                             error);
  if (comparison.point) mismatch(difference, "fewer trials", "");
  sqlite3_reset(comparison.point);
  if (comparison.chunks !=
      tec_sql_integer(tec_sql(store, "SELECT count(*) FROM traces WHERE run_id = ?", "i", run_id)))
    mismatch(difference, "another number of samples", "");
  if (tec_sql_integer(tec_sql(store, "SELECT ? IS NOT (SELECT json FROM weights WHERE run_id = ?)",
                              "ti", record->weights, run_id)))
    mismatch(difference, "other learned weights", "");
  return ok && tec_sql_check(store, error);
}
