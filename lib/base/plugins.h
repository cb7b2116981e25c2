// Loads plugins.
#pragma once

#include "base/error.h"
#include "tectum/registry.h"

// `base` with the family of each shared library in `paths` (NULL-terminated, or NULL), allocated in
// `arena`. The libraries stay loaded until the process ends. NULL after setting `error`.
const TecRegistry *tec_plugins_load(TecArena *arena, const TecRegistry *base,
                                    const char *const *paths, GError **error);
// The objective `name` and the family that has it; NULL if none has.
const TecObjective *tec_registry_objective(const TecRegistry *registry, const char *name,
                                           const TecFamily **owner);
