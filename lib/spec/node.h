// YAML as an immutable tree in which every node knows its place.
#pragma once

#include <glib.h>

#include "tectum/diagnostics.h"

// Limits on one tree, with its aliases and parameters written out.
enum { TEC_MOST_NODE_DEPTH = 64, TEC_MOST_NODES = 1000000 };

typedef enum {
  TEC_NODE_INVALID,  // its error has been reported; readers fail on it silently
  TEC_NODE_NULL,     // nothing, `~` or `null`
  TEC_NODE_SCALAR,
  TEC_NODE_LIST,
  TEC_NODE_MAP,
} TecNodeKind;

typedef struct TecNode TecNode;
typedef struct TecScope TecScope;

typedef struct {
  const TecNode *key;  // a scalar; NULL in a list
  const TecNode *value;
} TecItem;

struct TecNode {
  TecPlace place;
  const char *text;  // of a scalar or null
  TEC_LIST(TecItem) children;
  const TecScope *scope;  // where a bound scalar looks up its `$names`
  TecNodeKind kind;
  uint32_t nodes, depth;
  bool unbound;  // it holds a `$` that tec_bind has not seen
};

// Parses a file with one document. NULL after reporting a syntax error; other errors leave
// invalid nodes.
const TecNode *tec_parse_yaml(TecArena *arena, TecDiagnostics *diagnostics,
                              const TecSource *source);

const TecNode *tec_node_scalar(TecArena *arena, TecPlace place, const char *text);
// An empty list or map to add to.
TecNode *tec_node_new(TecArena *arena, TecNodeKind kind, TecPlace place);
void tec_node_add(TecArena *arena, TecNode *parent, const TecNode *key, const TecNode *value);
// Adds `key: value` to a map.
void tec_node_put(TecArena *arena, TecNode *map, const char *key, const TecNode *value);
// `node`, or an invalid node after reporting that it is past the limits.
const TecNode *tec_node_within_limits(TecArena *arena, TecDiagnostics *diagnostics,
                                      const TecNode *node);

// The item under `key`; NULL if `map` is NULL, no map, or lacks it.
const TecItem *tec_node_item(const TecNode *map, const char *key);
// Its value; also NULL if that is null.
const TecNode *tec_node_get(const TecNode *map, const char *key);
TecNames tec_node_keys(TecArena *arena, const TecNode *map);
// Whether `node` is of `kind`; if not, reports that `what` must be.
bool tec_node_expect(TecDiagnostics *diagnostics, const TecNode *node, TecNodeKind kind,
                     const char *what);
// A list as it is, nothing as an empty list, and anything else as a list of one.
const TecNode *tec_node_as_list(TecArena *arena, const TecNode *node);
// Appends the tree as one line of YAML that does not depend on layout or comments.
void tec_node_write(GString *out, const TecNode *node);
// The same without quotes, for people.
void tec_node_write_plain(GString *out, const TecNode *node);
