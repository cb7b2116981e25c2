// Plugins: shared libraries that add block types, metric types and objectives.
#pragma once

#include "tectum/instance.h"
#include "tectum/registry.h"
#include "tectum/version.h"

typedef struct {
  const char *interface;  // TEC_INTERFACE as the plugin was compiled
  TecFamily family;
} TecPlugin;

extern const TecPlugin tec_plugin;

// A plugin holds this once, with the fields of a TecFamily.
#define TEC_PLUGIN(...) \
  __attribute__((visibility("default"))) const TecPlugin tec_plugin = {TEC_INTERFACE, {__VA_ARGS__}}

// The objective `name`, of any family. NULL after reporting an error at the parameter `key`.
const TecObjective *tec_find_objective(TecBlock *block, const char *key, const char *name);
