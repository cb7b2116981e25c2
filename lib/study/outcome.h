// The metrics of one variant, over its seeds.
#pragma once

#include "study/execute.h"

typedef struct {
  int64_t run_id, seed;
  const char *reason;
} TecFailure;

typedef struct {
  TecNames metrics;
  double **values;  // by metric, then by finished run; NaN where a run has no value
  size_t done;
  TEC_LIST(TecFailure) failures;
} TecOutcome;

// Everything is kept in `arena`.
bool tec_read_outcome(const TecStudy *study, const TecLaunch *launch, size_t variant,
                      TecStore *store, TecArena *arena, TecOutcome *outcome, GError **error);
