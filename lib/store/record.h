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

// Traces and curves wait in `spool`: memory while they are small, then a temporary file.
typedef struct {
  TecArena *arena;  // owns the record
  const char *model_digest, *params, *variant;
  int64_t seed;
  const char *error;  // NULL if the run is done
  uint64_t steps;
  double build_seconds, run_seconds;
  TecValues metrics;
  TecNames metric_names;
  TEC_LIST(TecTraceInfo) probes;  // by probe; without a name if not stored
  GByteArray *buffer;
  FILE *spool;
  int spool_errno;
} TecRecord;

// A piece of the spool. For a curve, the bytes are its metric, a NUL and its phase.
typedef struct {
  size_t probe;  // SIZE_MAX for a point of a curve
  uint64_t trial;
  double value;
  size_t bytes;
} TecPiece;

// Copies what it needs of the plan.
TecRecord *tec_record_new(const TecPlan *plan);
void tec_record_free(TecRecord *record);
TecSink tec_record_sink(TecRecord *record);
// Calls `visit` on each piece in order.
bool tec_record_replay(TecRecord *record,
                       void (*visit)(void *context, const TecPiece *piece, const void *bytes),
                       void *context, GError **error);
