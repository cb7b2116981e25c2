// Adding revisions and runs.
#pragma once

#include "base/files.h"
#include "store/record.h"

// The label of the variant that changes no parameter.
#define TEC_DEFAULT_LABEL "default"

// A data file or an objective program, of which a revision holds only one version.
typedef struct {
  const char *name, *sha256;
} TecInput;

// What models are rebuilt from.
typedef struct {
  const char *digest, *spec_path, *model, *programs;
  TEC_LIST(const TecFile *) files;
  TEC_LIST(TecInput) inputs;
} TecRecipe;

typedef struct {
  const char *digest;    // with a seed, a run's identity
  const char *params;    // all of them, as a JSON object in base units
  const char *settings;  // all of them as written, as a YAML mapping
  const char *options;   // those set on the command line, as a YAML list
  const TecRecipe *recipe;
} TecResolvedModel;

typedef struct {
  const char *experiment, *about, *digest, *sources, *definition;
  int64_t launched;  // in microseconds since 1970; 0 for now
} TecRevision;

typedef struct {
  const char *sources, *compiler, *cpu, *libraries, *host;
} TecPlatform;

// Where a variant's runs go.
typedef struct {
  int64_t variant_id, model_id;
} TecSlot;

// The changes between these two are stored together or not at all.
void tec_store_begin(TecStore *store);
bool tec_store_commit(TecStore *store, GError **error);

// Launches the latest revision with this digest that `fits`, or else a new one. Returns its id.
int64_t tec_store_launch(TecStore *store, const TecRevision *revision,
                         bool (*fits)(TecStore *store, int64_t revision_id, void *context),
                         void *context);
// Whether the revision has no other model by this name, or no other version of these inputs.
bool tec_store_variant_fits(TecStore *store, int64_t revision_id, const char *label,
                            const TecResolvedModel *model);
bool tec_store_recipe_fits(TecStore *store, int64_t revision_id, const TecRecipe *recipe);
void tec_store_add_inputs(TecStore *store, int64_t revision_id, const TecRecipe *recipe);
// A model that the revision knows by two names keeps the one that says more.
TecSlot tec_store_add_variant(TecStore *store, int64_t revision_id, const char *label,
                              const TecResolvedModel *model);
int64_t tec_store_add_platform(TecStore *store, const TecPlatform *platform);

// If the run is done already, adds it to the variant and returns its id; else 0.
int64_t tec_store_reuse(TecStore *store, TecSlot slot, int64_t seed);
// Takes the place of a failed run of the same identity, and with `replaces` of a finished one.
// Returns the run's id.
int64_t tec_store_add_run(TecStore *store, TecSlot slot, int64_t platform_id, TecRecord *record,
                          bool replaces);

// Deletes an experiment, or if `revision` is not 0 that revision, with all that nothing else uses.
// Without `commits` it only counts the runs that would go.
bool tec_store_delete(TecStore *store, const char *experiment, int64_t revision, bool commits,
                      int64_t *runs, GError **error);

typedef struct {
  int64_t added, kept;
} TecMerged;

// Copies in another database's runs. A finished run stays, unless `replaces` and the other is
// newer.
bool tec_store_merge(TecStore *store, const char *path, bool replaces, TecMerged *merged,
                     GError **error);
