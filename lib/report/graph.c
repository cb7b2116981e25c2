// A plan as a diagram of one level: its blocks and modules, with an array of copies as one box.
#include <string.h>

#include "base/table.h"
#include "report/diagram.h"
#include "report/plotting.h"

enum { MOST_BOXES = 160, MOST_ARROWS = 400 };

typedef struct {
  TecArena *arena;
  const TecGroup *shown;
  TecDiagram *diagram;
  GHashTable *boxes;   // positions from 1, by key
  GHashTable *copies;  // the paths that have been counted
  GHashTable *arrows;
  TEC_LIST(size_t) counts;  // by box: its copies
} Sketch;

// "a[2].b" as "a.b".
static const char *without_indices(TecArena *arena, const char *path) {
  char *kept = tec_alloc(arena, strlen(path) + 1);
  for (char *next = kept; *path;) {
    size_t digits = *path == '[' ? strspn(path + 1, "0123456789") : 0;
    if (digits > 0 && path[digits + 1] == ']') {
      path += digits + 2;
    } else {
      *next++ = *path++;
    }
  }
  return kept;
}

// The group directly inside `outer` that holds `group`; NULL if there is none.
static const TecGroup *child_towards(const TecGroup *outer, const TecGroup *group) {
  while (group && group->parent != outer) group = group->parent;
  return group;
}

static const char *local_name(const Sketch *sketch, const char *path) {
  size_t skip = strlen(sketch->shown->path);
  return without_indices(
      sketch->arena,
      skip && tec_path_within(path, sketch->shown->path) && path[skip] ? path + skip + 1 : path);
}

// Counts `path` as a copy of the box under `key`. Returns the box if it is new.
static TecDiagramBox *enter(Sketch *sketch, const char *key, const char *path, TecBoxKind kind,
                            size_t *index) {
  *index = GPOINTER_TO_SIZE(g_hash_table_lookup(sketch->boxes, key));
  bool is_new = *index == 0;
  if (is_new) {
    TEC_APPEND(sketch->arena, sketch->diagram->boxes, (TecDiagramBox){kind});
    TEC_APPEND(sketch->arena, sketch->counts, 0);
    *index = sketch->counts.count;
    g_hash_table_insert(sketch->boxes, (void *)key, GSIZE_TO_POINTER(*index));
  }
  sketch->counts.items[--*index] += g_hash_table_add(sketch->copies, (void *)path) != 0;
  return is_new ? &sketch->diagram->boxes.items[*index] : NULL;
}

// What one block of a connection does, such as "synapse: 5 ms".
static const char *describe_step(TecArena *arena, const TecBlock *block) {
  const char *colon = strrchr(block->path, ':');
  const TecNode *value = tec_node_get(block->node, "function");
  const char *key = value ? "function" : colon ? colon + 1 : block->type->name;
  if (block->node->children.count == 1) value = block->node->children.items[0].value;
  if (block->is_learned)
    return value && strcmp(key, "learn") != 0 ? tec_format(arena, "%s, learned", key) : "learned";
  bool is_short = value && value->kind == TEC_NODE_SCALAR && strlen(value->text) <= 18;
  return is_short ? tec_format(arena, "%s: %s", key, value->text) : key;
}

// The steps up to `link`, in the order in which they apply.
static void describe_steps(TecArena *arena, const TecLink *link, const TecLink *end,
                           TecNames *lines) {
  const TecBlock *block = link->from.socket->block;
  if (block->far_link != end) return;
  describe_steps(arena, block->inputs.items[0]->links.items[0], end, lines);
  TEC_APPEND(arena, *lines, describe_step(arena, block));
  const TecSocket *to = link->to.socket;
  if (link == end && to->index > 0 && to->block->group == block->group)
    TEC_APPEND(arena, *lines, tec_format(arena, "into %s", to->port.name));
}

static bool is_probe(const TecBlock *block) {
  return strcmp(block->type->name, "probe") == 0;
}

// Metrics, the conditions of phases and probes, and results that no one asked for stay out.
static bool is_hidden(const TecBlock *block) {
  if (block->far_link) return is_hidden(block->far_link->to.socket->block);
  TEC_EACH(probe, block->plan->probes) {
    if (probe->block == block) return probe->every == 0 || !probe->store;
  }
  bool is_control = block->group->control == block;
  return block->is_metric || (!is_control && (!block->type->build || strchr(block->path, ':') ||
                                              strchr(block->path, '(')));
}

static size_t box_of(Sketch *sketch, const TecBlock *block) {
  TecArena *arena = sketch->arena;
  bool is_here = block->group == sketch->shown;
  if (block->far_link && (is_probe(block->far_link->to.socket->block) && is_here))
    return box_of(sketch, block->far_link->to.socket->block);
  const TecGroup *module = child_towards(sketch->shown, block->group);
  size_t index = 0;
  if (is_here && block->far_link) {
    const char *path = block->far_link->path;
    TecDiagramBox *box = enter(sketch, without_indices(arena, path), path, TEC_SHAPE_LABEL, &index);
    if (box) describe_steps(arena, block->far_link, block->far_link, &box->lines);
    return index;
  }
  const char *path = module ? module->path : block->path;
  const char *name = local_name(sketch, path);
  TecBoxKind kind = module            ? TEC_SHAPE_MODULE
                    : is_probe(block) ? TEC_SHAPE_OUTSIDE
                                      : TEC_SHAPE_BLOCK;
  TecDiagramBox *box = enter(sketch, name, path, kind, &index);
  if (!box) return index;
  if (kind == TEC_SHAPE_OUTSIDE) name = tec_format(arena, "%.*s", (int)strlen(name) - 7, name + 6);
  TEC_APPEND(arena, box->lines, name);
  TEC_APPEND(arena, box->lines, module ? module->module : block->type->name);
  return index;
}

