#include "spec/node.h"

#include <string.h>

TecNode *tec_node_new(TecArena *arena, TecNodeKind kind, TecPlace place) {
  TecNode *node = TEC_NEW(arena, TecNode);
  *node = (TecNode){place, "", .kind = kind, .nodes = 1, .depth = 1};
  return node;
}

const TecNode *tec_node_scalar(TecArena *arena, TecPlace place, const char *text) {
  TecNode *node = tec_node_new(arena, TEC_NODE_SCALAR, place);
  node->text = text;
  node->unbound = strchr(text, '$') != NULL;
  return node;
}

void tec_node_add(TecArena *arena, TecNode *parent, const TecNode *key, const TecNode *value) {
  TEC_APPEND(arena, parent->children, (TecItem){key, value});
  parent->unbound |= value->unbound || (key && key->unbound);
  parent->nodes = MIN(parent->nodes + value->nodes, TEC_MOST_NODES + 1);
  parent->depth = MAX(parent->depth, value->depth + 1);
}

void tec_node_put(TecArena *arena, TecNode *map, const char *key, const TecNode *value) {
  tec_node_add(arena, map, tec_node_scalar(arena, value->place, key), value);
}

const TecNode *tec_node_within_limits(TecArena *arena, TecDiagnostics *diagnostics,
                                      const TecNode *node) {
  if (node->nodes <= TEC_MOST_NODES && node->depth <= TEC_MOST_NODE_DEPTH) return node;
  tec_error(diagnostics, node->place,
            "written out, this is past the limit of %d values or %d levels", TEC_MOST_NODES,
            TEC_MOST_NODE_DEPTH);
  return tec_node_new(arena, TEC_NODE_INVALID, node->place);
}

const TecItem *tec_node_item(const TecNode *map, const char *key) {
  if (!map || map->kind != TEC_NODE_MAP) return NULL;
  TEC_EACH(item, map->children) {
    if (strcmp(item->key->text, key) == 0) return item;
  }
  return NULL;
}

const TecNode *tec_node_get(const TecNode *map, const char *key) {
  const TecItem *item = tec_node_item(map, key);
  return item && item->value->kind != TEC_NODE_NULL ? item->value : NULL;
}

TecNames tec_node_keys(TecArena *arena, const TecNode *map) {
  TecNames keys = {0};
  if (!map || map->kind != TEC_NODE_MAP) return keys;
  TEC_EACH(item, map->children) TEC_APPEND(arena, keys, item->key->text);
  return keys;
}

bool tec_node_expect(TecDiagnostics *diagnostics, const TecNode *node, TecNodeKind kind,
                     const char *what) {
  static const char *const KINDS[] = {[TEC_NODE_NULL] = "nothing",
                                      [TEC_NODE_SCALAR] = "a single value",
                                      [TEC_NODE_LIST] = "a list",
                                      [TEC_NODE_MAP] = "a mapping (`key: value`)"};
  if (node->kind == kind || node->kind == TEC_NODE_INVALID) return node->kind == kind;
  return tec_error(diagnostics, node->place, "%s must be %s, not %s", what, KINDS[kind],
                   KINDS[node->kind]);
}

const TecNode *tec_node_as_list(TecArena *arena, const TecNode *node) {
  if (node && node->kind == TEC_NODE_LIST) return node;
  TecNode *list = tec_node_new(arena, TEC_NODE_LIST, node ? node->place : (TecPlace){0});
  if (node && node->kind != TEC_NODE_NULL) tec_node_add(arena, list, NULL, node);
  return list;
}

static void write_quoted(GString *out, const char *text) {
  g_string_append_c(out, '"');
  for (; *text; text++) {
    if (*text == '"' || *text == '\\') g_string_append_c(out, '\\');
    if (g_ascii_iscntrl(*text)) {
      g_string_append_printf(out, "\\u%04x", (unsigned)*text);
    } else {
      g_string_append_c(out, *text);
    }
  }
  g_string_append_c(out, '"');
}

static void write_plain(GString *out, const char *text) {
  g_string_append(out, text);
}

static void write_node(GString *out, const TecNode *node,
                       void (*write_text)(GString *, const char *)) {
  if (!node || node->kind <= TEC_NODE_NULL) {
    g_string_append(out, "null");
  } else if (node->kind == TEC_NODE_SCALAR) {
    write_text(out, node->text);
  } else {
    g_string_append_c(out, node->kind == TEC_NODE_MAP ? '{' : '[');
    TEC_EACH(item, node->children) {
      if (item != node->children.items) g_string_append(out, ", ");
      if (item->key) {
        write_text(out, item->key->text);
        g_string_append(out, ": ");
      }
      write_node(out, item->value, write_text);
    }
    g_string_append_c(out, node->kind == TEC_NODE_MAP ? '}' : ']');
  }
}

void tec_node_write(GString *out, const TecNode *node) {
  write_node(out, node, write_quoted);
}

void tec_node_write_plain(GString *out, const TecNode *node) {
  write_node(out, node, write_plain);
}
