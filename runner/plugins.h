// The option `--plugin`.
#pragma once

#include "cli.h"

#define PLUGIN_OPTION(target)                                           \
  {                                                                     \
    "plugin", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, target,                \
        "Load block types and objectives from a shared library", "FILE" \
  }

// The built-in types and those of the plugins in `paths`, which may be NULL. Prints what is wrong.
const TecRegistry *load_registry(TecArena *arena, char *const *paths);
