// What `run` and `test` share: options, execution, progress and the closing table.
#pragma once

#include "cli.h"
#include "study/outcome.h"

typedef struct {
  const char *prefix;  // starts each line of the closing table
  // Called after each study; returns whether all is well. May be NULL.
  bool (*judge)(void *context, TecStudy *study, const TecOutcome *outcomes);
  void *context;
} LaunchHooks;

int launch(const Command *command, char ***words, LaunchHooks hooks);
