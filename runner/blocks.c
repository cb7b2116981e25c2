// Help on block types, metric types, modules and the spec's sections, for a terminal or as a page.
#include <stdio.h>
#include <string.h>

#include "catalogue.h"
#include "plugins.h"

static const char *const HEADINGS[] = {"Sections", "Blocks", "Metrics", "Modules"};

static const char *heading(TecArena *arena, const Topic *topic) {
  return topic->family ? tec_format(arena, "%s (%s)", HEADINGS[topic->kind], topic->family)
                       : HEADINGS[topic->kind];
}

static bool starts_group(const Catalogue *catalogue, const Topic *topic) {
  return topic == catalogue->topics.items || topic->kind != topic[-1].kind ||
         topic->family != topic[-1].family;
}

// A row of a table, with the fields of groups written out as `group.field`.
typedef struct {
  const char *key;
  const TecParam *param;
} Key;

typedef TEC_LIST(Key) Keys;

static void add_key(TecArena *arena, Keys *keys, const char *prefix, const TecParam *param) {
  const char *key = tec_format(arena, "%s%s", prefix, param->key);
  TEC_APPEND(arena, *keys, (Key){key, param});
  for (const TecParam *field = param->fields; field && field->key; field++)
    add_key(arena, keys, tec_format(arena, "%s.", key), field);
}

static Keys keys_of(const Catalogue *catalogue, const Topic *topic) {
  Keys keys = {0};
  for (const TecParam *param = topic->type.params; param && param->key; param++)
    add_key(catalogue->arena, &keys, "", param);
  TEC_EACH(carried, catalogue->carried) {
    if (topic->carries)
      TEC_APPEND(catalogue->arena, keys, (Key){carried->param.key, &carried->param});
  }
  return keys;
}

static void print_ports(const char *title, const TecPort *ports) {
  if (ports) printf("\n%s:\n", title);
  for (const TecPort *port = ports; port && port->name; port++)
    printf("  %-14s %s (%s)\n", port->name, port->help, tec_kind_name(port->kind));
}

static void print_topic(const Catalogue *catalogue, const Topic *topic) {
  if (topic->source) {
    fputs(topic->source->text, stdout);
    return;
  }
  printf("%s: %s\n", topic->type.name, topic->type.help);
  if (topic->type.params) puts("\nParameters:");
  TEC_EACH(row, keys_of(catalogue, topic)) {
    const TecParam *param = row->param;
    printf("  %-14s %s", row->key, param_meaning(catalogue->arena, param));
    if (param->fallback) printf(" [default: %s]", param->fallback);
    printf("%s%s\n", param->required ? " [required]" : "",
           param->tunable ? " [a phase may set it]" : "");
  }
  print_ports("Inputs", topic->type.inputs);
  print_ports("Outputs", topic->type.outputs);
  if (topic->type.more_ports) printf("\nIt has %s.\n", topic->type.more_ports);
}

static void print_index(const Catalogue *catalogue) {
  TEC_EACH(topic, catalogue->topics) {
    if (starts_group(catalogue, topic)) puts(heading(catalogue->arena, topic));
    printf("  %-20s %s\n", topic->type.name, first_sentence(catalogue->arena, topic->type.help));
  }
  puts("`tectum blocks NAME` describes any of these.");
}

// Text stays text: outside code, nothing starts emphasis or a tag. A bar would end a table's cell.
static const char *markdown(TecArena *arena, const char *text) {
  g_autoptr(GString) out = g_string_new("");
  bool in_code = false;
  for (; *text; text++) {
    in_code ^= *text == '`';
    if (*text == '|' || (!in_code && strchr("*<$", *text))) g_string_append_c(out, '\\');
    g_string_append_c(out, *text == '\n' ? ' ' : *text);
  }
  return tec_format(arena, "%s", g_strchomp(out->str));
}

static void write_keys(const Catalogue *catalogue, const Topic *topic) {
  TecArena *arena = catalogue->arena;
  Keys keys = keys_of(catalogue, topic);
  if (keys.count > 0) puts("\n| Key | Default | Meaning |\n|---|---|---|");
  TEC_EACH(row, keys) {
    const TecParam *param = row->param;
    const char *fallback = param->required ? "required" : "";
    if (param->fallback) fallback = tec_format(arena, "`%s`", param->fallback);
    printf("| `%s`%s | %s | %s |\n", row->key, param->tunable ? " †" : "",
           markdown(arena, fallback), markdown(arena, param_meaning(arena, param)));
  }
}

