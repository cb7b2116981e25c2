// Everything that a spec can name, in one form: for `blocks`, `schema` and `new`.
#pragma once

#include "spec/node.h"
#include "tectum/registry.h"

typedef enum { TOPIC_SECTION, TOPIC_BLOCK, TOPIC_METRIC, TOPIC_MODULE } TopicKind;
// How the value of a key holds a section.
typedef enum { HELD_ALONE, HELD_BY_NAME, HELD_IN_LIST } Holding;

typedef struct {
  TopicKind kind;
  const char *family;  // of a block or metric
  TecBlockType type;   // sections and modules use its name, help, parameters and ports
  const char *holder;  // of a section: the key that holds it, or NULL
  Holding holding;
  bool carries;             // a section that also takes the carried keys
  const TecSource *source;  // of a module
} Topic;

// A key of connections and probes that stands for a block. A key may stand for several.
typedef struct {
  TecParam param;
  const TecBlockType *type;
  const TecParam *bare;  // if the value defines the block: the parameter that a bare value gives
} Carried;

typedef struct {
  TecArena *arena;
  TEC_LIST(Topic) topics;  // by kind, then by family
  TEC_LIST(Carried) carried;
} Catalogue;

// Allocated in `arena`.
Catalogue catalogue_of(TecArena *arena, const TecRegistry *registry);
// NULL if there is none.
const Topic *find_topic(const Catalogue *catalogue, TopicKind kind, const char *name);
// A parameter's help, with its unit, range and choices.
const char *param_meaning(TecArena *arena, const TecParam *param);
const char *first_sentence(TecArena *arena, const char *help);
