// The histories that objectives stored, for the summaries of optimisers and the COCO export.
#pragma once

#include "store/read.h"
#include "tectum/progress.h"

typedef struct {
  const char *variant;
  const char *objective;  // the block's path; NULL for a failed run, which has no history
  TecProgress progress;
} TecHistory;

typedef TEC_LIST(TecHistory) TecHistories;

// Of an experiment's present revision, by variant and then by seed. `experiment` may be NULL if
// there is only one. It is an error if there is none.
bool tec_store_histories(TecStore *store, TecArena *arena, const char *experiment,
                         TecHistories *histories, GError **error);
