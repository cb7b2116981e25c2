// A study: a spec's variants and seeds, every one of them checked.
#pragma once

#include "graph/plan.h"
#include "store/write.h"

enum { TEC_MOST_RUNS = 10000000, TEC_MOST_VARIANTS = 1000000 };

typedef struct {
  const TecNode *overrides;  // parameter values, by name
  const char *name;          // under `variants`, or NULL
  const char *label;         // such as "fast, neurons=100"
  TecResolvedModel model;
  double cost;    // a guess at a run's time, only for ordering runs
  TecPlan *plan;  // left from checking, for the first caller of tec_study_plan; or NULL
} TecVariant;

typedef TEC_LIST(TecVariant) TecVariants;
typedef TEC_LIST(int64_t) TecSeeds;

// The lists end with NULL, and may be NULL.
typedef struct {
  const char *const *settings;  // "name=value"
  const char *seeds;            // "N", "A..B" or "@FILE"; NULL for the spec's
  const char *const *programs;  // "NAME=COMMAND"
} TecStudyOptions;

// One claim of `expect`.
typedef struct {
  const TecNode *where, *against, *that;
} TecExpectation;

typedef struct {
  TecArena *arena;
  TecReader reader;
  const TecRegistry *registry;
  const TecSpec *spec;
  const TecScope *scope;  // the spec's own parameter values
  TecStudyOptions options;
  const TecNode *named, *search;  // `variants` and `search` under `study`, or NULL
  TecVariants variants;
  TecSeeds seeds;
  TEC_LIST(TecExpectation) expectations;
  const char *model_text;       // what decides results, but for parameters and files
  TEC_LIST(TecInput) programs;  // as NAME=COMMAND; the digest covers the files it names

  GHashTable *recipes;  // by digest
  TecRevision revision;
} TecStudy;

// NULL after reporting every error of every variant. The study borrows all but `path`.
TecStudy *tec_study_load(const char *path, const TecStudyOptions *options,
                         const TecRegistry *registry, TecFiles *files, TecDiagnostics *diagnostics);
void tec_study_free(TecStudy *study);
// The plan of a variant of a loaded study, for the caller to free. Safe from any thread.
TecPlan *tec_study_plan(const TecStudy *study, size_t variant);

// Plans each variant and fills in its `model`, whose digest stays NULL if it is invalid. With
// `stops_early`, so do all after the hundredth such.
void tec_check_variants(TecStudy *study, TecVariants variants, bool stops_early);
// Reports why a variant is invalid.
void tec_explain_variant(const TecStudy *study, const TecVariant *variant,
                         TecDiagnostics *diagnostics);

extern const TecParam tec_study_keys[];
