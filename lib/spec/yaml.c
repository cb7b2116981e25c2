// Builds the node tree from libyaml's events, adding what libyaml leaves to its callers: aliases,
// merge keys, duplicate keys and limits.
#include <string.h>
#include <yaml.h>

#include "base/table.h"
#include "spec/node.h"

enum { MOST_SPEC_BYTES = 32 << 20, MOST_SCALAR_BYTES = 1 << 20, SMALL_MAP = 16 };

static const char QUOTING[] =
    "inside {...} or [...], put \"quotes\" around a value that holds a comma, colon or bracket";

#define NO_BREAK_SPACE "\xC2\xA0"
static const char RETYPE[] = "retype the no-break spaces, which look like spaces but are not";

typedef struct {
  TecArena *arena;
  TecDiagnostics *diagnostics;
  const TecSource *source;
  yaml_parser_t parser;
  yaml_event_t event;
  GHashTable *anchors;
  size_t values;
} Loader;

static TecPlace place_of(const Loader *loader, yaml_mark_t mark) {
  return (TecPlace){loader->source, (uint32_t)mark.line + 1, .column = (uint32_t)mark.column + 1};
}

static bool report_syntax_error(const Loader *loader) {
  const yaml_parser_t *parser = &loader->parser;
  TecPlace place = place_of(loader, parser->problem_mark);
  const char *context = parser->context ? parser->context : "";
  const char *problem = parser->problem ? parser->problem : "out of memory";
  const char *hint = "";
  if (parser->error == YAML_READER_ERROR) {
    for (size_t i = 0; i < MIN(parser->problem_offset, loader->source->length); i++) {
      bool is_newline = loader->source->text[i] == '\n';
      place.line += is_newline;
      place.column = is_newline ? 1 : place.column + 1;
    }
    hint = "save the file as UTF-8 text";
  } else if (strstr(loader->source->text, ":" NO_BREAK_SPACE) ||
             strstr(loader->source->text, "\n" NO_BREAK_SPACE)) {
    hint = RETYPE;
  } else if (g_str_has_prefix(loader->source->text, "```")) {
    hint = "remove the lines of backquotes";
  } else if (strstr(context, "flow") || strstr(context, "plain scalar")) {
    hint = QUOTING;
  } else if (strstr(problem, "cannot start any token")) {
    hint = "indent with spaces, not tabs, and quote a value that starts with a symbol";
  } else if (strstr(problem, "mapping values") || strstr(problem, "expected key")) {
    hint = "check the indentation, and quote a value that holds `: ` or starts with a bracket";
  }
  if (strstr(problem, "tab character")) hint = "indent with spaces";
  return tec_error(loader->diagnostics, place, "%s%s%s%s%s", problem, *context ? " " : "", context,
                   *hint ? "; " : "", hint);
}

static bool next_event(Loader *loader) {
  yaml_event_delete(&loader->event);
  return yaml_parser_parse(&loader->parser, &loader->event) || report_syntax_error(loader);
}

static bool is_within_limits(Loader *loader, TecPlace place, size_t depth) {
  static const char ADVICE[] = "a large array can come from `{file: PATH}`";
  if (depth >= TEC_MOST_NODE_DEPTH)
    return tec_error(loader->diagnostics, place, "nested past the limit of %d levels",
                     TEC_MOST_NODE_DEPTH);
  if (++loader->values > TEC_MOST_NODES)
    return tec_error(loader->diagnostics, place, "the file is past the limit of %d values; %s",
                     TEC_MOST_NODES, ADVICE);
  return loader->event.type != YAML_SCALAR_EVENT ||
         loader->event.data.scalar.length <= MOST_SCALAR_BYTES ||
         tec_error(loader->diagnostics, place, "this text is past the limit of 1 MiB; %s", ADVICE);
}

static const char *copy_text(Loader *loader, const yaml_char_t *text) {
  return text ? tec_copy(loader->arena, text, strlen((const char *)text) + 1) : NULL;
}

// A block scalar's text starts on the next line, after the indentation.
static TecPlace block_scalar_place(const Loader *loader, TecPlace place) {
  const char *line = loader->source->text;
  for (uint32_t i = 0; line && i < place.line; i++) {
    line = strchr(line, '\n');
    if (line) line++;
  }
  return (TecPlace){place.source, place.line + 1,
                    .column = line ? (uint32_t)strspn(line, " ") + 1 : 1};
}

