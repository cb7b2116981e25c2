#include "store/write.h"

#include <math.h>
#include <string.h>

#include "store/sql.h"

bool tec_store_launch(TecStore *store, const TecRevision *revision, int64_t *revision_id,
                      GError **error) {
  const TecFile *spec = revision->spec;
  tec_sql_begin(store);
  tec_sql(store, "INSERT OR IGNORE INTO inputs VALUES (?, ?)", "tb", spec->sha256,
          spec->source.text, spec->source.length);
  *revision_id = tec_sql_integer(
      tec_sql(store,
              "INSERT INTO revisions (experiment, revision, digest, about, spec, launch) "
              "SELECT ?1, coalesce(max(revision), 0) + 1, ?2, ?3, ?4, coalesce(max(launch), 0) + 1 "
              "FROM revisions WHERE experiment = ?1 "
              "ON CONFLICT DO UPDATE SET about = excluded.about, spec = excluded.spec, launch = "
              "excluded.launch RETURNING id",
              "tttt", revision->experiment, revision->digest, revision->about, spec->sha256));
  return tec_sql_end(store, error);
}

void tec_store_begin(TecStore *store) {
  tec_sql_begin(store);
}

bool tec_store_commit(TecStore *store, GError **error) {
  return tec_sql_end(store, error);
}

static void link_run(TecStore *store, int64_t revision_id, int64_t run_id, const char *variant) {
  tec_sql(store, "INSERT OR IGNORE INTO revision_runs VALUES (?, ?, ?)", "iit", revision_id, run_id,
          variant);
}

int64_t tec_store_reuse(TecStore *store, int64_t revision_id, const char *model_digest,
                        int64_t seed, const char *variant) {
  int64_t run_id =
      tec_sql_integer(tec_sql(store,
                              "SELECT runs.id FROM models JOIN runs ON model_id = models.id "
                              "WHERE digest = ? AND seed = ? AND status = 'done'",
                              "ti", model_digest, seed));
  if (run_id) link_run(store, revision_id, run_id, variant);
  return run_id;
}

typedef struct {
  TecStore *store;
  const TecRecord *record;
  int64_t run_id;
  int64_t *chunks;  // so far, by probe
} Insertion;

static void add_piece(void *context, const TecPiece *piece, const void *bytes) {
  Insertion *insertion = context;
  if (piece->probe == SIZE_MAX) {
    const char *metric = bytes;
    tec_sql(insertion->store, "INSERT INTO curves VALUES (?, ?, ?, ?, ?)", "ittid",
            insertion->run_id, metric, metric + strlen(metric) + 1, (int64_t)piece->trial,
            piece->value);
  } else {
    tec_sql(insertion->store, "INSERT INTO traces VALUES (?, ?, ?, ?)", "itib", insertion->run_id,
            insertion->record->probes.items[piece->probe].name, insertion->chunks[piece->probe]++,
            bytes, piece->bytes);
  }
}

// A failed run keeps its id, so that other revisions keep it too.
static int64_t add_run_row(TecStore *store, const TecRecord *record) {
  tec_sql(store, "INSERT OR IGNORE INTO models (digest, params) VALUES (?, ?)", "tt",
          record->model_digest, record->params);
  int64_t model_id = tec_sql_integer(
      tec_sql(store, "SELECT id FROM models WHERE digest = ?", "t", record->model_digest));
  int64_t failed = tec_sql_integer(tec_sql(
      store, "SELECT id FROM runs WHERE model_id = ? AND seed = ?", "ii", model_id, record->seed));
  if (failed) {
    tec_sql(store, "DELETE FROM metrics WHERE run_id = ?", "i", failed);
    tec_sql(store, "DELETE FROM curves WHERE run_id = ?", "i", failed);
    tec_sql(store, "DELETE FROM probes WHERE run_id = ?", "i", failed);
    tec_sql(store, "DELETE FROM traces WHERE run_id = ?", "i", failed);
  }
  tec_sql(store,
          "INSERT INTO runs (model_id, seed, status, error, steps, build_seconds, run_seconds) "
          "VALUES (?, ?, ?, ?, ?, ?, ?) "
          "ON CONFLICT DO UPDATE SET (status, error, steps, build_seconds, run_seconds, finished) "
          "= (excluded.status, "
          "excluded.error, excluded.steps, excluded.build_seconds, excluded.run_seconds, "
          "excluded.finished)",
          "iittidd", model_id, record->seed, record->error ? "failed" : "done", record->error,
          (int64_t)record->steps, record->build_seconds, record->run_seconds);
  return failed ? failed : sqlite3_last_insert_rowid(store->db);
}

int64_t tec_store_add(TecStore *store, int64_t revision_id, TecRecord *record) {
  int64_t run_id =
      tec_store_reuse(store, revision_id, record->model_digest, record->seed, record->variant);
  if (run_id) return run_id;
  run_id = add_run_row(store, record);
  link_run(store, revision_id, run_id, record->variant);
  for (size_t i = 0; i < (record->error ? record->metric_names.count : record->metrics.count);
       i++) {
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
  Insertion insertion = {store, record, run_id,
                         TEC_NEW_ARRAY(record->arena, int64_t, record->probes.count)};
  GError *error = NULL;
  if (!store->failure && !tec_record_replay(record, add_piece, &insertion, &error)) {
    g_clear_error(&store->failure);
    store->failure = error;
  }
  return run_id;
}
