// Turns connections into links, with a block for each thing that they carry.
#include <string.h>

#include "graph/planner.h"

typedef struct {
  const TecNode *from, *to, *name, *learn, *copies, *condition;
} ConnectionKeys;

const TecParam tec_connection_keys[] = {
    TEC_PARAM(ConnectionKeys, from, TEC_NODE, .required = true, .help = "the address of an output"),
    TEC_PARAM(ConnectionKeys, to, TEC_NODE, .required = true, .help = "the address of an input"),
    TEC_PARAM(ConnectionKeys, name, TEC_NODE, .help = "a name, so that `name.weights` can be read"),
    TEC_PARAM(ConnectionKeys, learn, TEC_NODE, .help = "the rule block that changes its weights"),
    TEC_PARAM(ConnectionKeys, copies, TEC_NODE,
              .help = "how often it stands; each copy sees `$index`"),
    {"if", offsetof(ConnectionKeys, condition), TEC_NODE, .help = "leaves it out when false"},
    {0},
};

// A connection being lowered: `end` is the output of the last block so far.
typedef struct {
  TecPlanner *planner;
  const TecFrame *frame;
  const char *name, *path;
  const TecNode *node;
  TecPlace place;
  TecEndpoint end;
  TecNames taken;
  TecBlocks blocks;
} Chain;

const char *tec_kind_name(TecKind kind) {
  static const char *const NAMES[] = {"signal",  "spikes",     "batch",
                                      "weights", "population", "jumps"};
  return NAMES[kind];
}

static TecNames lowering_keys(const TecPlanner *planner) {
  TecNames keys = {0};
  TEC_EACH(rule, planner->lowerings) {
    if (rule->bare && tec_names_find(keys, rule->when) < 0)
      TEC_APPEND(planner->arena, keys, rule->when);
    for (size_t i = 0; i < TEC_LOWERING_KEYS && rule->takes[i]; i++) {
      if (tec_names_find(keys, rule->takes[i]) < 0)
        TEC_APPEND(planner->arena, keys, rule->takes[i]);
    }
  }
  return keys;
}

void tec_collect_lowerings(TecPlanner *planner) {
  for (TecLoweringPlace place = 0; place < TEC_LOWER_PLACES; place++) {
    for (const TecFamily *const *family = planner->registry->families; *family; family++) {
      for (const TecLowering *rule = (*family)->lowerings; rule && rule->type; rule++) {
        if (rule->place == place) TEC_APPEND(planner->arena, planner->lowerings, *rule);
      }
    }
  }
  TecNames keys = lowering_keys(planner);
  TecParam *table = TEC_NEW_ARRAY(planner->arena, TecParam, keys.count + 1);
  for (size_t i = 0; i < keys.count; i++) table[i].key = keys.items[i];
  planner->lowering_keys = table;
}

TecLink *tec_link(TecPlanner *planner, TecEndpoint from, TecEndpoint to, const char *path,
                  TecPlace place) {
  TecLink *link = TEC_NEW(planner->arena, TecLink);
  const TecOrigin *origin = tec_diagnostics_enter(planner->diagnostics, NULL);
  tec_diagnostics_enter(planner->diagnostics, origin);
  *link = (TecLink){from, to, path, place, origin};
  TEC_APPEND(planner->arena, from.socket->links, link);
  TEC_APPEND(planner->arena, to.socket->links, link);
  TEC_APPEND(planner->arena, planner->plan->links, link);
  return link;
}

// The value of `key`, unless an earlier block took it.
static const TecNode *pending(const Chain *chain, const char *key) {
  return tec_names_find(chain->taken, key) < 0 ? tec_node_get(chain->node, key) : NULL;
}

static const TecNode *take(Chain *chain, const char *key) {
  const TecNode *value = pending(chain, key);
  if (value) TEC_APPEND(chain->planner->arena, chain->taken, key);
  return value;
}

// The definition of the block that `rule` calls for.
static const TecNode *define_block(Chain *chain, const TecLowering *rule) {
  TecArena *arena = chain->planner->arena;
  const TecNode *own = rule->bare ? take(chain, rule->when) : NULL;
  TecNode *definition = tec_node_new(arena, TEC_NODE_MAP, own ? own->place : chain->place);
  if (own && own->kind == TEC_NODE_MAP) {
    TEC_EACH(item, own->children) tec_node_add(arena, definition, item->key, item->value);
  } else if (own) {
    tec_node_put(arena, definition, rule->bare, own);
  }
  for (size_t i = 0; i < TEC_LOWERING_KEYS && rule->takes[i]; i++) {
    const TecNode *value = take(chain, rule->takes[i]);
    if (value)
      tec_node_put(arena, definition, i == 0 && rule->rename ? rule->rename : rule->takes[i],
                   value);
  }
  return definition;
}

