#include "store/write.h"

#include <math.h>

#include "store/sql.h"

void tec_store_begin(TecStore *store) {
  tec_sql_begin(store);
}

bool tec_store_commit(TecStore *store, GError **error) {
  return tec_sql_end(store, error);
}

// Later than every other launch, even if the clock has been set back.
static int64_t launch_time(TecStore *store) {
  return tec_sql_integer(tec_sql(store,
                                 "SELECT max(?, coalesce(max(launched), 0) + 1) FROM revisions",
                                 "i", g_get_real_time()));
}

int64_t tec_store_launch(TecStore *store, const TecRevision *revision,
                         bool (*fits)(TecStore *store, int64_t revision_id, void *context),
                         void *context) {
  int64_t launched = revision->launched ? revision->launched : launch_time(store);
  sqlite3_stmt *row = tec_sql(store,
                              "SELECT id FROM revisions WHERE experiment = ? AND digest = ? "
                              "ORDER BY launched = ? DESC, launched DESC",
                              "tti", revision->experiment, revision->digest, launched);
  while (row && !fits(store, sqlite3_column_int64(row, 0), context)) row = tec_sql_next(store, row);
  int64_t id = tec_sql_integer(row);
  if (id) {
    tec_sql(store, "UPDATE revisions SET about = ?1, launched = ?2 WHERE id = ?3 AND launched < ?2",
            "tii", revision->about, launched, id);
    return id;
  }
  tec_sql(
      store,
      "INSERT INTO revisions (experiment, revision, digest, sources, definition, about, launched) "
      "SELECT ?1, coalesce(max(revision), 0) + 1, ?, ?, ?, ?, ? "
      "FROM revisions WHERE experiment = ?1",
      "ttttti", revision->experiment, revision->digest, revision->sources, revision->definition,
      revision->about, launched);
  return sqlite3_last_insert_rowid(store->db);
}

bool tec_store_variant_fits(TecStore *store, int64_t revision_id, const char *label,
                            const TecResolvedModel *model) {
  return !tec_sql_integer(tec_sql(store,
                                  "SELECT 1 FROM variants JOIN models ON models.id = model_id "
                                  "WHERE revision_id = ? AND variant = ? AND digest != ?",
                                  "itt", revision_id, label, model->digest));
}

bool tec_store_recipe_fits(TecStore *store, int64_t revision_id, const TecRecipe *recipe) {
  TEC_EACH(input, recipe->inputs) {
    sqlite3_stmt *other = tec_sql(
        store, "SELECT 1 FROM revision_inputs WHERE revision_id = ? AND name = ? AND sha256 != ?",
        "itt", revision_id, input->name, input->sha256);
    if (tec_sql_integer(other)) return false;
  }
  return true;
}

void tec_store_add_inputs(TecStore *store, int64_t revision_id, const TecRecipe *recipe) {
  TEC_EACH(input, recipe->inputs) {
    tec_sql(store, "INSERT INTO revision_inputs VALUES (?, ?, ?) ON CONFLICT DO NOTHING", "itt",
            revision_id, input->name, input->sha256);
  }
}

static void add_file(TecStore *store, int64_t recipe_id, const TecFile *file) {
  if (!tec_sql_integer(
          tec_sql(store, "SELECT 1 FROM inputs WHERE sha256 = ?", "t", file->sha256))) {
    tec_sql(store, "INSERT INTO inputs VALUES (?, ?)", "tb", file->sha256, file->source.text,
            file->source.length);
  }
  tec_sql(store, "INSERT INTO recipe_files VALUES (?, ?, ?) ON CONFLICT DO NOTHING", "itt",
          recipe_id, file->source.path, file->sha256);
}

static int64_t add_recipe(TecStore *store, const TecRecipe *recipe) {
  int64_t id = tec_sql_integer(
      tec_sql(store, "SELECT id FROM recipes WHERE digest = ?", "t", recipe->digest));
  if (id) return id;
  tec_sql(store, "INSERT INTO recipes VALUES (NULL, ?, ?, ?, ?)", "tttt", recipe->digest,
          recipe->spec_path, recipe->model, recipe->programs);
  id = sqlite3_last_insert_rowid(store->db);
  TEC_EACH(file, recipe->files) add_file(store, id, *file);
  return id;
}

static int64_t add_model(TecStore *store, const TecResolvedModel *model) {
  int64_t id =
      tec_sql_integer(tec_sql(store, "SELECT id FROM models WHERE digest = ?", "t", model->digest));
  if (id) return id;
  tec_sql(store, "INSERT INTO models VALUES (NULL, ?, ?, ?, ?, ?)", "tittt", model->digest,
          add_recipe(store, model->recipe), model->params, model->settings, model->options);
  return sqlite3_last_insert_rowid(store->db);
}

TecSlot tec_store_add_variant(TecStore *store, int64_t revision_id, const char *label,
                              const TecResolvedModel *model) {
  int64_t model_id = add_model(store, model);
  int64_t id = tec_sql_integer(
      tec_sql(store, "SELECT id FROM variants WHERE model_id = ? AND revision_id = ?", "ii",
              model_id, revision_id));
  if (id) {
    tec_sql(store,
            "UPDATE variants SET variant = ?1 WHERE id = ?2 AND ?1 != ?3 "
            "AND (variant = ?3 OR length(variant) < length(?1))",
            "tit", label, id, TEC_DEFAULT_LABEL);
    return (TecSlot){id, model_id};
  }
  tec_sql(store, "INSERT INTO variants VALUES (NULL, ?, ?, ?)", "iit", revision_id, model_id,
          label);
  return (TecSlot){sqlite3_last_insert_rowid(store->db), model_id};
}

