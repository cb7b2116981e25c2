// What one run produced, on its way to the database.
#pragma once

#include <stdio.h>

#include "engine/run.h"
#include "store/store.h"

typedef struct {
  const char *name;
  double value;
} TecValue;

typedef TEC_LIST(TecValue) TecValues;

typedef struct {
  const char *name, *shape;
  bool is_spikes;
  size_t width;
} TecTraceInfo;

// Traces and curves wait in a spool: the start in memory, the rest in a temporary file.
typedef struct {
  TecArena *arena;  // owns the record
  int64_t seed;
  const char *error;    // NULL if the run is done
  const char *weights;  // JSON, or NULL
  uint64_t steps;
  double build_seconds, run_seconds;
  size_t weights_bytes;
  bool has_checkpoint, was_resumed, lacks_memory;
  TecValues metrics;
  TecNames metric_names;
  TEC_LIST(TecTraceInfo) probes;  // by probe; without a name if not stored
  GByteArray *buffer;
  FILE *spool;
  size_t spool_bytes;
  int spool_errno;
} TecRecord;

// Copies what it needs of the plan.
TecRecord *tec_record_new(const TecPlan *plan);
void tec_record_free(TecRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TecRecord, tec_record_free)
TecSink tec_record_sink(TecRecord *record);
// False if any of the spool could not be written.
bool tec_record_flush(TecRecord *record, GError **error);

// The spool as raw bytes, out and in again, for checkpoints.
bool tec_record_copy_spool(TecRecord *record, size_t start, FILE *out);
void tec_record_append(TecRecord *record, const void *bytes, size_t count);

typedef struct {
  void (*chunk)(void *context, const char *probe, int64_t number, const void *bytes, size_t count);
  void (*point)(void *context, const char *metric, const char *phase, int64_t trial, double value);
  void *context;
} TecRecordVisitor;

// Gives the curves' points in order, and each trace in chunks whose sizes depend only on its
// width, however the run was interrupted.
bool tec_record_visit(TecRecord *record, TecRecordVisitor visitor, GError **error);
