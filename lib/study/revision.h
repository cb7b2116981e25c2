// Revisions: the states of an experiment's spec, and what changed between two.
#pragma once

#include "store/read.h"
#include "study/study.h"

// A revision changes with the model, the parameters' defaults, the section `study` and Tectum's
// own sources; not with comments, layout, `about`, `expect` or the command line.
TecRevision tec_describe_revision(const TecStudy *study);

// One key of the spec, a file, or Tectum's sources. Either side is NULL where it is absent.
typedef struct {
  const char *what, *before, *after;
} TecChange;

typedef TEC_LIST(TecChange) TecChanges;

TecChanges tec_revision_changes(TecArena *arena, const TecStoredRevision *before,
                                const TecStoredRevision *after);
