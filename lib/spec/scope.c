// Parameters and `$name`. A parameter stands for its text, wherever it is used.
#include <stdlib.h>
#include <string.h>

#include "expr/lexer.h"
#include "spec/params.h"

enum { MOST_CHAINED = 200 };

// Values are bound and parsed on first use, so that they may come in any order.
typedef struct {
  const char *name, *path;
  const TecNode *raw, *bound;
  const TecExpr *expr;
  bool is_live, binding, parsing, failed;
  const TecNode *replaced;  // the default, if another value was given
} Binding;

struct TecScope {
  TecReader *reader;
  const TecScope *parent;
  TEC_LIST(Binding) bindings;  // by name
  size_t *chain;               // how many parameters are being resolved, one through another
};

static int compare_names(const void *left, const void *right) {
  return strcmp(((const Binding *)left)->name, ((const Binding *)right)->name);
}

static Binding *find_own(const TecScope *scope, const char *name) {
  if (scope->bindings.count == 0) return NULL;
  return bsearch(&(Binding){.name = name}, scope->bindings.items, scope->bindings.count,
                 sizeof(Binding), compare_names);
}

// Moves `scope` to the one that holds the result.
static Binding *find(TecReader *reader, const TecScope **scope, const char *name, TecPlace place) {
  for (const TecScope *at = *scope; at; at = at->parent) {
    Binding *binding = find_own(at, name);
    if (!binding) continue;
    *scope = at;
    return binding;
  }
  TecNames known = {0};
  for (const TecScope *at = *scope; at; at = at->parent) {
    TEC_EACH(binding, at->bindings) TEC_APPEND(reader->arena, known, binding->name);
  }
  tec_error(reader->diagnostics, place, "unknown parameter `$%s`%s", name,
            known.count ? tec_suggest(reader->arena, name, known) : "; declare it under `params`");
  return NULL;
}

static bool enter(const TecScope *scope, const Binding *binding, bool *busy) {
  if (*busy || *scope->chain >= MOST_CHAINED) {
    return tec_error(scope->reader->diagnostics, binding->raw->place,
                     "the parameter `%s` is defined %s", binding->name,
                     *busy ? "in terms of itself" : "through too many others");
  }
  ++*scope->chain;
  *busy = true;
  return true;
}

static void leave(const TecScope *scope, bool *busy) {
  --*scope->chain;
  *busy = false;
}

static const TecNode *bound_value(const TecScope *scope, Binding *binding) {
  if (binding->bound) return binding->bound;
  if (!enter(scope, binding, &binding->binding)) {
    return tec_node_new(scope->reader->arena, TEC_NODE_INVALID, binding->raw->place);
  }
  binding->bound = tec_bind(scope->reader, binding->raw, scope);
  leave(scope, &binding->binding);
  return binding->bound;
}

static const TecExpr *parsed_value(const TecScope *scope, Binding *binding) {
  if (binding->expr || binding->failed || !enter(scope, binding, &binding->parsing)) {
    return binding->expr;
  }
  const TecExpr *expr = tec_read_expression(scope->reader, bound_value(scope, binding));
  binding->expr = tec_make_live(scope->reader, binding->path, expr);
  binding->failed = !binding->expr;
  leave(scope, &binding->parsing);
  return binding->expr;
}

static bool is_set(const TecReader *reader, const char *path) {
  return reader->set_paths && g_hash_table_contains(reader->set_paths, path);
}

const TecExpr *tec_make_live(TecReader *reader, const char *path, const TecExpr *expr) {
  if (!expr || !is_set(reader, path)) return expr;
  TecCompilation compilation = tec_reader_compilation(reader, TEC_ALLOW_DRAWS | TEC_ALLOW_LIVES);
  const TecProgram *initial = tec_compile(&compilation, expr);
  TecLive live = {path, initial ? tec_program_shape(initial) : TEC_SCALAR, expr->time_power,
                  initial, expr->has_live};
  TEC_APPEND(reader->arena, reader->lives, live);
  if (!initial) return NULL;
  return tec_expr_finish(
      reader->arena,
      (TecExpr){TEC_EXPR_LIVE, expr->place, path, .shape = live.shape,
                .slot = reader->lives.count - 1,
                .args = tec_copy(reader->arena, &expr, sizeof(const TecExpr *)), .count = 1});
}

static TecScope *empty_scope(TecReader *reader, const TecScope *parent) {
  TecScope *scope = TEC_NEW(reader->arena, TecScope);
  *scope =
      (TecScope){reader, parent, .chain = parent ? parent->chain : TEC_NEW(reader->arena, size_t)};
  return scope;
}

