// Gives nodes their meaning: parameters, expressions, files and typed structs.
#pragma once

#include "base/files.h"
#include "expr/parser.h"
#include "spec/node.h"
#include "tectum/param.h"

// A parameter that a phase sets, and so has a value of its own in each run.
typedef struct {
  const char *path;
  TecShape shape;
  int time_power;
  const TecProgram *initial;  // its value outside those phases
  bool follows;               // that value depends on live parameters before it
} TecLive;

typedef struct {
  TecArena *arena;
  TecDiagnostics *diagnostics;
  TecFiles *files;
  bool in_seconds;        // whether the present dt has a unit
  GHashTable *set_paths;  // parameters that some phase sets; may be NULL
  TEC_LIST(TecLive) lives;
  TEC_LIST(const TecFile *) inputs;  // data files, in the order first read
} TecReader;

// Parameters `defaults` (a map, or NULL), of which those in `given` are replaced. `prefix` starts
// their paths. Values may refer to each other, and to `parent`.
const TecScope *tec_scope_new(TecReader *reader, const TecScope *parent, const char *prefix,
                              const TecNode *defaults, const TecNode *given);
// Equations check no units, so this reports each bare number that replaces a time.
void tec_scope_check_units(const TecScope *scope, bool in_seconds);
// A scope that adds `$index`.
const TecScope *tec_scope_indexed(TecReader *reader, const TecScope *parent, size_t index);
// The bound value of a parameter of this scope itself, or NULL.
const TecNode *tec_scope_value(const TecScope *scope, const char *name);

// Replaces each value that is just `$name`, and ties the other uses of `$` to `scope`.
const TecNode *tec_bind(TecReader *reader, const TecNode *node, const TecScope *scope);
// The same for `node` itself, leaving its children unbound. Both pass NULL through.
const TecNode *tec_bind_top(TecReader *reader, const TecNode *node, const TecScope *scope);

// If a phase sets `path`, a live parameter that starts as `expr`; else `expr`.
const TecExpr *tec_make_live(TecReader *reader, const char *path, const TecExpr *expr);

// These take bound nodes, and fail after reporting why.
TecText tec_node_text(TecReader *reader, const TecNode *scalar);
const TecExpr *tec_read_expression(TecReader *reader, const TecNode *node);
bool tec_read_statements(TecReader *reader, const TecNode *node, TecStatements *statements);
const TecFile *tec_read_file(TecReader *reader, const TecNode *node);
// Whether the scalar can be a name in an expression or address.
bool tec_read_name(TecReader *reader, const TecNode *node, const char *what);
// The path that a scalar spells, relative to the file that holds it.
const char *tec_node_path(TecArena *arena, const TecNode *scalar);

// Compilation with no variables.
TecCompilation tec_reader_compilation(const TecReader *reader, unsigned allow);
