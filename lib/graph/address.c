// Finds the ports that an address such as `net.part[2].neurons[:10]` names.
#include <inttypes.h>
#include <string.h>

#include "graph/planner.h"

static const TecBlockType CONTROL = {
    .name = "control",
    .inputs =
        (const TecPort[]){
            {"enable", TEC_SIGNAL, TEC_DIRECT, NULL}, {"reset", TEC_SIGNAL, TEC_DIRECT, NULL}, {0}},
};

// An address being walked. Subscripts that no array has taken slice the port at its end.
typedef struct {
  TecPlanner *planner;
  const TecAddressPart *part, *last;
  size_t subscripts_taken;
  bool is_input;
} Walk;

static const char *direction(bool is_input) {
  return is_input ? "input" : "output";
}

static bool step(Walk *walk) {
  if (walk->subscripts_taken < walk->part->subscripts.count) {
    return tec_error(walk->planner->diagnostics, walk->part->place,
                     "a slice goes at the end of the address, after the port");
  }
  walk->part++;
  walk->subscripts_taken = 0;
  return true;
}

static void add_endpoint(const Walk *walk, TecEndpoints *found, TecEndpoint inner) {
  TecArena *arena = walk->planner->arena;
  TecEndpoint endpoint = {.socket = inner.socket};
  TEC_EACH(subscript, inner.subscripts) TEC_APPEND(arena, endpoint.subscripts, *subscript);
  for (size_t i = walk->subscripts_taken; i < walk->part->subscripts.count; i++) {
    TEC_APPEND(arena, endpoint.subscripts, walk->part->subscripts.items[i]);
  }
  TEC_APPEND(arena, *found, endpoint);
}

static void report_missing_port(const Walk *walk, const char *owner, const char *port,
                                TecNames names, bool is_opposite) {
  TecPlanner *planner = walk->planner;
  if (!port) {
    tec_error(planner->diagnostics, walk->part->place, "`%s` has no %s", owner,
              direction(walk->is_input));
  } else if (is_opposite) {
    tec_error(planner->diagnostics, walk->part->place, "`%s.%s` is an %s, but an %s is needed here",
              owner, port, direction(!walk->is_input), direction(walk->is_input));
  } else {
    tec_error(planner->diagnostics, walk->part->place, "`%s` has no %s `%s`%s", owner,
              direction(walk->is_input), port, tec_suggest(planner->arena, port, names));
  }
}

static void find_in_block(Walk *walk, const TecBlock *block, TecEndpoints *found) {
  TecSockets sockets = walk->is_input ? block->inputs : block->outputs;
  TecSocket *socket = sockets.count > 0 ? sockets.items[0] : NULL;
  const char *port = NULL;
  if (walk->part != walk->last) {
    if (!step(walk)) return;
    port = walk->part->name;
    socket = tec_find_socket(sockets, port);
  }
  if (socket && walk->part != walk->last) {
    tec_error(walk->planner->diagnostics, walk->part[1].place, "nothing can follow the port `%s`",
              port);
  } else if (socket) {
    add_endpoint(walk, found, (TecEndpoint){.socket = socket});
  } else if (!block->is_broken || !block->type->more_ports) {
    TecNames names = {0};
    TEC_EACH(other, sockets) TEC_APPEND(walk->planner->arena, names, (*other)->port.name);
    report_missing_port(
        walk, block->path, port, names,
        port && tec_find_socket(walk->is_input ? block->outputs : block->inputs, port));
  }
}

static const TecAlias *find_alias(TecAliases aliases, const char *name) {
  TEC_EACH(alias, aliases) {
    if (!name || strcmp(alias->name, name) == 0) return alias;
  }
  return NULL;
}

static TecSocket *control_socket(const Walk *walk, const TecFrame *module, const char *port) {
  if (!walk->is_input || (strcmp(port, "enable") != 0 && strcmp(port, "reset") != 0)) return NULL;
  TecPlanner *planner = walk->planner;
  TecGroup *group = module->group;
  if (!group->control) {
    const char *name =
        tec_format(planner->arena, "%s:control", group->path + strlen(module->outer->prefix));
    group->control =
        tec_planner_block(planner, module->outer, &CONTROL, name,
                          tec_node_new(planner->arena, TEC_NODE_MAP, walk->part->place));
    tec_set_input_shape(group->control, TEC_CONTROL_ENABLE, TEC_SCALAR);
    tec_set_input_shape(group->control, TEC_CONTROL_RESET, TEC_SCALAR);
  }
  return tec_find_socket(group->control->inputs, port);
}

