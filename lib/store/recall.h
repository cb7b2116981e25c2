// What replaying needs: how a stored run was made, and how a new record differs from it.
#pragma once

#include "store/write.h"

typedef TEC_LIST(int64_t) TecRunIds;

typedef struct {
  int64_t model_id, recipe_id, seed;
  const char *error;  // NULL if the run is done
  const char *spec_path, *programs, *settings, *options;
  TecPlatform platform;
} TecRecalled;

// Every run, with those of one model together.
bool tec_store_all_runs(TecStore *store, TecArena *arena, TecRunIds *ids, GError **error);
bool tec_store_recall(TecStore *store, TecArena *arena, int64_t run_id, TecRecalled *run,
                      GError **error);
// Whether the model was made with another version of this input.
bool tec_store_input_differs(TecStore *store, int64_t model_id, TecInput input);
// Adds the recipe's files to `files`.
bool tec_store_recall_files(TecStore *store, int64_t recipe_id, TecFiles *files, GError **error);

typedef struct {
  int64_t compared, different;  // numbers
  double largest, relative;     // among those that differ; infinite for NaN against a number
  char where[80];               // of the largest
  char mismatch[120];           // a difference other than in a number, or ""
} TecDifference;

bool tec_store_difference(TecStore *store, int64_t run_id, TecRecord *record,
                          TecDifference *difference, GError **error);
