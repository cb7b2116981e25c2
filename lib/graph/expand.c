// Turns `blocks` into blocks, writing out arrays and modules.
#include <string.h>

#include "base/number.h"
#include "graph/planner.h"

enum { MOST_NESTED_MODULES = 32 };

typedef struct {
  const TecNode *type, *copies, *condition;
  int64_t seed;
} BlockKeys;

const TecParam tec_block_keys[] = {
    TEC_PARAM(BlockKeys, type, TEC_NODE, .required = true, .help = "a block type or a module"),
    TEC_PARAM(BlockKeys, copies, TEC_NODE,
              .help = "makes an array `name[0]`, `name[1]`, ...; each copy sees `$index`"),
    {"if", offsetof(BlockKeys, condition), TEC_NODE, .help = "leaves the block out when false"},
    TEC_PARAM(BlockKeys, seed, TEC_INTEGER, .range = TEC_NON_NEGATIVE,
              .help = "pins its random draws, whatever the run's seed"),
    {0},
};

typedef struct {
  double dt;
  int64_t steps;
} Clock;

typedef struct {
  const char *about;
  const TecNode *params, *choices, *refuse, *inputs, *outputs, *clock, *blocks, *connections;
} ModuleKeys;

static const TecParam CLOCK_KEYS[] = {
    TEC_PARAM(Clock, dt, TEC_NUMBER, .range = TEC_POSITIVE,
              .help = "the inner time step; by default the outer one divided by `steps`"),
    TEC_PARAM(Clock, steps, TEC_INTEGER, .range = TEC_POSITIVE,
              .help = "inner steps per outer step; by default the ratio of the time steps"),
    {0},
};

const TecParam tec_module_keys[] = {
    TEC_PARAM(ModuleKeys, about, TEC_TEXT, .help = "what the module does"),
    TEC_PARAM(ModuleKeys, params, TEC_NODE, .help = "its parameters, with their defaults"),
    TEC_PARAM(ModuleKeys, choices, TEC_NODE,
              .help = "the words that each of some parameters may be"),
    TEC_PARAM(ModuleKeys, refuse, TEC_NODE,
              .help = "a list of `{if, because}`: values that are errors"),
    TEC_PARAM(ModuleKeys, inputs, TEC_NODE,
              .help = "port names, each with the inner inputs it feeds"),
    TEC_PARAM(ModuleKeys, outputs, TEC_NODE, .help = "port names, each with an inner output"),
    TEC_PARAM(ModuleKeys, clock, TEC_NODE, .fields = CLOCK_KEYS, .help = "a clock of its own"),
    TEC_PARAM(ModuleKeys, blocks, TEC_NODE, .required = true, .help = "its blocks, by name"),
    TEC_PARAM(ModuleKeys, connections, TEC_NODE, .help = "what flows between them"),
    {0},
};

bool tec_planner_name(TecPlanner *planner, TecFrame *frame, const char *name, TecPlace place,
                      TecEntity entity) {
  char *path = tec_format(planner->arena, "%s%s", frame->prefix, name);
  if (g_hash_table_contains(planner->entities, path)) {
    return tec_error(planner->diagnostics, place, "the name `%s` is taken already", name);
  }
  g_hash_table_insert(planner->entities, path, tec_copy(planner->arena, &entity, sizeof entity));
  if (!strchr(name, '[')) TEC_APPEND(planner->arena, frame->names, name);
  return true;
}

bool tec_read_copies(const TecPlanner *planner, const TecFrame *frame, const TecNode *node,
                     TecCopies *copies) {
  const TecNode *count = tec_bind(planner->reader, tec_node_get(node, "copies"), frame->scope);
  int64_t number = 1;
  TecParam param = {"copies", .kind = TEC_INTEGER, .range = TEC_NON_NEGATIVE};
  if (count && !tec_load_value(planner->reader, count, param, &number)) return false;
  *copies = (TecCopies){count != NULL, (size_t)number};
  if (number <= TEC_MOST_BLOCKS) return true;
  return tec_error(planner->diagnostics, node->place, "this is past the limit of %d copies",
                   TEC_MOST_BLOCKS);
}

const TecNode *tec_bind_copy(const TecPlanner *planner, const TecFrame *frame, const TecNode *node,
                             TecCopies copies, size_t index) {
  TecReader *reader = planner->reader;
  const TecScope *scope =
      copies.is_array ? tec_scope_indexed(reader, frame->scope, index) : frame->scope;
  const TecNode *condition = tec_bind(reader, tec_node_get(node, "if"), scope);
  bool holds = !condition || tec_condition_holds(reader, condition);
  reader->in_seconds = frame->group->in_seconds;
  return holds ? tec_bind(reader, node, scope) : NULL;
}

static const TecItem *find_library_module(TecPlanner *planner, const char *written) {
  g_autofree char *name = g_ascii_strdown(written, -1);
  const TecSource *source = tec_registry_module(planner->registry, name);
  if (source && !g_hash_table_contains(planner->library, name)) {
    const TecNode *modules =
        tec_node_get(tec_parse_yaml(planner->arena, planner->diagnostics, source), "modules");
    for (size_t i = 0; modules && i < modules->children.count; i++) {
      TecItem *module = &modules->children.items[i];
      g_hash_table_insert(planner->library, (void *)module->key->text, module);
    }
  }
  return g_hash_table_lookup(planner->library, name);
}

