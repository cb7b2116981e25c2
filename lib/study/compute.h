// One run from start to end, with its time limit and checkpoints.
#pragma once

#include <stdatomic.h>

#include "study/checkpoint.h"

typedef struct {
  const TecPlan *plan;
  int64_t seed;
  size_t threads, memory;
  const char *const *programs;
  double time_limit;          // in seconds; 0 for none
  double checkpoint_seconds;  // between checkpoints; 0 for none
  TecCheckpoint checkpoint;
  bool resumes;
  const atomic_bool *stop;  // may be NULL
  atomic_int *saving;       // counts the checkpoints being written; may be NULL
} TecComputation;

#define TEC_TIME_LIMIT_ERROR "past the time limit"

// The record of the run, done or failed. NULL if it was stopped, or with `error` if a disk is full.
TecRecord *tec_compute(TecComputation computation, GError **error);
