// Adding revisions and runs.
#pragma once

#include "base/files.h"
#include "store/record.h"

typedef struct {
  const char *experiment, *about, *digest;
  const TecFile *spec;
} TecRevision;

// Makes this the experiment's present revision, adding it if it is new.
bool tec_store_launch(TecStore *store, const TecRevision *revision, int64_t *revision_id,
                      GError **error);

// Changes between these two are stored together or not at all.
void tec_store_begin(TecStore *store);
bool tec_store_commit(TecStore *store, GError **error);
// If the run is done already, adds it to the revision and returns its id; else 0.
int64_t tec_store_reuse(TecStore *store, int64_t revision_id, const char *model_digest,
                        int64_t seed, const char *variant);
// Replaces a failed run of the same identity, but keeps a finished one. Returns the run's id.
int64_t tec_store_add(TecStore *store, int64_t revision_id, TecRecord *record);
