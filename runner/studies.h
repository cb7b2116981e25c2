// Loading the specs that a command names.
#pragma once

#include "cli.h"
#include "plugins.h"

typedef struct {
  char **settings, **programs, **plugins, *seeds;  // from the options
  TecFiles *files;                                 // may be set before loading
  TecArena *arena;
  TecDiagnostics *diagnostics;
  GPtrArray *studies;
} Studies;

#define STUDY_OPTIONS(loaded)                                                                   \
  LIST_OPTION("set", &(loaded)->settings, "Set a parameter; a [list] sweeps it", "NAME=VALUE"), \
      TEXT_OPTION("seeds", &(loaded)->seeds,                                                    \
                  "The seeds 0..N-1, a range, a [list], or a file of them", "N|A..B|@FILE"),    \
      OBJECTIVE_OPTION(&(loaded)->programs), PLUGIN_OPTION(&(loaded)->plugins)

// Loads and checks every spec. False after printing all their errors.
bool load_studies(Studies *loaded, char *const *paths);
void clear_studies(Studies *loaded);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Studies, clear_studies)
