// Runs rebuilt from the database alone.
#pragma once

#include "store/recall.h"

// The plan of a stored run, from the stored copies of its files. `arena` owns it.
const TecPlan *tec_rebuild_model(TecStore *store, TecArena *arena, const TecRecalled *run,
                                 const TecRegistry *registry, GError **error);

typedef struct {
  int64_t run_id;
  const TecRecalled *stored;
  const char *obstacle;       // why it could not be recomputed, or NULL
  const char *other_program;  // the name of one that has changed since, or NULL
  bool is_skipped;            // it ran out of time, so there is nothing to repeat
  TecDifference difference;
} TecReplayed;

typedef struct {
  const TecRegistry *registry;
  const char *const *programs;  // "NAME=COMMAND"; those in the database are never run
  size_t jobs;
  // Called for each run, in order, and for one at a time.
  void (*report)(void *context, const TecReplayed *replayed);
  void *context;
} TecReplay;

// Recomputes the runs and compares them with what is stored. False if the database fails.
bool tec_replay(TecStore *store, TecRunIds ids, const TecReplay *replay, GError **error);
