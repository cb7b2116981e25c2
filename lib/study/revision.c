// A definition has one line `path: value` for each key of the spec, so that two are easy to
// compare.
#include "study/revision.h"

#include <string.h>

#include "base/embedded.h"
#include "base/table.h"

// The items of a list have no names, so each is its own key: `path[] value`.
static void flatten(GString *out, const char *path, const TecNode *node) {
  bool has_maps = node->children.count > 0 && node->children.items[0].value->kind == TEC_NODE_MAP;
  if (node->kind == TEC_NODE_MAP && node->children.count > 0) {
    TEC_EACH(item, node->children) {
      g_autofree char *inner = g_strconcat(path, ".", item->key->text, NULL);
      flatten(out, inner, item->value);
    }
    return;
  }
  for (size_t i = 0; i < (has_maps ? node->children.count : 1); i++) {
    size_t start = out->len;
    g_string_append_printf(out, has_maps ? "%s[]: " : "%s: ", path);
    tec_node_write_plain(out, has_maps ? node->children.items[i].value : node);
    g_strdelimit(out->str + start, "\n", ';');
    g_string_append_c(out, '\n');
  }
}

TecRevision tec_describe_revision(const TecStudy *study) {
  static const char *const SECTIONS[] = {"params", "run",    "blocks",  "connections",
                                         "phases", "probes", "metrics", "study"};
  const TecSpec *spec = study->spec;
  g_autoptr(GString) definition = g_string_new("");
  for (size_t i = 0; i < TEC_COUNT(SECTIONS); i++) {
    const TecNode *section = tec_node_get(spec->root, SECTIONS[i]);
    if (section) flatten(definition, SECTIONS[i], section);
  }
  TEC_EACH(module, spec->definitions)
    flatten(definition, tec_format(study->arena, "modules.%s", module->key->text), module->value);
  g_autofree char *whole = g_strconcat(tec_source_digest, study->model_text, definition->str, NULL);
  g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
  return (TecRevision){spec->name, spec->about, tec_format(study->arena, "%s", digest),
                       tec_source_digest,
                       .definition = tec_format(study->arena, "%s", definition->str)};
}

typedef struct {
  const char *key, *what, *value;
} Line;

typedef struct {
  TEC_LIST(Line) lines;
  GHashTable *values;  // by key
} Lines;

static void add_line(TecArena *arena, Lines *all, const char *what, const char *value) {
  const char *key = g_str_has_suffix(what, "[]") ? tec_format(arena, "%s%s", what, value) : what;
  TEC_APPEND(arena, all->lines, (Line){key, what, value});
  g_hash_table_insert(all->values, (void *)key, (void *)value);
}

static Lines read_lines(TecArena *arena, const TecStoredRevision *revision) {
  Lines all = {.values = tec_table_new(arena)};
  char *rest = tec_format(arena, "%s", revision->definition);
  for (char *line = strsep(&rest, "\n"); line; line = strsep(&rest, "\n")) {
    char *colon = strstr(line, ": ");
    if (!colon) continue;
    *colon = '\0';
    add_line(arena, &all, line, colon + 2);
  }
  TEC_EACH(input, revision->inputs)
    add_line(arena, &all, input->name, tec_format(arena, "sha256 %.12s", input->sha256));
  add_line(arena, &all, "Tectum's sources", tec_format(arena, "sha256 %.12s", revision->sources));
  return all;
}

TecChanges tec_revision_changes(TecArena *arena, const TecStoredRevision *before,
                                const TecStoredRevision *after) {
  Lines old = read_lines(arena, before);
  Lines new = read_lines(arena, after);
  TecChanges changes = {0};
  TEC_EACH(line, old.lines) {
    const char *now = g_hash_table_lookup(new.values, line->key);
    if (g_strcmp0(now, line->value) != 0)
      TEC_APPEND(arena, changes, (TecChange){line->what, line->value, now});
  }
  TEC_EACH(line, new.lines) {
    if (!g_hash_table_contains(old.values, line->key))
      TEC_APPEND(arena, changes, (TecChange){line->what, NULL, line->value});
  }
  return changes;
}
