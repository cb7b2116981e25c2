#include "tectum/registry.h"

#include <glib.h>
#include <string.h>

const TecBlockType *tec_registry_find(const TecRegistry *registry, const char *name, bool metric) {
  for (const TecFamily *const *family = registry->families; *family; family++) {
    const TecBlockType *const *type = metric ? (*family)->metrics : (*family)->blocks;
    for (; type && *type; type++) {
      if (g_ascii_strcasecmp((*type)->name, name) == 0) return *type;
    }
  }
  return NULL;
}

TecNames tec_registry_names(TecArena *arena, const TecRegistry *registry, bool metric) {
  TecNames names = {0};
  for (const TecFamily *const *family = registry->families; *family; family++) {
    const TecBlockType *const *type = metric ? (*family)->metrics : (*family)->blocks;
    for (; type && *type; type++) TEC_APPEND(arena, names, (*type)->name);
  }
  for (const TecLibraryModule *module = registry->modules; !metric && module->name; module++) {
    TEC_APPEND(arena, names, module->name);
  }
  return names;
}

const TecSource *tec_registry_module(const TecRegistry *registry, const char *name) {
  for (const TecLibraryModule *module = registry->modules; module->name; module++) {
    if (strcmp(module->name, name) == 0) return &module->source;
  }
  return NULL;
}
