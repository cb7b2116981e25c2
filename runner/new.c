// Starts a spec from a shipped experiment, with comments from the catalogue.
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "schema.h"

// Written by scripts/embed. A NULL path ends it.
extern const TecSource shipped_files[];

static const char SCHEMA_FILE[] = "tectum.schema.json";
enum { COMMENT_WIDTH = 100 };

typedef struct {
  const char *name;  // such as "nef/square"
  const TecSource *source;
  const TecNode *root;
} Experiment;

typedef TEC_LIST(Experiment) Experiments;

typedef struct {
  const char *path, *text;
  size_t length;
} Output;

// The files to write; the spec is the last.
typedef struct {
  TecArena *arena;
  const char *folder;
  TEC_LIST(Output) outputs;
  TecNames visited;
} Draft;

static const TecNode *parse(TecArena *arena, const TecSource *source) {
  if (!g_str_has_suffix(source->path, ".yaml")) return NULL;
  TecDiagnostics *diagnostics = tec_diagnostics_new();
  const TecNode *root = tec_parse_yaml(arena, diagnostics, source);
  tec_diagnostics_free(diagnostics);
  return root;
}

static const char *last_part(const char *path) {
  const char *slash = strrchr(path, '/');
  return slash ? slash + 1 : path;
}

static Experiments shipped_experiments(TecArena *arena) {
  Experiments experiments = {0};
  for (const TecSource *source = shipped_files; source->path; source++) {
    const TecNode *root = parse(arena, source);
    if (!tec_node_get(root, "blocks")) continue;
    const char *name = strchr(source->path, '/') + 1;
    TEC_APPEND(
        arena, experiments,
        (Experiment){tec_format(arena, "%.*s", (int)strcspn(name, "."), name), source, root});
  }
  return experiments;
}

static void print_experiments(TecArena *arena, Experiments experiments) {
  TEC_EACH(experiment, experiments) {
    const TecNode *about = tec_node_get(experiment->root, "about");
    printf("%-30s %s\n", experiment->name, first_sentence(arena, about ? about->text : ""));
  }
}

// The experiments that `name` stands for, with or without its family.
static Experiments matching(TecArena *arena, Experiments experiments, const char *name) {
  Experiments found = {0};
  TEC_EACH(each, experiments) {
    if (strcmp(each->name, name) == 0 || strcmp(last_part(each->name), name) == 0)
      TEC_APPEND(arena, found, *each);
  }
  return found;
}

static const Experiment *choose(TecArena *arena, Experiments experiments, const char *name) {
  Experiments found = matching(arena, experiments, name);
  if (found.count == 1) return found.items;
  if (found.count > 1) {
    complain(STATUS_USAGE, "`%s` could be `%s` or `%s`; say which with --from", name,
             found.items[0].name, found.items[1].name);
    return NULL;
  }
  TecNames names = {0};
  TEC_EACH(each, experiments)
    TEC_APPEND(arena, names, strchr(name, '/') ? each->name : last_part(each->name));
  const char *hint = tec_suggest(arena, name, names);
  complain(STATUS_USAGE, "unknown experiment `%s`%s", name,
           *hint ? hint : "; `tectum new --list` shows them");
  return NULL;
}

// The shipped file that `path` names inside `holder`, or NULL.
static const TecSource *shipped_file(TecArena *arena, const TecSource *holder, const char *path) {
  g_autofree char *whole =
      g_canonicalize_filename(tec_format(arena, "/%s/../%s", holder->path, path), NULL);
  for (const TecSource *source = shipped_files; source->path; source++) {
    if (strcmp(source->path, whole + 1) == 0) return source;
  }
  return NULL;
}

static void add_output(Draft *draft, const char *name, const GString *text) {
  TEC_APPEND(draft->arena, draft->outputs,
             (Output){tec_format(draft->arena, "%s%s", draft->folder, name),
                      tec_copy(draft->arena, text->str, text->len + 1), text->len});
}

