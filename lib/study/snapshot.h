// A snapshot freezes studies for jobs that start later: their files, and which runs were missing.
#pragma once

#include "study/execute.h"

typedef GVariant TecSnapshot;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TecSnapshot, g_variant_unref)

// `checkpoints` is the folder that the jobs keep theirs in.
bool tec_snapshot_write(const char *path, TecStudy *const *studies, const TecLaunch *launches,
                        size_t count, const char *checkpoints, GError **error);
TecSnapshot *tec_snapshot_read(const char *path, GError **error);
// The files, and no others, for the caller to free.
TecFiles *tec_snapshot_files(const TecSnapshot *snapshot);
// Limits `execution` to what the `index`th study lacked. False if that is now another study.
bool tec_snapshot_apply(const TecSnapshot *snapshot, size_t index, TecStudy *study,
                        TecExecution *execution, GError **error);
