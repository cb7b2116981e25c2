// Help on block types, metric types, modules and the spec's sections, all from their tables.
#include <stdio.h>
#include <string.h>

#include "cli.h"
#include "study/expect.h"

static const struct {
  const char *name;
  const TecParam *keys;
} SECTIONS[] = {
    {"spec", tec_spec_keys},     {"run", tec_run_keys},
    {"block", tec_block_keys},   {"connection", tec_connection_keys},
    {"module", tec_module_keys}, {"phase", tec_phase_keys},
    {"probe", tec_probe_keys},   {"metric", tec_metric_keys},
    {"study", tec_study_keys},   {"expect", tec_expectation_keys},
};

static void print_params(const TecParam *table, int indent) {
  static const char *const UNITS[] = {"", "; a time", "; a rate"};
  static const char *const RANGES[] = {"", "; above 0", "; 0 or more", "; from 0 to 1"};
  for (const TecParam *param = table; param && param->key; param++) {
    printf("%*s%-*s %s%s%s", indent, "", 16 - indent, param->key, param->help, UNITS[param->unit],
           RANGES[param->range]);
    for (const char *const *choice = param->choices; choice && *choice; choice++) {
      printf("%s%s", choice == param->choices ? "; one of " : ", ", *choice);
    }
    if (param->fallback) printf(" [default: %s]", param->fallback);
    printf("%s%s\n", param->required ? " [required]" : "",
           param->tunable ? " [a phase may set it]" : "");
    print_params(param->fields, indent + 2);
  }
}

static void print_ports(const char *title, const TecPort *ports) {
  if (ports) printf("\n%s:\n", title);
  for (const TecPort *port = ports; port && port->name; port++) {
    printf("  %-14s %s (%s)\n", port->name, port->help, tec_kind_name(port->kind));
  }
}

static void print_type(const TecBlockType *type) {
  printf("%s: %s\n", type->name, type->help);
  if (type->params) puts("\nParameters:");
  print_params(type->params, 2);
  print_ports("Inputs", type->inputs);
  print_ports("Outputs", type->outputs);
  if (type->more_ports) printf("\nIt has %s.\n", type->more_ports);
}

static void print_summary(const char *name, const char *help) {
  const char *stop = strstr(help, ". ");
  printf("  %-20s %.*s\n", name, (int)(stop ? (size_t)(stop - help) + 1 : strcspn(help, "\n")),
         help);
}

static void print_types(const char *family, const char *kind, const TecBlockType *const *types) {
  if (types) printf("%s (%s)\n", kind, family);
  for (; types && *types; types++) print_summary((*types)->name, (*types)->help);
}

static void print_index(const TecRegistry *registry, TecArena *arena) {
  for (const TecFamily *const *family = registry->families; *family; family++)
    print_types((*family)->name, "Blocks", (*family)->blocks);
  for (const TecFamily *const *family = registry->families; *family; family++)
    print_types((*family)->name, "Metrics", (*family)->metrics);
  puts("Modules");
  TecDiagnostics *diagnostics = tec_diagnostics_new();
  for (const TecLibraryModule *module = registry->modules; module->name; module++) {
    const TecNode *modules =
        tec_node_get(tec_parse_yaml(arena, diagnostics, &module->source), "modules");
    const TecNode *about = tec_node_get(tec_node_get(modules, module->name), "about");
    print_summary(module->name, about ? about->text : "");
  }
  tec_diagnostics_free(diagnostics);
  fputs("`tectum blocks NAME` describes any of these, or the keys of:", stdout);
  for (size_t i = 0; i < TEC_COUNT(SECTIONS); i++) printf(" %s", SECTIONS[i].name);
  putchar('\n');
}

static int blocks(const Command *command, char ***words) {
  if (!parse_options(command, words, NULL, 0, 1)) return STATUS_USAGE;
  const TecRegistry *registry = tec_builtin_registry();
  g_autoptr(TecArena) arena = tec_arena_new();
  const char *name = (*words)[1];
  if (!name) {
    print_index(registry, arena);
    return STATUS_OK;
  }
  const TecSource *module = tec_registry_module(registry, name);
  bool found = module != NULL;
  if (module) fputs(module->text, stdout);
  for (int metric = 0; metric < 2; metric++) {
    const TecBlockType *type = tec_registry_find(registry, name, metric);
    if (type) print_type(type);
    found |= type != NULL;
  }
  for (size_t i = 0; i < TEC_COUNT(SECTIONS); i++) {
    if (strcmp(SECTIONS[i].name, name) != 0) continue;
    print_params(SECTIONS[i].keys, 2);
    found = true;
  }
  return found ? STATUS_OK
               : complain(STATUS_USAGE, "unknown block type `%s`%s", name,
                          tec_suggest(arena, name, tec_registry_names(arena, registry, false)));
}

const Command blocks_command = {"blocks", "[TYPE]", "List the block types, or describe one",
                                blocks};
