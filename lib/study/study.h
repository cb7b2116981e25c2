// A study: a spec's variants and seeds, every one of them checked.
#pragma once

#include "graph/plan.h"

enum { TEC_MOST_RUNS = 10000000 };

typedef struct {
  const TecNode *overrides;  // parameter values, by name
  const char *label;         // such as "neurons=100"
  const char *params;        // all of them, as a JSON object in base units
  const char *digest;        // of the model; with a seed, a run's identity
} TecVariant;

typedef struct {
  const char *const *settings;  // "name=value", NULL-terminated; may be NULL
  const char *seeds;            // "N", "A..B" or "@FILE"; NULL for the spec's
} TecStudyOptions;

// One claim of `expect`.
typedef struct {
  const TecNode *where, *that;
} TecExpectation;

typedef struct {
  TecArena *arena;
  TecReader reader;
  const TecRegistry *registry;
  const TecSpec *spec;
  const TecScope *scope;  // the spec's own parameter values
  TEC_LIST(TecVariant) variants;
  TEC_LIST(int64_t) seeds;
  TEC_LIST(TecExpectation) expectations;
  const char *revision_digest;
} TecStudy;

// NULL after reporting every error of every variant. The study borrows `files` and `diagnostics`.
TecStudy *tec_study_load(const char *path, const TecStudyOptions *options,
                         const TecRegistry *registry, TecFiles *files, TecDiagnostics *diagnostics);
void tec_study_free(TecStudy *study);
// The plan of a variant of a loaded study. Safe from any thread.
TecPlan *tec_study_plan(const TecStudy *study, size_t variant);

extern const TecParam tec_study_keys[];