static const TecNode *read_scalar(Loader *loader, TecPlace place) {
  static const char *const NULLS[] = {"", "~", "null", "Null", "NULL", NULL};
  yaml_scalar_style_t style = loader->event.data.scalar.style;
  const char *text = copy_text(loader, loader->event.data.scalar.value);
  if (style == YAML_PLAIN_SCALAR_STYLE && g_strv_contains(NULLS, text)) {
    TecNode *null = tec_node_new(loader->arena, TEC_NODE_NULL, place);
    null->text = text;
    return null;
  }
  if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE) {
    place = block_scalar_place(loader, place);
  } else if (style != YAML_PLAIN_SCALAR_STYLE) {
    place.column++;
  }
  return tec_node_scalar(loader->arena, place, text);
}

// Opening minus closing parentheses.
static int open_parentheses(const TecNode *node) {
  int open = 0;
  for (const char *c = node ? node->text : ""; *c; c++) open += (*c == '(') - (*c == ')');
  return open;
}

// YAML splits `max(1, 2)` at its comma. Reports that once, and drops the later pieces.
// Returns false for an item to drop.
static bool mend_split(Loader *loader, TecItem *item, bool is_plain, int *open) {
  if (*open > 0) {
    *open += open_parentheses(item->key) + open_parentheses(item->value);
    return false;
  }
  bool lone_key = item->key && item->value->kind == TEC_NODE_NULL && !*item->value->text;
  if (is_plain && open_parentheses(item->value) > 0) {
    *open = open_parentheses(item->value);
    tec_error(loader->diagnostics, item->value->place, "`%s` lacks its closing parenthesis; %s",
              item->value->text, QUOTING);
    item->value = tec_node_new(loader->arena, TEC_NODE_INVALID, item->value->place);
  } else if (lone_key) {
    return tec_error(loader->diagnostics, item->key->place, "`%s` has no value; %s",
                     item->key->text, QUOTING);
  }
  return true;
}

// Large maps get a table of their keys, so that finding duplicates stays linear.
static bool has_key(const TecNode *map, GHashTable **keys, const char *key) {
  if (map->children.count < SMALL_MAP) return tec_node_item(map, key) != NULL;
  if (!*keys) *keys = g_hash_table_new(g_str_hash, g_str_equal);
  for (size_t i = g_hash_table_size(*keys); i < map->children.count; i++) {
    g_hash_table_add(*keys, (void *)map->children.items[i].key->text);
  }
  return g_hash_table_contains(*keys, key);
}

// `<<: *a` or `<<: [*a, *b]` adds the keys that the map lacks, earlier sources first.
static void merge(Loader *loader, TecNode *map, GHashTable **keys, const TecNode *sources) {
  TEC_EACH(source, tec_node_as_list(loader->arena, sources)->children) {
    if (!tec_node_expect(loader->diagnostics, source->value, TEC_NODE_MAP, "`<<`")) continue;
    loader->values += source->value->children.count;
    TEC_EACH(item, source->value->children) {
      if (!has_key(map, keys, item->key->text))
        tec_node_add(loader->arena, map, item->key, item->value);
    }
  }
}

static const TecNode *read_node(Loader *loader, size_t depth);

static const TecNode *read_collection(Loader *loader, TecNode *node, bool is_flow, size_t depth) {
  g_autoptr(GHashTable) keys = NULL;
  const TecNode *merged = NULL;
  int open = 0;
  while (next_event(loader)) {
    if (loader->event.type == YAML_MAPPING_END_EVENT ||
        loader->event.type == YAML_SEQUENCE_END_EVENT) {
      if (merged) merge(loader, node, &keys, merged);
      return tec_node_within_limits(loader->arena, loader->diagnostics, node);
    }
    TecItem item = {0};
    if (node->kind == TEC_NODE_MAP &&
        !((item.key = read_node(loader, depth)) && next_event(loader)))
      break;
    bool is_plain = loader->event.type == YAML_SCALAR_EVENT &&
                    loader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    item.value = read_node(loader, depth);
    if (!item.value) break;
    if (is_flow && !mend_split(loader, &item, is_plain, &open)) continue;
    if (item.key && !tec_node_expect(loader->diagnostics, item.key, TEC_NODE_SCALAR, "a key"))
      continue;
    if (item.key && strstr(item.key->text, NO_BREAK_SPACE)) {
      tec_error(loader->diagnostics, item.key->place, "%s", RETYPE);
      continue;
    }
    bool merges = item.key && strcmp(item.key->text, "<<") == 0;
    if (merges ? merged != NULL : item.key && has_key(node, &keys, item.key->text)) {
      tec_error(loader->diagnostics, item.key->place, "duplicate key `%s`", item.key->text);
    } else if (merges) {
      merged = item.value;
    } else {
      tec_node_add(loader->arena, node, item.key, item.value);
    }
  }
  return NULL;
}