// Copies the shipped files that `node` names next to the spec, and shortens their paths in `text`.
static void bring_files(Draft *draft, const TecSource *holder, const TecNode *node, GString *text) {
  if (!node) return;
  TEC_EACH(item, node->children) bring_files(draft, holder, item->value, text);
  if (node->kind != TEC_NODE_SCALAR) return;
  const char *path = node->text + (*node->text == '@');
  const TecSource *file = shipped_file(draft->arena, holder, path);
  if (!file) return;
  g_string_replace(text, path, last_part(path), 0);
  if (tec_names_find(draft->visited, file->path) >= 0) return;
  TEC_APPEND(draft->arena, draft->visited, file->path);
  g_autoptr(GString) copy = g_string_new_len(file->text, (gssize)file->length);
  bring_files(draft, file, parse(draft->arena, file), copy);
  add_output(draft, last_part(path), copy);
}

static void append_comment(GString *out, int indent, const char *text) {
  size_t room = (size_t)(COMMENT_WIDTH - indent) - strlen("# ");
  while (*text) {
    const char *end = strlen(text) > room ? memrchr(text, ' ', room + 1) : NULL;
    int length = (int)(end ? (size_t)(end - text) : strlen(text));
    g_string_append_printf(out, "%*s# %.*s\n", indent, "", length, text);
    text += length + (end != NULL);
  }
}

// The first use of each type among `items` gets its summary, if that stands on line `number`.
static void explain_types(GString *out, const Catalogue *catalogue, const TecItem *section,
                          uint32_t number, TecNames *explained) {
  bool is_metric = strcmp(section->key->text, "metrics") == 0;
  if (!is_metric && strcmp(section->key->text, "blocks") != 0) return;
  TEC_EACH(item, section->value->children) {
    const TecNode *type = tec_node_get(item->value, "type");
    if (item->key->place.line != number || section->key->place.line == number || !type ||
        tec_names_find(*explained, type->text) >= 0) {
      continue;
    }
    TEC_APPEND(catalogue->arena, *explained, type->text);
    const Topic *topic = find_topic(catalogue, is_metric ? TOPIC_METRIC : TOPIC_BLOCK, type->text);
    if (!topic) topic = find_topic(catalogue, TOPIC_MODULE, type->text);
    if (!topic) continue;
    append_comment(out, (int)item->key->place.column - 1,
                   tec_format(catalogue->arena, "%s: %s", type->text,
                              first_sentence(catalogue->arena, topic->type.help)));
  }
}

static void write_spec(GString *out, const Catalogue *catalogue, const Experiment *experiment,
                       const char *name) {
  g_string_append_printf(out,
                         "# yaml-language-server: $schema=%s\n"
                         "# Started from %s. `tectum blocks NAME` describes a type or a section.\n",
                         SCHEMA_FILE, experiment->name);
  g_auto(GStrv) lines = g_strsplit(experiment->source->text, "\n", -1);
  TecNames explained = {0};
  for (uint32_t number = 1; lines[number - 1] && lines[number]; number++) {
    const char *line = lines[number - 1];
    TEC_EACH(section, experiment->root->children) {
      explain_types(out, catalogue, section, number, &explained);
      if (section->key->place.line != number) continue;
      const TecParam *key = tec_find_param(tec_spec_keys, section->key->text);
      if (strcmp(key->key, "name") == 0) {
        line = tec_format(catalogue->arena, "name: %s", name);
      } else if (key->kind == TEC_NODE) {
        append_comment(
            out, 0,
            tec_format(catalogue->arena, "%c%s.", g_ascii_toupper(*key->help), key->help + 1));
      }
    }
    g_string_append_printf(out, "%s\n", line);
  }
}

// Letters, digits and a few signs need no quotes in YAML, in a shell or in a file's name.
static bool is_plain_name(const char *name) {
  return g_utf8_validate(name, -1, NULL) && g_regex_match_simple("^\\w[\\w.-]*\\z", name, 0, 0) &&
         g_ascii_strcasecmp(name, "null") != 0;
}