static bool lower(Chain *chain, const TecLowering *rule) {
  static const TecParam TYPE_KEY[] = {{.key = "type"}, {0}};
  TecPlanner *planner = chain->planner;
  const TecNode *definition = define_block(chain, rule);
  const TecNode *chosen = tec_node_get(definition, "type");
  const TecBlockType *type =
      tec_registry_find(planner->registry, chosen ? chosen->text : rule->type, false);
  if (chosen && !(type && type->inputs && type->outputs && type->inputs->kind == rule->from)) {
    TecNames known =
        type ? (TecNames){0} : tec_registry_names(planner->arena, planner->registry, false);
    return tec_error(planner->diagnostics, chosen->place, "`%s` is no type of %s for %s%s",
                     chosen->text, rule->when, tec_kind_name(rule->from),
                     tec_suggest(planner->arena, chosen->text, known));
  }
  const char *name =
      tec_format(planner->arena, "%s:%s", chain->name,
                 rule->when && (rule->bare || rule->takes[0]) ? rule->when : type->name);
  TecBlock *block = tec_planner_block(planner, chain->frame, type, name, definition);
  tec_block_load(block, TYPE_KEY, chain->path);
  if (block->inputs.count == 0) return false;
  tec_link(planner, chain->end, (TecEndpoint){.socket = block->inputs.items[0]}, chain->path,
           chain->place);
  chain->end = (TecEndpoint){.socket = block->outputs.items[0]};
  TEC_APPEND(planner->arena, chain->blocks, block);
  return true;
}

static bool kinds_agree(const Chain *chain, const TecSocket *from, const TecSocket *to) {
  TecPlanner *planner = chain->planner;
  TecKind kind = chain->end.socket->port.kind;
  if (kind != to->port.kind && !(kind == TEC_SIGNAL && to->port.kind == TEC_BATCH)) {
    return tec_error(planner->diagnostics, chain->place,
                     "port kinds differ: `%s.%s` gives %s, but `%s.%s` takes %s%s",
                     from->block->path, from->port.name, tec_kind_name(kind), to->block->path,
                     to->port.name, tec_kind_name(to->port.kind),
                     kind == TEC_SPIKES && to->port.kind == TEC_SIGNAL
                         ? "; a `synapse` filters spikes into a signal"
                         : "");
  }
  bool ok = true;
  for (const TecParam *key = planner->lowering_keys; key->key; key++) {
    const TecNode *value = pending(chain, key->key);
    if (!value) continue;
    ok = tec_error(planner->diagnostics, value->place, "`%s` does not apply from %s to %s",
                   key->key, tec_kind_name(from->port.kind), tec_kind_name(to->port.kind));
  }
  return ok;
}

static TecSocket *weights_of(const TecBlock *block) {
  TEC_EACH(output, block->outputs) {
    if ((*output)->port.kind == TEC_WEIGHTS) return *output;
  }
  return NULL;
}

TecBlock *tec_connect(TecPlanner *planner, const TecFrame *frame, const char *name,
                      TecEndpoint from, TecEndpoints to, const TecNode *node, TecPlace place) {
  Chain chain = {
      planner, frame, name,       tec_format(planner->arena, "%s%s", frame->prefix, name),
      node,    place, .end = from};
  unsigned target = 1U << to.items[0].socket->port.kind;
  bool ok = true;
  TEC_EACH(rule, planner->lowerings) {
    if (!ok) break;
    if (rule->from != chain.end.socket->port.kind || (rule->into && !(rule->into & target)))
      continue;
    if (!rule->when || pending(&chain, rule->when)) ok = lower(&chain, rule);
  }
  const TecLink *far_link = NULL;
  TEC_EACH(endpoint, to) {
    ok = ok && kinds_agree(&chain, from.socket, endpoint->socket);
    if (ok) far_link = tec_link(planner, chain.end, *endpoint, chain.path, place);
  }
  planner->lost_a_link |= !ok;
  TecBlock *owner = NULL;
  TEC_EACH(block, chain.blocks) {
    (*block)->far_link = far_link;
    (*block)->is_broken |= !ok;
    if (!owner || weights_of(*block) || !weights_of(owner)) owner = *block;
  }
  const TecNode *rule = tec_node_get(node, "learn");
  if (ok && rule) {
    tec_note_learning(
        planner, frame, rule,
        (TecLearning){
            .weights = owner ? weights_of(owner) : NULL, .pre = from, .post = to.items[0]});
  }
  return owner;
}

static const char *without_spaces(TecArena *arena, const char *text) {
  char *kept = tec_alloc(arena, strlen(text) + 1);
  for (char *next = kept; *text; text++) {
    if (!g_ascii_isspace(*text)) *next++ = *text;
  }
  return kept;
}

// The endpoints, numbered from the second connection between them on.
static const char *name_by_endpoints(TecPlanner *planner, const TecFrame *frame,
                                     const ConnectionKeys *keys, const char *suffix) {
  TecArena *arena = planner->arena;
  const char *name = without_spaces(
      arena, tec_format(arena, "%s->%s%s", keys->from->text, keys->to->text, suffix));
  char *path = tec_format(arena, "%s%s", frame->prefix, name);
  size_t seen = GPOINTER_TO_SIZE(g_hash_table_lookup(planner->connection_paths, path)) + 1;
  g_hash_table_insert(planner->connection_paths, path, GSIZE_TO_POINTER(seen));
  return seen == 1 ? name : tec_format(arena, "%s#%zu", name, seen);
}

