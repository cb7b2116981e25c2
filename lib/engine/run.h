// One run: a plan, a seed, and all the state that changes.
#pragma once

#include <stdio.h>

#include "graph/plan.h"

// Where a run's results go. Any callback may be NULL.
typedef struct {
  void *context;
  // Rows of the time and then the values; for spikes, of the time and the cell.
  void (*trace)(void *context, size_t probe, const double *rows, size_t row_count);
  void (*metric)(void *context, const char *name, double value);
  void (*curve)(void *context, const char *metric, const char *phase, uint64_t trial, double value);
} TecSink;

typedef struct {
  uint64_t seed;
  size_t threads;       // for use inside blocks; 0 counts as 1
  size_t memory_limit;  // in bytes; 0 for none
  TecSink sink;
  const char *const *programs;  // "NAME=COMMAND", NULL-terminated; may be NULL
  void *host_context;           // for tec_host_context
} TecRunOptions;

typedef struct TecRun TecRun;

// Builds the run; check tec_run_error. It borrows the plan.
TecRun *tec_run_new(const TecPlan *plan, const TecRunOptions *options);
void tec_run_free(TecRun *run);

// Takes up to `steps` steps. Returns false once the run has ended or failed. How a run is cut into
// calls changes nothing in its results.
bool tec_run_advance(TecRun *run, uint64_t steps);
// Why the run failed, or NULL.
const char *tec_run_error(const TecRun *run);
// Whether it failed while being built because an array would have passed `memory_limit`.
bool tec_run_lacked_memory(const TecRun *run);
uint64_t tec_run_steps(const TecRun *run);

// Between two calls of tec_run_advance: passes the traces so far to the sink, and writes all state.
// False if writing fails.
bool tec_run_save(TecRun *run, FILE *file);
// Continues a new run of the same plan and seed from there, to the same bits. If this fails, so has
// the run.
bool tec_run_restore(TecRun *run, FILE *file, GError **error);
// All learned state, as the JSON that `run: {weights: FILE}` reads. The run owns it.
const char *tec_run_weights(TecRun *run);

// Values per row of a probe's trace, not counting the time.
size_t tec_probe_width(const TecProbe *probe);
bool tec_probe_records_spikes(const TecProbe *probe);