static void write_ports(TecArena *arena, const Topic *topic, const char *title,
                        const TecPort *ports) {
  if (!ports) return;
  printf(topic->source ? "\n%ss:" : "\n| %s | Kind | Meaning |\n|---|---|---|\n", title);
  for (const TecPort *port = ports; port->name; port++) {
    if (topic->source) {
      printf(" `%s`%s", port->name, port[1].name ? "," : ".\n");
    } else {
      printf("| `%s` | %s | %s |\n", port->name, tec_kind_name(port->kind),
             markdown(arena, port->help));
    }
  }
}

// Markdown numbers the anchors of headings that repeat.
static const char *anchor(const Catalogue *catalogue, const Topic *topic) {
  int earlier = 0;
  for (const Topic *other = catalogue->topics.items; other < topic; other++)
    earlier += strcmp(other->type.name, topic->type.name) == 0;
  return earlier ? tec_format(catalogue->arena, "%s-%d", topic->type.name, earlier)
                 : topic->type.name;
}

static void write_page(const Catalogue *catalogue) {
  TecArena *arena = catalogue->arena;
  puts(
      "<!-- Written by scripts/generate, from the tables that load specs. -->\n# Block "
      "reference\n\n"
      "`tectum blocks NAME` prints any entry, and for a module its source. The first input and "
      "the\n"
      "first output are the main ones. A phase may set the keys marked †.");
  TEC_EACH(topic, catalogue->topics) {
    if (starts_group(catalogue, topic)) printf("\n- **%s:**", heading(arena, topic));
    printf(" [`%s`](#%s)", topic->type.name, anchor(catalogue, topic));
  }
  putchar('\n');
  TEC_EACH(topic, catalogue->topics) {
    if (starts_group(catalogue, topic)) printf("\n## %s\n", heading(arena, topic));
    printf("\n### `%s`\n\n%s\n", topic->type.name, markdown(arena, topic->type.help));
    write_keys(catalogue, topic);
    write_ports(arena, topic, "Input", topic->type.inputs);
    write_ports(arena, topic, "Output", topic->type.outputs);
    if (topic->type.more_ports) printf("\nIt has %s.\n", markdown(arena, topic->type.more_ports));
  }
}

static int print_named(const Catalogue *catalogue, const char *name) {
  TecNames names = {0};
  size_t found = 0;
  TEC_EACH(topic, catalogue->topics) {
    TEC_APPEND(catalogue->arena, names, topic->type.name);
    if (strcmp(topic->type.name, name) != 0) continue;
    if (found++) putchar('\n');
    print_topic(catalogue, topic);
  }
  return found ? STATUS_OK
               : complain(STATUS_USAGE, "unknown block type `%s`%s", name,
                          tec_suggest(catalogue->arena, name, names));
}

static int blocks(const Command *command, char ***words) {
  g_auto(GStrv) plugins = NULL;
  gboolean as_page = FALSE;
  const GOptionEntry options[] = {PLUGIN_OPTION(&plugins),
                                  {"markdown", 0, 0, G_OPTION_ARG_NONE, &as_page,
                                   "Describe them all, as a Markdown page", NULL},
                                  {0}};
  if (!parse_options(command, words, options, 0, 1)) return STATUS_USAGE;
  const char *name = (*words)[1];
  if (name && as_page) return complain(STATUS_USAGE, "--markdown takes no TYPE");
  g_autoptr(TecArena) arena = tec_arena_new();
  const TecRegistry *registry = load_registry(arena, plugins);
  if (!registry) return STATUS_USAGE;
  Catalogue catalogue = catalogue_of(arena, registry);
  if (name) return print_named(&catalogue, name);
  (as_page ? write_page : print_index)(&catalogue);
  return STATUS_OK;
}

const Command blocks_command = {"blocks", "[TYPE]", "List the block types, or describe one",
                                blocks};