static void connect_copy(TecPlanner *planner, TecFrame *frame, const TecNode *node,
                         const char *suffix) {
  ConnectionKeys keys = {0};
  tec_load_params(planner->reader, node, tec_connection_keys, &keys,
                  (TecLoading){"a connection", node->place, .shared = planner->lowering_keys});
  TecEndpoints from = keys.from ? tec_resolve(planner, frame, keys.from, false) : (TecEndpoints){0};
  TecEndpoints to = keys.to ? tec_resolve(planner, frame, keys.to, true) : (TecEndpoints){0};
  bool is_named = keys.name && tec_read_name(planner->reader, keys.name, "a connection");
  const char *name = is_named ? tec_format(planner->arena, "%s%s", keys.name->text, suffix) : NULL;
  TecEntity entity = {0};
  if (keys.from && keys.to && from.count > 0 && to.count > 0) {
    entity.block =
        tec_connect(planner, frame, name ? name : name_by_endpoints(planner, frame, &keys, suffix),
                    from.items[0], to, node, node->place);
    entity.is_bare = !entity.block;
  } else {
    planner->lost_a_link = true;
  }
  if (is_named) tec_planner_name(planner, frame, name, keys.name->place, entity);
}

static void connect_item(TecPlanner *planner, TecFrame *frame, const TecNode *node) {
  TecCopies copies = {0};
  if (!tec_read_copies(planner, frame, node, &copies)) {
    planner->lost_a_link = true;
    return;
  }
  const TecNode *name = tec_node_get(node, "name");
  if (copies.is_array && name) {
    tec_planner_name(planner, frame, name->text, name->place,
                     (TecEntity){.is_array = true, .copies = copies.count});
  }
  for (size_t i = 0; i < copies.count && tec_planner_grow(planner, node->place); i++) {
    const TecNode *bound = tec_bind_copy(planner, frame, node, copies, i);
    if (bound)
      connect_copy(planner, frame, bound,
                   copies.is_array ? tec_format(planner->arena, "[%zu]", i) : "");
  }
}

void tec_connect_all(TecPlanner *planner, TecFrame *frame, const TecNode *connections) {
  connections = tec_bind_top(planner->reader, connections, frame->scope);
  if (!connections) return;
  if (!tec_node_expect(planner->diagnostics, connections, TEC_NODE_LIST, "`connections`")) {
    planner->lost_a_link = true;
    return;
  }
  // Named ones go first, so that any other can read their weights.
  for (int named = 1; named >= 0; named--) {
    TEC_EACH(item, connections->children) {
      const TecNode *node = tec_bind_top(planner->reader, item->value, frame->scope);
      if ((tec_node_get(node, "name") != NULL) == named) connect_item(planner, frame, node);
    }
  }
}

static bool is_address(const char *name) {
  for (size_t i = 0; i < TEC_CLOCK_VARIABLES; i++) {
    if (strcmp(name, tec_clock_variables[i]) == 0) return false;
  }
  return strcmp(name, "dt") != 0 && !tec_expr_is_constant_name(name);
}

void tec_connect_expression(TecPlanner *planner, const char *name, const TecNode *expression,
                            TecSocket *input) {
  TecArena *arena = planner->arena;
  const TecExpr *expr = tec_read_expression(planner->reader, expression);
  if (!expr) return;
  TecExprs uses = {0};
  tec_expr_collect_names(arena, expr, &uses);
  TecNode *addresses = tec_node_new(arena, TEC_NODE_LIST, expression->place);
  TEC_EACH(use, uses) {
    if (is_address((*use)->name))
      tec_node_add(arena, addresses, NULL, tec_node_scalar(arena, (*use)->place, (*use)->name));
  }
  TecNode *definition = tec_node_new(arena, TEC_NODE_MAP, expression->place);
  tec_node_put(arena, definition, "inputs", addresses);
  tec_node_put(arena, definition, "value", expression);
  TecBlock *block = tec_planner_block(planner, planner->top, planner->registry->expression_type,
                                      name, definition);
  tec_block_load(block, NULL, NULL);
  for (size_t i = 0; i < block->inputs.count; i++) {
    const TecNode *address = addresses->children.items[i].value;
    TecEndpoints from = tec_resolve(planner, planner->top, address, false);
    if (from.count == 0) continue;
    tec_connect(planner, planner->top, tec_format(arena, "%s->%s", address->text, name),
                from.items[0], (TecEndpoints){&(TecEndpoint){.socket = block->inputs.items[i]}, 1},
                NULL, address->place);
  }
  tec_link(planner, (TecEndpoint){.socket = block->outputs.items[0]},
           (TecEndpoint){.socket = input}, name, expression->place);
}