int64_t tec_store_add_platform(TecStore *store, const TecPlatform *platform) {
  return tec_sql_integer(tec_sql(store,
                                 "INSERT INTO platforms VALUES (NULL, ?, ?, ?, ?, ?) "
                                 "ON CONFLICT DO UPDATE SET host = host RETURNING id",
                                 "ttttt", platform->sources, platform->compiler, platform->cpu,
                                 platform->libraries, platform->host));
}

static void link_run(TecStore *store, TecSlot slot, int64_t run_id) {
  tec_sql(store, "INSERT OR IGNORE INTO variant_runs VALUES (?, ?)", "ii", slot.variant_id, run_id);
}

static int64_t find_run(TecStore *store, TecSlot slot, int64_t seed, bool *is_done) {
  sqlite3_stmt *row =
      tec_sql(store, "SELECT id, status = 'done' FROM runs WHERE model_id = ? AND seed = ?", "ii",
              slot.model_id, seed);
  *is_done = row && sqlite3_column_int(row, 1);
  return tec_sql_integer(row);
}

int64_t tec_store_reuse(TecStore *store, TecSlot slot, int64_t seed) {
  bool is_done = false;
  int64_t run_id = find_run(store, slot, seed, &is_done);
  if (is_done) link_run(store, slot, run_id);
  return is_done ? run_id : 0;
}

void tec_sql_clear_run(TecStore *store, int64_t run_id) {
  tec_sql(store, "DELETE FROM metrics WHERE run_id = ?", "i", run_id);
  tec_sql(store, "DELETE FROM curves WHERE run_id = ?", "i", run_id);
  tec_sql(store, "DELETE FROM probes WHERE run_id = ?", "i", run_id);
  tec_sql(store, "DELETE FROM traces WHERE run_id = ?", "i", run_id);
  tec_sql(store, "DELETE FROM weights WHERE run_id = ?", "i", run_id);
}

typedef struct {
  TecStore *store;
  int64_t run_id;
} Insertion;

static void add_chunk(void *context, const char *probe, int64_t number, const void *bytes,
                      size_t count) {
  const Insertion *into = context;
  tec_sql(into->store, "INSERT INTO traces VALUES (?, ?, ?, ?)", "itib", into->run_id, probe,
          number, bytes, count);
}

static void add_point(void *context, const char *metric, const char *phase, int64_t trial,
                      double value) {
  const Insertion *into = context;
  tec_sql(into->store, "INSERT INTO curves VALUES (?, ?, ?, ?, ?)", "ittid", into->run_id, metric,
          phase, trial, value);
}

static void add_results(TecStore *store, int64_t run_id, TecRecord *record) {
  size_t count = record->error ? record->metric_names.count : record->metrics.count;
  for (size_t i = 0; i < count; i++) {
    TecValue metric =
        record->error ? (TecValue){record->metric_names.items[i], NAN} : record->metrics.items[i];
    tec_sql(store, "INSERT INTO metrics VALUES (?, ?, ?, ?)", "iitd", run_id, (int64_t)i,
            metric.name, metric.value);
  }
  TEC_EACH(probe, record->probes) {
    if (!probe->name) continue;
    tec_sql(store, "INSERT INTO probes VALUES (?, ?, ?, ?, ?)", "ittti", run_id, probe->name,
            probe->is_spikes ? "spikes" : "signal", probe->shape, (int64_t)probe->width);
  }
  if (record->weights)
    tec_sql(store, "INSERT INTO weights VALUES (?, ?)", "it", run_id, record->weights);
  g_autoptr(GError) error = NULL;
  Insertion insertion = {store, run_id};
  if (!tec_record_visit(record, (TecRecordVisitor){add_chunk, add_point, &insertion}, &error))
    tec_sql_refuse(store, "%s", error->message);
}

// A run that is replaced keeps its id, so that other revisions keep it too.
int64_t tec_store_add_run(TecStore *store, TecSlot slot, int64_t platform_id, TecRecord *record,
                          bool replaces) {
  bool is_done = false;
  int64_t run_id = find_run(store, slot, record->seed, &is_done);
  if (!is_done || replaces) {
    if (run_id) tec_sql_clear_run(store, run_id);
    tec_sql(
        store,
        "INSERT INTO runs (id, model_id, seed, status, error, steps, build_seconds, run_seconds, "
        "platform_id) VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) "
        "ON CONFLICT DO UPDATE SET "
        "(status, error, steps, build_seconds, run_seconds, platform_id, finished, origin) = "
        "(?4, ?5, ?6, ?7, ?8, ?9, excluded.finished, NULL)",
        "iiittiddi", run_id, slot.model_id, record->seed, record->error ? "failed" : "done",
        record->error, (int64_t)record->steps, record->build_seconds, record->run_seconds,
        platform_id);
    if (!run_id) run_id = sqlite3_last_insert_rowid(store->db);
    add_results(store, run_id, record);
  }
  link_run(store, slot, run_id);
  return run_id;
}
