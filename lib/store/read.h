// Reading results.
#pragma once

#include "store/write.h"

typedef enum { TEC_CELL_NULL, TEC_CELL_INTEGER, TEC_CELL_REAL, TEC_CELL_TEXT } TecCellKind;

typedef struct {
  TecCellKind kind;
  int64_t integer;
  double real;
  const char *text;  // a blob reads as hexadecimal text
} TecCell;

// Receives a table: `header` once, then each row. The cells last only for the call.
typedef struct {
  void (*header)(void *context, const char *const *names, size_t count);
  void (*row)(void *context, const TecCell *cells, size_t count);
  void *context;
} TecRows;

// Runs one statement of the user's, which may only read.
bool tec_store_query(TecStore *store, const char *sql, TecRows rows, GError **error);
// The experiments; or given one, the runs of its present revision.
bool tec_store_list(TecStore *store, const char *experiment, TecRows rows, GError **error);
// The revisions of one experiment, or of all.
bool tec_store_list_revisions(TecStore *store, const char *experiment, TecRows rows,
                              GError **error);

typedef enum {
  TEC_RUN_FACTS,
  TEC_RUN_METRICS,
  TEC_RUN_PROBES,
  TEC_RUN_FILES,
  TEC_RUN_CURVES,
  TEC_RUN_WEIGHTS,  // one cell, or no row
  TEC_RUN_SPEC,     // one cell
} TecRunPart;

bool tec_store_show(TecStore *store, int64_t run_id, TecRunPart part, TecRows rows, GError **error);
// A probe's samples, headed `t` and then one column for each value.
bool tec_store_trace(TecStore *store, int64_t run_id, const char *probe, TecRows rows,
                     GError **error);
bool tec_store_count_samples(TecStore *store, int64_t run_id, const char *probe, int64_t *count,
                             GError **error);

// A run's metrics, and its error or NULL, both kept in `arena`.
bool tec_store_outcome(TecStore *store, int64_t run_id, TecArena *arena, TecValues *metrics,
                       const char **failure, GError **error);

// True also if the database fails.
bool tec_store_has_model(TecStore *store, const char *digest);

// Between these two, the reads see one state of the database, and take one lock.
void tec_store_hold(TecStore *store);
void tec_store_release(TecStore *store);

typedef struct {
  int64_t id, number;
  const char *experiment, *about, *sources, *definition;
  TEC_LIST(TecInput) inputs;
} TecStoredRevision;

bool tec_store_experiments(TecStore *store, TecArena *arena, TecNames *names, GError **error);
// `number` is 0 for the present revision. `experiment` may be NULL if there is only one.
bool tec_store_revision(TecStore *store, TecArena *arena, const char *experiment, int64_t number,
                        TecStoredRevision *revision, GError **error);

typedef struct {
  int64_t id, seed;
  const char *error;   // NULL if the run is done
  double *values;      // by metric; NaN for none
  size_t value_count;  // later metrics have none
} TecStoredRun;

typedef struct {
  const char *label, *params;
  TEC_LIST(TecStoredRun) runs;  // by rising seed
} TecStoredVariant;

// The metrics of every run of a revision.
typedef struct {
  TecNames metrics;
  TEC_LIST(TecStoredVariant) variants;  // in the order first launched
  int64_t revision;                     // its number
} TecResults;

// With `metric`, reads only that one's values.
bool tec_store_results(TecStore *store, TecArena *arena, int64_t revision_id, const char *metric,
                       TecResults *results, GError **error);
double tec_stored_value(const TecStoredRun *run, size_t metric);