// Reads the node that starts at the present event. NULL stops the whole file.
static const TecNode *read_node(Loader *loader, size_t depth) {
  const yaml_event_t *event = &loader->event;
  TecPlace place = place_of(loader, event->start_mark);
  if (!is_within_limits(loader, place, depth)) return NULL;
  const char *anchor = NULL;
  const TecNode *node = NULL;
  if (event->type == YAML_ALIAS_EVENT) {
    node = g_hash_table_lookup(loader->anchors, event->data.alias.anchor);
    if (node) return node;
    tec_error(loader->diagnostics, place, "no anchor `&%s` is complete before this alias",
              (const char *)event->data.alias.anchor);
    return tec_node_new(loader->arena, TEC_NODE_INVALID, place);
  }
  if (event->type == YAML_SCALAR_EVENT) {
    anchor = copy_text(loader, event->data.scalar.anchor);
    node = read_scalar(loader, place);
  } else if (event->type == YAML_SEQUENCE_START_EVENT) {
    anchor = copy_text(loader, event->data.sequence_start.anchor);
    node = read_collection(loader, tec_node_new(loader->arena, TEC_NODE_LIST, place),
                           event->data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE, depth + 1);
  } else {
    anchor = copy_text(loader, event->data.mapping_start.anchor);
    node = read_collection(loader, tec_node_new(loader->arena, TEC_NODE_MAP, place),
                           event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE, depth + 1);
  }
  if (anchor && node) g_hash_table_insert(loader->anchors, (void *)anchor, (void *)node);
  return node;
}

static bool skip_events(Loader *loader, int count) {
  bool ok = true;
  while (ok && count-- > 0) ok = next_event(loader);
  return ok;
}

static const TecNode *read_document(Loader *loader) {
  if (!skip_events(loader, 2)) return NULL;
  if (loader->event.type == YAML_STREAM_END_EVENT) {
    return tec_node_new(loader->arena, TEC_NODE_NULL, place_of(loader, (yaml_mark_t){0}));
  }
  const TecNode *root = next_event(loader) ? read_node(loader, 0) : NULL;
  // Empty documents may follow, as a closing `---` makes one.
  while (root && next_event(loader)) {
    const yaml_event_t *event = &loader->event;
    if (event->type == YAML_STREAM_END_EVENT) return root;
    if (event->type == YAML_DOCUMENT_START_EVENT || event->type == YAML_DOCUMENT_END_EVENT)
      continue;
    if (event->type == YAML_SCALAR_EVENT && event->data.scalar.length == 0) continue;
    tec_error(loader->diagnostics, place_of(loader, event->start_mark),
              "a second document starts here; a file holds one spec");
    break;
  }
  return NULL;
}

const TecNode *tec_parse_yaml(TecArena *arena, TecDiagnostics *diagnostics,
                              const TecSource *source) {
  if (source->length > MOST_SPEC_BYTES) {
    tec_error(diagnostics, (TecPlace){.source = source}, "the file is past the limit of 32 MiB");
    return NULL;
  }
  Loader loader = {arena, diagnostics, source, .anchors = tec_table_new(arena)};
  yaml_parser_initialize(&loader.parser);
  yaml_parser_set_input_string(&loader.parser, (const unsigned char *)source->text, source->length);
  const TecNode *root = read_document(&loader);
  yaml_event_delete(&loader.event);
  yaml_parser_delete(&loader.parser);
  return root;
}