const TecScope *tec_scope_new(TecReader *reader, const TecScope *parent, const char *prefix,
                              const TecNode *defaults, const TecNode *given) {
  TecScope *scope = empty_scope(reader, parent);
  if (!defaults || !tec_node_expect(reader->diagnostics, defaults, TEC_NODE_MAP, "`params`")) {
    return scope;
  }
  TEC_EACH(item, defaults->children) {
    if (!tec_read_name(reader, item->key, "a parameter")) continue;
    const TecItem *override = tec_node_item(given, item->key->text);
    const char *path = tec_format(reader->arena, "%s%s", prefix, item->key->text);
    TEC_APPEND(
        reader->arena, scope->bindings,
        (Binding){item->key->text, path, (override ? override : item)->value,
                  .is_live = is_set(reader, path), .replaced = override ? item->value : NULL});
  }
  if (scope->bindings.count > 1)
    qsort(scope->bindings.items, scope->bindings.count, sizeof(Binding), compare_names);
  TEC_EACH(binding, scope->bindings) {
    if (binding->is_live) parsed_value(scope, binding);
  }
  return scope;
}

static bool is_time(TecArena *arena, const TecNode *node) {
  TecToken token = tec_next_token(arena, node->text);
  return token.kind == TEC_TOKEN_NUMBER && token.time_power == 1 && *token.end == '\0';
}

void tec_scope_check_units(const TecScope *scope, bool in_seconds) {
  TecReader *reader = scope->reader;
  reader->in_seconds = in_seconds;
  TEC_EACH(binding, scope->bindings) {
    if (!in_seconds || !binding->replaced || !is_time(reader->arena, binding->replaced)) continue;
    TecNodeKind kind = bound_value(scope, binding)->kind;
    const TecExpr *expr =
        kind == TEC_NODE_SCALAR || kind == TEC_NODE_LIST ? parsed_value(scope, binding) : NULL;
    if (expr && expr->kind != TEC_EXPR_NAME)
      tec_check_unit(reader, expr, TEC_TIME, tec_format(reader->arena, "`%s`", binding->name));
  }
}

const TecScope *tec_scope_indexed(TecReader *reader, const TecScope *parent, size_t index) {
  TecScope *scope = empty_scope(reader, parent);
  const TecNode *value =
      tec_node_scalar(reader->arena, (TecPlace){0}, tec_format(reader->arena, "%zu", index));
  TEC_APPEND(reader->arena, scope->bindings, (Binding){"index", "", .raw = value});
  return scope;
}

const TecNode *tec_scope_value(const TecScope *scope, const char *name) {
  Binding *binding = find_own(scope, name);
  return binding ? bound_value(scope, binding) : NULL;
}

// Errors in a parameter's value are shown where it is defined, with a note on where it is used.
static TecPlace place_through(TecArena *arena, TecPlace defined, TecPlace used) {
  if (!defined.source) return used;
  defined.via = tec_copy(arena, &used, sizeof used);
  return defined;
}

const TecNode *tec_bind_top(TecReader *reader, const TecNode *node, const TecScope *scope) {
  if (!node || !node->unbound || node->kind != TEC_NODE_SCALAR) return node;
  TecNode *bound = tec_copy(reader->arena, node, sizeof *node);
  bound->unbound = false;
  bound->scope = scope;
  TecToken token = tec_next_token(reader->arena, node->text);
  if (token.kind != TEC_TOKEN_PARAMETER || *token.end != '\0') return bound;
  Binding *binding = find(reader, &scope, token.text, node->place);
  if (!binding) return tec_node_new(reader->arena, TEC_NODE_INVALID, node->place);
  if (binding->is_live) return bound;
  *bound = *bound_value(scope, binding);
  bound->place = place_through(reader->arena, bound->place, node->place);
  return bound;
}

const TecNode *tec_bind(TecReader *reader, const TecNode *node, const TecScope *scope) {
  if (!node || !node->unbound || node->kind == TEC_NODE_SCALAR)
    return tec_bind_top(reader, node, scope);
  TecNode *bound = tec_node_new(reader->arena, node->kind, node->place);
  TEC_EACH(item, node->children) {
    const TecNode *key = tec_bind_top(reader, item->key, scope);
    if (key && !tec_node_expect(reader->diagnostics, key, TEC_NODE_SCALAR, "a key")) continue;
    tec_node_add(reader->arena, bound, key, tec_bind(reader, item->value, scope));
  }
  return tec_node_within_limits(reader->arena, reader->diagnostics, bound);
}

typedef struct {
  TecReader *reader;
  const TecScope *scope;
} Lookup;

static const TecExpr *look_up(const void *context, const char *name, TecPlace place) {
  Lookup lookup = *(const Lookup *)context;
  Binding *binding = find(lookup.reader, &lookup.scope, name, place);
  const TecExpr *value = binding ? parsed_value(lookup.scope, binding) : NULL;
  if (!value) return NULL;
  TecExpr *used = tec_copy(lookup.reader->arena, value, sizeof *value);
  used->place = binding->is_live ? place : place_through(lookup.reader->arena, value->place, place);
  return used;
}

TecText tec_node_text(TecReader *reader, const TecNode *scalar) {
  Lookup lookup = {reader, scalar->scope};
  return (TecText){reader->arena, reader->diagnostics,
                   scalar->text,  scalar->place,
                   look_up,       tec_copy(reader->arena, &lookup, sizeof lookup)};
}
