#include "spec/spec.h"

#include <string.h>

enum { MOST_INCLUDED_FILES = 256 };

const TecParam tec_spec_keys[] = {
    TEC_PARAM(TecSpec, name, TEC_TEXT, .help = "the experiment's name; by default the file's"),
    TEC_PARAM(TecSpec, about, TEC_TEXT, .help = "what the experiment asks"),
    TEC_PARAM(TecSpec, params, TEC_NODE, .help = "values that `$name` stands for"),
    TEC_PARAM(TecSpec, run, TEC_NODE, .help = "the time step and duration"),
    TEC_PARAM(TecSpec, include, TEC_NODE, .help = "files whose modules this spec uses"),
    TEC_PARAM(TecSpec, modules, TEC_NODE, .help = "sub-graphs to use as block types"),
    TEC_PARAM(TecSpec, blocks, TEC_NODE, .help = "the blocks, by name"),
    TEC_PARAM(TecSpec, connections, TEC_NODE, .help = "what flows between the blocks"),
    TEC_PARAM(TecSpec, phases, TEC_NODE, .help = "the protocol: stretches of time and trials"),
    TEC_PARAM(TecSpec, probes, TEC_NODE, .help = "what to record, by name"),
    TEC_PARAM(TecSpec, metrics, TEC_NODE, .help = "numbers to compute from the probes, by name"),
    TEC_PARAM(TecSpec, study, TEC_NODE, .help = "the variants and seeds to run"),
    TEC_PARAM(TecSpec, expect, TEC_NODE, .help = "claims that `tectum test` checks"),
    {0},
};

static void add_modules(TecReader *reader, TecSpec *spec, const TecNode *modules) {
  if (!modules || !tec_node_expect(reader->diagnostics, modules, TEC_NODE_MAP, "`modules`")) return;
  size_t earlier = spec->definitions.count;
  TEC_EACH(module, modules->children) {
    if (!tec_read_name(reader, module->key, "a module")) continue;
    for (size_t i = 0; i < earlier; i++) {
      const TecNode *other = spec->definitions.items[i].key;
      if (strcmp(other->text, module->key->text) != 0) continue;
      tec_error(reader->diagnostics, module->key->place, "the module `%s` is also defined at %s:%u",
                other->text, other->place.source->path, other->place.line);
    }
    TEC_APPEND(reader->arena, spec->definitions, *module);
  }
}

// Files are told apart by their bytes, so that each is included once by whatever path.
static bool is_loaded(const TecSpec *spec, const TecFile *file) {
  TEC_EACH(source, spec->sources) {
    if (strcmp((*source)->sha256, file->sha256) == 0) return true;
  }
  return false;
}

static bool load_sections(TecReader *reader, const TecFile *file, TecSpec *sections) {
  sections->root = tec_parse_yaml(reader->arena, reader->diagnostics, &file->source);
  if (!sections->root) return false;
  tec_load_params(reader, sections->root, tec_spec_keys, sections,
                  (TecLoading){"a spec", .place = sections->root->place});
  return sections->root->kind == TEC_NODE_MAP;
}

static void add_includes(TecReader *reader, TecSpec *spec, const TecNode *includes) {
  TEC_EACH(item, tec_node_as_list(reader->arena, includes)->children) {
    const TecFile *file = tec_read_file(reader, item->value);
    if (!file || is_loaded(spec, file)) continue;
    if (spec->sources.count > MOST_INCLUDED_FILES) {
      tec_error(reader->diagnostics, item->value->place, "past the limit of %d included files",
                MOST_INCLUDED_FILES);
      return;
    }
    TEC_APPEND(reader->arena, spec->sources, file);
    TecSpec included = {0};
    if (!load_sections(reader, file, &included)) continue;
    add_modules(reader, spec, included.modules);
    add_includes(reader, spec, included.include);
  }
}

const TecSpec *tec_spec_load(TecArena *arena, TecFiles *files, const char *path,
                             TecDiagnostics *diagnostics) {
  TecReader reader = {arena, diagnostics, .files = files};
  TecSpec *spec = TEC_NEW(arena, TecSpec);
  const TecFile *file = tec_files_read(files, path, diagnostics, (TecPlace){0});
  if (!file || !load_sections(&reader, file, spec)) return NULL;
  spec->files = files;
  if (!spec->name) {
    g_autofree char *base = g_path_get_basename(path);
    spec->name = tec_format(arena, "%.*s", (int)strcspn(base, "."), base);
  }
  TEC_APPEND(arena, spec->sources, file);
  add_modules(&reader, spec, spec->modules);
  add_includes(&reader, spec, spec->include);
  return spec;
}

void tec_spec_write_model(GString *out, const TecSpec *spec) {
  static const char *const SECTIONS[] = {"run",    "blocks", "connections",
                                         "phases", "probes", "metrics"};
  if (spec->definitions.count > 0) g_string_append(out, "modules:\n");
  TEC_EACH(module, spec->definitions) {
    g_string_append_printf(out, "  %s: ", module->key->text);
    tec_node_write(out, module->value);
    g_string_append_c(out, '\n');
  }
  for (size_t i = 0; i < TEC_COUNT(SECTIONS); i++) {
    const TecNode *section = tec_node_get(spec->root, SECTIONS[i]);
    if (!section) continue;
    g_string_append_printf(out, "%s: ", SECTIONS[i]);
    tec_node_write(out, section);
    g_string_append_c(out, '\n');
  }
}
