// Reading results.
#pragma once

#include "store/record.h"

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
// The experiments; or given one, its runs.
bool tec_store_list(TecStore *store, const char *experiment, TecRows rows, GError **error);

typedef enum { TEC_RUN_FACTS, TEC_RUN_METRICS, TEC_RUN_PROBES } TecRunPart;
bool tec_store_show(TecStore *store, int64_t run_id, TecRunPart part, TecRows rows, GError **error);
// A probe's samples, headed `t` and then one column for each value.
bool tec_store_trace(TecStore *store, int64_t run_id, const char *probe, TecRows rows,
                     GError **error);

// A run's metrics, and its error or NULL, both kept in `arena`.
bool tec_store_outcome(TecStore *store, int64_t run_id, TecArena *arena, TecValues *metrics,
                       const char **failure, GError **error);
