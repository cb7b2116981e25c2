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

// One for each variant, kept in `arena`; NULL if the database fails.
TecOutcome *tec_read_outcomes(const TecStudy *study, const TecLaunch *launch, TecStore *store,
                              TecArena *arena, GError **error);