static const TecEntity *look_up(const Walk *walk, const TecFrame *frame, const char *name) {
  g_autofree char *path = g_strconcat(frame->prefix, name, NULL);
  return g_hash_table_lookup(walk->planner->entities, path);
}

static void find_in_frame(Walk *walk, const TecFrame *frame, TecEndpoints *found);

// A module's ports come first; other names reach inside it.
static void find_in_module(Walk *walk, const TecFrame *module, TecEndpoints *found) {
  TecAliases aliases = walk->is_input ? module->inputs : module->outputs;
  const char *port = NULL;
  if (walk->part != walk->last) {
    if (!step(walk)) return;
    port = walk->part->name;
  }
  const TecAlias *alias = walk->part == walk->last ? find_alias(aliases, port) : NULL;
  TecSocket *control =
      !alias && port && walk->part == walk->last ? control_socket(walk, module, port) : NULL;
  if (alias) {
    TEC_EACH(endpoint, alias->endpoints) add_endpoint(walk, found, *endpoint);
  } else if (control) {
    add_endpoint(walk, found, (TecEndpoint){.socket = control});
  } else if (port && look_up(walk, module, port)) {
    find_in_frame(walk, module, found);
  } else {
    TecNames names = {0};
    TEC_EACH(other, aliases) TEC_APPEND(walk->planner->arena, names, other->name);
    report_missing_port(
        walk, module->group->path, port, names,
        port && find_alias(walk->is_input ? module->outputs : module->inputs, port));
  }
}

static const TecEntity *pick_copy(Walk *walk, const TecFrame *frame, const TecEntity *array) {
  TecPlanner *planner = walk->planner;
  const TecAddressPart *part = walk->part;
  const TecExpr *subscript = part->subscripts.count > 0 ? part->subscripts.items[0] : NULL;
  if (!subscript || subscript->count != 2 || subscript->args[1]->kind == TEC_EXPR_SLICE) {
    tec_error(planner->diagnostics, part->place,
              "`%s` is an array: pick one copy, as in `%s[0]` or `%s[$index]`", part->name,
              part->name, part->name);
    return NULL;
  }
  TecCompilation constants = tec_reader_compilation(planner->reader, 0);
  int64_t index = 0;
  if (!tec_evaluate_integer(&constants, subscript->args[1], &index)) return NULL;
  walk->subscripts_taken = 1;
  const TecEntity *copy = look_up(walk, frame,
                                  tec_format(planner->arena, "%s[%" PRId64 "]", part->name,
                                             index < 0 ? index + (int64_t)array->copies : index));
  if (!copy) {
    tec_error(planner->diagnostics, subscript->place,
              "`%s` has no copy %" PRId64 ": it has %zu, counted from 0", part->name, index,
              array->copies);
  }
  return copy;
}

static void find_in_frame(Walk *walk, const TecFrame *frame, TecEndpoints *found) {
  TecPlanner *planner = walk->planner;
  const char *name = walk->part->name;
  const TecEntity *entity = look_up(walk, frame, name);
  if (!entity && !planner->is_too_large) {
    tec_error(planner->diagnostics, walk->part->place, "unknown block `%s`%s", name,
              tec_suggest(planner->arena, name, frame->names));
  }
  if (entity && entity->is_array) entity = pick_copy(walk, frame, entity);
  if (entity && entity->is_bare) {
    tec_error(planner->diagnostics, walk->part->place, "the connection `%s` has no weights", name);
  }
  if (entity && entity->block) find_in_block(walk, entity->block, found);
  if (entity && entity->module) find_in_module(walk, entity->module, found);
}

TecEndpoints tec_resolve(TecPlanner *planner, const TecFrame *frame, const TecNode *address,
                         bool is_input) {
  TecEndpoints found = {0};
  TecAddress parts;
  TecText text = tec_node_text(planner->reader, address);
  if (tec_node_expect(planner->diagnostics, address, TEC_NODE_SCALAR, "an address") &&
      tec_parse_address(&text, &parts)) {
    Walk walk = {planner, parts.items, parts.items + parts.count - 1, .is_input = is_input};
    find_in_frame(&walk, frame, &found);
  }
  planner->lost_a_link |= found.count == 0;
  return found;
}
