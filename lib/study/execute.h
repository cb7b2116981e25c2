// Runs a study's missing runs in parallel, and stores them.
#pragma once

#include "store/store.h"
#include "study/study.h"

typedef struct {
  size_t jobs;
  // Called on the caller's thread, a few times a second. May be NULL.
  void (*progress)(void *context, size_t finished, size_t total);
  void *context;
} TecExecution;

typedef struct {
  int64_t *run_ids;  // by variant, then seed; in the study's arena
  size_t reused;
} TecLaunch;

// False if the database fails. A run that fails is stored as such, and is no error here.
bool tec_study_execute(TecStudy *study, TecStore *store, const TecExecution *execution,
                       TecLaunch *launch, GError **error);