static bool is_shown(const Sketch *sketch, const TecBlock *block) {
  return (block->group == sketch->shown || child_towards(sketch->shown, block->group)) &&
         !is_hidden(block);
}

static void add_arrow(Sketch *sketch, TecArrow arrow) {
  char *key = tec_format(sketch->arena, "%zu %zu", arrow.from, arrow.to);
  if (arrow.from != arrow.to && g_hash_table_add(sketch->arrows, key))
    TEC_APPEND(sketch->arena, sketch->diagram->arrows, arrow);
}

static void add_link(Sketch *sketch, const TecLink *link) {
  const TecSocket *from = link->from.socket;
  const TecSocket *to = link->to.socket;
  bool shows_from = is_shown(sketch, from->block);
  bool shows_to = is_shown(sketch, to->block);
  if (is_hidden(from->block) || is_hidden(to->block) || (!shows_from && !shows_to)) return;
  // A rule is tied to both ends of its connection, which one arrow to the connection implies.
  bool is_binding = strcmp(link->path, to->block->path) == 0 && !is_probe(to->block);
  if (is_binding && from->port.kind != TEC_WEIGHTS) return;
  size_t ends[2];
  for (int side = 0; side < 2; side++) {
    const char *name = side ? "outputs" : "inputs";
    if (side ? shows_to : shows_from) {
      ends[side] = box_of(sketch, (side ? to : from)->block);
      continue;
    }
    TecDiagramBox *box = enter(sketch, side ? ">" : "<", name, TEC_SHAPE_OUTSIDE, &ends[side]);
    if (box) TEC_APPEND(sketch->arena, box->lines, name);
  }
  add_arrow(sketch, is_binding ? (TecArrow){ends[1], ends[0], TEC_ARROW_LEARNING}
                               : (TecArrow){ends[0], ends[1],
                                            from->port.kind == TEC_SPIKES ? TEC_ARROW_SPIKES
                                                                          : TEC_ARROW_SIGNAL});
}

// Two arrows and a label stand in for a plain connection from a block to itself.
static void add_loop(Sketch *sketch, const TecLink *link) {
  const TecBlock *block = link->from.socket->block;
  if (block != link->to.socket->block || block->group != sketch->shown) return;
  size_t own = box_of(sketch, block);
  size_t label = 0;
  TecDiagramBox *box = enter(sketch, without_indices(sketch->arena, link->path), link->path,
                             TEC_SHAPE_LABEL, &label);
  if (box) TEC_APPEND(sketch->arena, box->lines, link->to.socket->port.name);
  add_arrow(sketch, (TecArrow){own, label});
  add_arrow(sketch, (TecArrow){label, own});
}

static const TecGroup *find_group(const TecPlotting *plotting, const TecPlan *plan) {
  if (plotting->plot->names.count == 0) return plan->groups.items[0];
  const char *path = plotting->plot->names.items[0];
  TecNames known = {0};
  TEC_EACH(group, plan->groups) {
    if (strcmp((*group)->path, path) == 0) return *group;
    if ((*group)->parent) TEC_APPEND(plotting->arena, known, (*group)->path);
  }
  tec_set_error(plotting->error, "the model has no module `%s`%s", path,
                tec_suggest(plotting->arena, path, known));
  return NULL;
}

bool tec_plot_graph(const TecPlotting *plotting) {
  TecArena *arena = plotting->arena;
  TecCase *which = plotting->subject->cases.items[0];
  const TecPlan *plan = tec_case_plan(plotting->subject, which);
  if (!plan)
    return tec_set_error(plotting->error, "cannot rebuild the model: %s", which->plan_error);
  Sketch sketch = {arena,
                   find_group(plotting, plan),
                   TEC_NEW(arena, TecDiagram),
                   tec_table_new(arena),
                   tec_table_new(arena),
                   tec_table_new(arena)};
  if (!sketch.shown) return false;
  TEC_EACH(block, plan->order) {
    if (is_shown(&sketch, *block) && (*block)->group->control != *block) box_of(&sketch, *block);
  }
  TEC_EACH(link, plan->links) {
    add_link(&sketch, *link);
    add_loop(&sketch, *link);
  }
  TecDiagram *diagram = sketch.diagram;
  if (diagram->boxes.count == 0 || diagram->boxes.count > MOST_BOXES ||
      diagram->arrows.count > MOST_ARROWS) {
    return tec_set_error(plotting->error,
                         "a diagram takes 1 to %d boxes and up to %d arrows, not %zu and %zu; "
                         "`tectum graph` writes any graph for Graphviz",
                         MOST_BOXES, MOST_ARROWS, diagram->boxes.count, diagram->arrows.count);
  }
  for (size_t i = 0; i < diagram->boxes.count; i++) {
    TecDiagramBox *box = &diagram->boxes.items[i];
    if (sketch.counts.items[i] > 1 && box->kind != TEC_SHAPE_LABEL)
      box->lines.items[0] =
          tec_format(arena, "%s ×%zu", box->lines.items[0], sketch.counts.items[i]);
  }
  plotting->figure->diagram = diagram;
  tec_caption(plotting, "%s%s%s%s.", sketch.shown->parent ? "Inside " : "The model",
              sketch.shown->path, which->parts.count > 0 ? ", with " : "",
              which->parts.count > 0 ? which->stored.label : "");
  return true;
}