// The spec's own modules come first, so that a new built-in type never changes what it means.
const TecItem *tec_find_module(TecPlanner *planner, const TecFrame *frame, const char *name,
                               bool *in_library) {
  const TecItem *own = frame->in_library ? NULL : g_hash_table_lookup(planner->modules, name);
  *in_library = !own;
  return own || tec_registry_find(planner->registry, name, false)
             ? own
             : find_library_module(planner, name);
}

bool tec_check_nesting(const TecPlanner *planner, const TecFrame *outer, const TecItem *definition,
                       TecPlace place) {
  size_t depth = 0;
  for (const TecFrame *frame = outer; frame->definition; frame = frame->outer, depth++) {
    if (frame->definition != definition) continue;
    const char *chain = definition->key->text;
    for (const TecFrame *link = outer; link != frame->outer; link = link->outer)
      chain = tec_format(planner->arena, "%s -> %s", link->definition->key->text, chain);
    return tec_error(planner->diagnostics, place, "the module `%s` includes itself: %s",
                     definition->key->text, chain);
  }
  return depth < MOST_NESTED_MODULES ||
         tec_error(planner->diagnostics, place, "modules are nested past the limit of %d levels",
                   MOST_NESTED_MODULES);
}

static void check_module_arguments(TecPlanner *planner, const TecItem *definition,
                                   const TecNode *use) {
  const TecNode *params = tec_node_get(definition->value, "params");
  TEC_EACH(item, use->children) {
    const char *key = item->key->text;
    if (tec_node_item(params, key) || tec_find_param(tec_block_keys, key)) continue;
    tec_error(planner->diagnostics, item->key->place, "the module `%s` has no parameter `%s`%s",
              definition->key->text, key,
              tec_suggest(planner->arena, key, tec_node_keys(planner->arena, params)));
  }
}

static void read_clock(TecPlanner *planner, TecGroup *group, const TecNode *node) {
  Clock clock = {0};
  const TecGroup *outer = group->parent;
  group->domain = group;
  group->dt = 0;
  if (!tec_load_params(planner->reader, node, CLOCK_KEYS, &clock,
                       (TecLoading){"`clock`", .place = node->place})) {
    return;
  }
  if (clock.dt > 0) {
    group->in_seconds =
        tec_read_expression(planner->reader, tec_node_get(node, "dt"))->time_power == 1;
  }
  double ratio = clock.dt > 0 ? outer->dt / clock.dt : 1;
  if (clock.steps == 0 && (group->in_seconds != outer->in_seconds ||
                           !tec_number_is_whole(ratio, &clock.steps) || clock.steps < 1)) {
    tec_error(planner->diagnostics, node->place,
              "this `dt` does not divide the outer one; say how many `steps` to take");
    return;
  }
  group->steps = (size_t)clock.steps;
  group->dt = clock.dt > 0 ? clock.dt : outer->dt / (double)clock.steps;
}

static TecAliases read_aliases(TecPlanner *planner, const TecFrame *frame, const TecNode *ports,
                               bool is_input) {
  TecAliases aliases = {0};
  ports = tec_bind(planner->reader, ports, frame->scope);
  if (!ports || !tec_node_expect(planner->diagnostics, ports, TEC_NODE_MAP, "a module's ports")) {
    return aliases;
  }
  TEC_EACH(port, ports->children) {
    TecAlias alias = {.name = port->key->text};
    const TecNode *addresses = tec_node_as_list(planner->arena, port->value);
    if (addresses->children.count == 0 || (!is_input && addresses->children.count > 1)) {
      tec_error(planner->diagnostics, port->key->place, "`%s` needs one address", alias.name);
    }
    TEC_EACH(address, addresses->children) {
      TecEndpoints found = tec_resolve(planner, frame, address->value, is_input);
      TEC_EACH(endpoint, found) TEC_APPEND(planner->arena, alias.endpoints, *endpoint);
    }
    TEC_APPEND(planner->arena, aliases, alias);
  }
  return aliases;
}

static TecFrame *open_frame(TecPlanner *planner, const TecFrame *outer, const char *name,
                            const TecItem *definition, TecPlace place) {
  TecArena *arena = planner->arena;
  TecGroup *group = tec_copy(arena, outer->group, sizeof *group);
  group->path = tec_format(arena, "%s%s", outer->prefix, name);
  group->module = definition->key->text;
  group->parent = outer->group;
  group->index = planner->plan->groups.count;
  group->control = NULL;
  TEC_APPEND(arena, planner->plan->groups, group);
  TecOrigin origin = {
      place,
      tec_format(arena, "in the module `%s`, used here as `%s`", definition->key->text, name),
      outer->origin};
  TecFrame frame = {group,
                    outer,
                    tec_format(arena, "%s.", group->path),
                    .origin = tec_copy(arena, &origin, sizeof origin),
                    .definition = definition,
                    .seeding = outer->seeding};
  frame.seeding.path = tec_format(arena, "%s%s.", outer->seeding.path, name);
  return tec_copy(arena, &frame, sizeof frame);
}

