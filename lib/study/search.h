// `search` under `study`: an optimiser tunes parameters, and the winner is confirmed on fresh
// seeds.
#pragma once

#include "study/design.h"
#include "study/outcome.h"

extern const TecParam tec_search_keys[];

// The names of the two variants that are confirmed: the spec's own values, and the winner.
#define TEC_START "start"
#define TEC_BEST "best"

typedef struct {
  size_t trials, failed_trials;
  const char *first_failure;  // or NULL
  // A study of the start and the winner of each search, on the fresh seeds. It shares the arena.
  TecStudy confirmation;
  const TecOutcome *outcomes;
} TecFindings;

// Checks the search of each of the study's variants, reporting errors.
void tec_check_search(TecStudy *study, const TecDesign *design);
// Appends some lines on the first variant's search.
void tec_describe_search(GString *out, TecStudy *study);
bool tec_is_searched(const TecStudy *study, const char *param);
// As tec_study_execute, but `launch` gets only the counts of runs.
bool tec_study_search(TecStudy *study, TecStore *store, const TecExecution *execution,
                      TecLaunch *launch, TecFindings *findings, GError **error);
