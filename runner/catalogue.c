#include "catalogue.h"

#include <string.h>

#include "study/expect.h"

static const Topic SECTIONS[] = {
    {.type = {"spec", "The top level of a file.", tec_spec_keys}},
    {.type = {"run", "The time step, and how long a run lasts.", tec_run_keys}, "run"},
    {.type = {"block", "What any block takes, beside the keys of its type.", tec_block_keys},
     "blocks",
     HELD_BY_NAME},
    {.type = {"connection", "A link from an output to an input.", tec_connection_keys},
     "connections",
     HELD_IN_LIST,
     .carries = true},
    {.type = {"module", "A sub-graph that is used like a block type.", tec_module_keys},
     "modules",
     HELD_BY_NAME},
    {.type = {"phase", "A stretch of time, or a series of trials.", tec_phase_keys},
     "phases",
     HELD_IN_LIST},
    {.type = {"probe", "What to record: an address, or these keys.", tec_probe_keys},
     "probes",
     HELD_BY_NAME,
     .carries = true},
    {.type = {"metric", "What any metric takes, beside the keys of its type.", tec_metric_keys},
     "metrics",
     HELD_BY_NAME},
    {.type = {"study", "The variants and seeds to run.", tec_study_keys}, "study"},
    {.type = {"expect", "A claim: a condition, or these keys.", tec_expectation_keys},
     "expect",
     HELD_IN_LIST},
};

static const char *plain_text(TecArena *arena, const TecNode *node) {
  g_autoptr(GString) text = g_string_new("");
  tec_node_write_plain(text, node);
  return tec_format(arena, "%s", text->str);
}

// The comment that ends the line of `key`, or "".
static const char *comment_after(TecArena *arena, const TecNode *key) {
  const char *line = key->place.source->text;
  for (uint32_t number = 1; number < key->place.line; number++) line = strchr(line, '\n') + 1;
  const char *comment = strstr(tec_format(arena, "%.*s", (int)strcspn(line, "\n"), line), " # ");
  return comment ? comment + strlen(" # ") : "";
}

static const TecParam *module_params(TecArena *arena, const TecNode *map) {
  if (!map) return NULL;
  TecParam *params = TEC_NEW_ARRAY(arena, TecParam, map->children.count + 1);
  for (size_t i = 0; i < map->children.count; i++) {
    TecItem item = map->children.items[i];
    params[i] =
        (TecParam){item.key->text, .kind = TEC_NODE, .help = comment_after(arena, item.key)};
    if (item.value->kind != TEC_NODE_NULL) params[i].fallback = plain_text(arena, item.value);
  }
  return params;
}

static const TecPort *module_ports(TecArena *arena, const TecNode *map) {
  if (!map) return NULL;
  TecPort *ports = TEC_NEW_ARRAY(arena, TecPort, map->children.count + 1);
  for (size_t i = 0; i < map->children.count; i++) ports[i].name = map->children.items[i].key->text;
  return ports;
}

static Topic module_topic(TecArena *arena, const TecLibraryModule *module) {
  TecDiagnostics *diagnostics = tec_diagnostics_new();
  const TecNode *root = tec_parse_yaml(arena, diagnostics, &module->source);
  tec_diagnostics_free(diagnostics);
  const TecNode *definition = tec_node_get(tec_node_get(root, "modules"), module->name);
  const TecNode *about = tec_node_get(definition, "about");
  return (Topic){TOPIC_MODULE, .source = &module->source,
                 .type = {module->name, about ? about->text : "",
                          module_params(arena, tec_node_get(definition, "params")),
                          .inputs = module_ports(arena, tec_node_get(definition, "inputs")),
                          .outputs = module_ports(arena, tec_node_get(definition, "outputs"))}};
}

static void add_carried(Catalogue *catalogue, Carried carried) {
  TEC_EACH(other, catalogue->carried) {
    if (other->type == carried.type && strcmp(other->param.key, carried.param.key) == 0) return;
  }
  TEC_APPEND(catalogue->arena, catalogue->carried, carried);
}

static void add_lowering(Catalogue *catalogue, const TecLowering *rule, const TecBlockType *type) {
  TecArena *arena = catalogue->arena;
  if (rule->bare) {
    const char *help = tec_format(arena, "the keys of `%s`, its `%s` alone, or another `type`",
                                  type->name, rule->bare);
    add_carried(catalogue, (Carried){{rule->when, .kind = TEC_NODE, .help = help},
                                     type,
                                     tec_find_param(type->params, rule->bare)});
  }
  for (size_t i = 0; i < TEC_LOWERING_KEYS && rule->takes[i]; i++) {
    TecParam param =
        *tec_find_param(type->params, i == 0 && rule->rename ? rule->rename : rule->takes[i]);
    param.key = rule->takes[i];
    param.required = false;
    param.help = tec_format(arena, "%s (see `%s`)", param.help, type->name);
    add_carried(catalogue, (Carried){param, .type = type});
  }
}

static void add_types(Catalogue *catalogue, const TecRegistry *registry, TopicKind kind) {
  for (const TecFamily *const *family = registry->families; *family; family++) {
    const TecBlockType *const *type = kind == TOPIC_METRIC ? (*family)->metrics : (*family)->blocks;
    for (; type && *type; type++)
      TEC_APPEND(catalogue->arena, catalogue->topics,
                 (Topic){kind, (*family)->name, .type = **type});
  }
}

Catalogue catalogue_of(TecArena *arena, const TecRegistry *registry) {
  Catalogue catalogue = {.arena = arena};
  for (size_t i = 0; i < TEC_COUNT(SECTIONS); i++) TEC_APPEND(arena, catalogue.topics, SECTIONS[i]);
  add_types(&catalogue, registry, TOPIC_BLOCK);
  add_types(&catalogue, registry, TOPIC_METRIC);
  for (const TecLibraryModule *module = registry->modules; module->name; module++)
    TEC_APPEND(arena, catalogue.topics, module_topic(arena, module));
  for (TecLoweringPlace place = 0; place < TEC_LOWER_PLACES; place++) {
    for (const TecFamily *const *family = registry->families; *family; family++) {
      for (const TecLowering *rule = (*family)->lowerings; rule && rule->type; rule++) {
        if (rule->place == place)
          add_lowering(&catalogue, rule, tec_registry_find(registry, rule->type, false));
      }
    }
  }
  return catalogue;
}

const Topic *find_topic(const Catalogue *catalogue, TopicKind kind, const char *name) {
  TEC_EACH(topic, catalogue->topics) {
    if (topic->kind == kind && strcmp(topic->type.name, name) == 0) return topic;
  }
  return NULL;
}

const char *param_meaning(TecArena *arena, const TecParam *param) {
  static const char *const UNITS[] = {"", "; a time", "; a rate"};
  static const char *const RANGES[] = {"", "; above 0", "; 0 or more", "; from 0 to 1"};
  g_autofree char *choices = param->choices ? g_strjoinv(", ", (char **)param->choices) : NULL;
  return tec_format(arena, "%s%s%s%s%s", param->help ? param->help : "", UNITS[param->unit],
                    RANGES[param->range], choices ? "; one of " : "", choices ? choices : "");
}

const char *first_sentence(TecArena *arena, const char *help) {
  char *line = tec_format(arena, "%.*s", (int)strcspn(help, "\n"), help);
  for (char *stop = strstr(line, ". "); stop; stop = strstr(stop + 1, ". ")) {
    if (g_ascii_isupper(stop[2]) || stop[2] == '`') stop[1] = '\0';
  }
  return line;
}
