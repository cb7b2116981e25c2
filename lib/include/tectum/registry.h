// The block types, metric types, modules and lowering rules that a spec may use.
#pragma once

#include "tectum/block.h"

enum { TEC_LOWERING_KEYS = 8 };

// Where a block stands along a connection. Rules of one place apply in the order registered.
typedef enum {
  TEC_LOWER_SOURCE,  // turns what the sender gives into a signal
  TEC_LOWER_FUNCTION,
  TEC_LOWER_TRANSFORM,
  TEC_LOWER_KERNEL,
  TEC_LOWER_WIRING,
  TEC_LOWER_WEIGHT,
  TEC_LOWER_DELAY,
  TEC_LOWER_SYNAPSE,
  TEC_LOWER_TARGET,  // turns a signal into what the receiver takes
  TEC_LOWER_PLACES,
} TecLoweringPlace;

#define TEC_INTO(kind) (1U << (kind))

// Turns keys of a connection into a block, which takes the output of the one before.
typedef struct {
  const char *type;  // NULL ends the table
  TecLoweringPlace place;
  TecKind from;      // what the connection carries at this point
  unsigned into;     // TEC_INTO bits of the receiving ports it suits; 0 for all
  const char *when;  // the key that calls for it; NULL if the kinds alone do
  // If set, the value of `when` is the block's definition (with an optional `type`), and a bare
  // value is this parameter.
  const char *bare;
  const char *takes[TEC_LOWERING_KEYS];  // keys passed on as parameters of the same name
  const char *rename;                    // if set, the parameter that takes[0] becomes
} TecLowering;

// A function to minimise, for `{type: objective, plugin: NAME}`. Several threads call it at once.
typedef struct {
  const char *name;  // NULL ends a table
  double (*value)(const double *x, size_t dimensions);
} TecObjective;

// Each table may be NULL.
typedef struct {
  const char *name;
  const TecBlockType *const *blocks, *const *metrics;  // NULL-terminated
  const TecLowering *lowerings;
  const TecObjective *objectives;
  const char *sha256;  // of the plugin's file, set as it is loaded; NULL for other families
} TecFamily;

// The text of a file that defines the module `name`.
typedef struct {
  const char *name;  // NULL ends the table
  TecSource source;
} TecLibraryModule;

typedef struct {
  const TecFamily *const *families;  // NULL-terminated
  const TecLibraryModule *modules;
  // Computes conditions such as `until`: takes `value`, an expression of the names in `inputs`.
  const TecBlockType *expression_type;
} TecRegistry;

const TecRegistry *tec_builtin_registry(void);

// NULL if there is none. `metric` chooses between the two kinds of type.
const TecBlockType *tec_registry_find(const TecRegistry *registry, const char *name, bool metric);
TecNames tec_registry_names(TecArena *arena, const TecRegistry *registry, bool metric);
const TecSource *tec_registry_module(const TecRegistry *registry, const char *name);