static bool expand_module(TecPlanner *planner, TecFrame *frame, const TecNode *use) {
  TecReader *reader = planner->reader;
  const TecItem *definition = frame->definition;
  check_module_arguments(planner, definition, use);
  const TecOrigin *outer = tec_diagnostics_enter(planner->diagnostics, frame->origin);
  ModuleKeys keys = {0};
  bool ok = tec_load_params(reader, definition->value, tec_module_keys, &keys,
                            (TecLoading){"a module", .place = definition->key->place});
  frame->scope = tec_scope_new(reader, NULL, frame->prefix, keys.params, use);
  if (ok) {
    tec_diagnostics_enter(planner->diagnostics, outer);
    ok = tec_module_accepts(reader, frame->scope, keys.choices, keys.refuse, use->place);
    tec_diagnostics_enter(planner->diagnostics, frame->origin);
  }
  if (ok) {
    if (keys.clock) read_clock(planner, frame->group, tec_bind(reader, keys.clock, frame->scope));
    tec_expand(planner, frame, keys.blocks, keys.connections);
    frame->inputs = read_aliases(planner, frame, keys.inputs, true);
    frame->outputs = read_aliases(planner, frame, keys.outputs, false);
    tec_scope_check_units(frame->scope, frame->group->in_seconds);
  }
  tec_diagnostics_enter(planner->diagnostics, outer);
  return ok;
}

static void report_unknown_type(TecPlanner *planner, const TecNode *type) {
  TecNames known = tec_registry_names(planner->arena, planner->registry, false);
  TEC_EACH(module, planner->spec->definitions) TEC_APPEND(planner->arena, known, module->key->text);
  const char *hint = tec_suggest(planner->arena, type->text, known);
  tec_error(planner->diagnostics, type->place, "unknown block type `%s`%s", type->text,
            *hint ? hint : "; `tectum blocks` lists them");
}

static TecEntity expand_block(TecPlanner *planner, const TecFrame *frame, const char *name,
                              const TecNode *node) {
  BlockKeys keys = {.seed = -1};
  if (!tec_load_shared(planner->reader, node, tec_block_keys, &keys,
                       (TecLoading){"a block", .place = node->place}) ||
      !tec_node_expect(planner->diagnostics, keys.type, TEC_NODE_SCALAR, "`type`")) {
    return (TecEntity){0};
  }
  TecSeeding pinned = {true, (uint64_t)keys.seed, ""};
  const char *type_name = keys.type->text;
  bool in_library = false;
  const TecItem *definition = tec_find_module(planner, frame, type_name, &in_library);
  const TecBlockType *type =
      definition ? NULL : tec_registry_find(planner->registry, type_name, false);
  if (type) {
    TecBlock *block = tec_planner_block(planner, frame, type, name, node);
    if (keys.seed >= 0) block->seeding = pinned;
    tec_block_load(block, tec_block_keys, block->path);
    return (TecEntity){.block = block};
  }
  if (!definition) report_unknown_type(planner, keys.type);
  if (!definition || !tec_check_nesting(planner, frame, definition, keys.type->place))
    return (TecEntity){0};
  TecFrame *inner = open_frame(planner, frame, name, definition, keys.type->place);
  inner->in_library = in_library;
  if (keys.seed >= 0) inner->seeding = pinned;
  return (TecEntity){.module = expand_module(planner, inner, node) ? inner : NULL};
}

static void expand_item(TecPlanner *planner, TecFrame *frame, const TecItem *item) {
  const char *name = item->key->text;
  const TecNode *node = tec_bind_top(planner->reader, item->value, frame->scope);
  TecCopies copies = {0};
  bool counted = tec_read_copies(planner, frame, node, &copies);
  if (!counted || copies.is_array) {
    tec_planner_name(planner, frame, name, item->key->place,
                     (TecEntity){.is_array = counted, .copies = copies.count});
  }
  for (size_t i = 0; counted && i < copies.count && tec_planner_grow(planner, node->place); i++) {
    const TecNode *bound = tec_bind_copy(planner, frame, node, copies, i);
    if (!bound) continue;
    const char *copy = copies.is_array ? tec_format(planner->arena, "%s[%zu]", name, i) : name;
    tec_planner_name(planner, frame, copy, item->key->place,
                     expand_block(planner, frame, copy, bound));
  }
}

void tec_expand(TecPlanner *planner, TecFrame *frame, const TecNode *blocks,
                const TecNode *connections) {
  blocks = tec_bind_top(planner->reader, blocks, frame->scope);
  if (!blocks || !tec_node_expect(planner->diagnostics, blocks, TEC_NODE_MAP, "`blocks`")) return;
  TEC_EACH(item, blocks->children) {
    if (tec_read_name(planner->reader, item->key, "a block")) expand_item(planner, frame, item);
  }
  tec_connect_all(planner, frame, connections);
}
