// Runs a study's missing runs in parallel, and stores them.
#pragma once

#include <stdatomic.h>

#include "store/store.h"
#include "study/study.h"

// A run's number within its study is variant * seeds + seed.
typedef TEC_LIST(size_t) TecTasks;

typedef struct {
  size_t jobs;
  size_t memory;              // in bytes, for all runs together; 0 for all there is
  double time_limit;          // for each run, in seconds; 0 for none
  double checkpoint_seconds;  // 0 for no checkpoints
  const char *checkpoints;    // their folder; NULL for that of the database
  bool forces;                // computes finished runs again
  const TecTasks *only;       // NULL for all runs
  size_t shard, shards;       // of those, every `shards`th from `shard`; 0 shards for all
  const atomic_bool *stop;    // set, from anywhere, to stop early; may be NULL
  // These are called on the caller's thread, and may be NULL. `abandon` is called if runs cannot
  // stop soon; all that finished is stored by then, so it may close the store and exit.
  void (*progress)(void *context, size_t finished, size_t total);
  void (*abandon)(void *context);
  void *context;
} TecExecution;

typedef struct {
  int64_t *run_ids;  // by task; 0 if not stored. In the study's arena, as are the next two.
  TecSlot *slots;    // by variant
  TecTasks missing;
  int64_t platform_id;
  const char *cpu;
  size_t reused, computed, resumed;
} TecLaunch;

// Makes the study's revision the present one, and finds which runs it lacks.
bool tec_study_launch(TecStudy *study, TecStore *store, const TecExecution *execution,
                      TecLaunch *launch, GError **error);
// The same, and then runs those. False if the database fails, or with no error if it was stopped.
// A run that fails is stored as such, and is no error here.
bool tec_study_execute(TecStudy *study, TecStore *store, const TecExecution *execution,
                       TecLaunch *launch, GError **error);