// A file that is there already may stay only if the spec needs just that.
static bool is_in_the_way(const Output *output, bool is_spec) {
  g_autofree char *present = NULL;
  gsize length = 0;
  if (!g_file_test(output->path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) return false;
  return is_spec || !g_file_get_contents(output->path, &present, &length, NULL) ||
         length != output->length || memcmp(present, output->text, length) != 0;
}

static int write_outputs(const Draft *draft, const char *schema) {
  const Output *spec = &draft->outputs.items[draft->outputs.count - 1];
  TEC_EACH(output, draft->outputs) {
    if (is_in_the_way(output, output == spec))
      return complain(STATUS_USAGE, "`%s` exists already; nothing was written", output->path);
    if (output != spec && strcmp(output->path, spec->path) == 0)
      return complain(STATUS_USAGE, "the experiment brings a file `%s`; choose another name",
                      spec->path);
  }
  if (*draft->folder && g_mkdir_with_parents(draft->folder, 0777) != 0)
    return complain(STATUS_FAILED, "cannot make `%s`: %s", draft->folder, g_strerror(errno));
  g_autoptr(GError) error = NULL;
  TEC_EACH(output, draft->outputs) {
    if (!g_file_set_contents(output->path, output->text, (gssize)output->length, &error))
      return complain(STATUS_FAILED, "%s", error->message);
    printf("Wrote %s\n", output->path);
  }
  // One that is there may know the types of a plugin.
  const char *schema_path = tec_format(draft->arena, "%s%s", draft->folder, SCHEMA_FILE);
  if (!g_file_test(schema_path, G_FILE_TEST_EXISTS)) {
    if (!g_file_set_contents(schema_path, schema, -1, &error))
      return complain(STATUS_FAILED, "%s", error->message);
    printf("Wrote %s, from which editors take completion and help\n", schema_path);
  }
  g_autofree char *quoted = *draft->folder ? g_shell_quote(spec->path) : g_strdup(spec->path);
  printf("Next: tectum run %s\n", quoted);
  return STATUS_OK;
}

static int start_spec(TecArena *arena, Experiments experiments, const char *path,
                      const char *from) {
  const char *file = last_part(path);
  bool has_suffix = g_str_has_suffix(file, ".yaml") || g_str_has_suffix(file, ".yml");
  const char *name =
      has_suffix ? tec_format(arena, "%.*s", (int)(strrchr(file, '.') - file), file) : file;
  if (!is_plain_name(name))
    return complain(STATUS_USAGE, "`%s` cannot be a name: use letters, digits, `_` and `-`", name);
  if (!from && matching(arena, experiments, path).count == 1) from = path;
  if (!from) from = matching(arena, experiments, name).count > 0 ? name : "nef/square";
  const Experiment *experiment = choose(arena, experiments, from);
  if (!experiment) return STATUS_USAGE;

  Catalogue catalogue = catalogue_of(arena, tec_builtin_registry());
  Draft draft = {arena, .folder = tec_format(arena, "%.*s", (int)(file - path), path)};
  g_autoptr(GString) text = g_string_new("");
  write_spec(text, &catalogue, experiment, name);
  bring_files(&draft, experiment->source, experiment->root, text);
  add_output(&draft, has_suffix ? file : tec_format(arena, "%s.yaml", name), text);
  return write_outputs(&draft, schema_text(&catalogue));
}

static int new_spec(const Command *command, char ***words) {
  g_autofree char *from = NULL;
  gboolean list = FALSE;
  const GOptionEntry options[] = {
      TEXT_OPTION("from", &from, "The experiment to copy (the one called NAME, or else nef/square)",
                  "EXPERIMENT"),
      {"list", 0, 0, G_OPTION_ARG_NONE, &list, "List the shipped experiments", NULL},
      {0}};
  if (!parse_options(command, words, options, 0, 1)) return STATUS_USAGE;
  const char *path = (*words)[1];
  if (!list == !path)
    return complain(STATUS_USAGE, "new needs either a NAME for the spec, or --list");
  g_autoptr(TecArena) arena = tec_arena_new();
  Experiments experiments = shipped_experiments(arena);
  if (path) return start_spec(arena, experiments, path, from);
  print_experiments(arena, experiments);
  return STATUS_OK;
}

const Command new_command = {"new", "NAME", "Start a commented spec from a shipped experiment",
                             new_spec};
