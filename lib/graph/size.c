// Keeps a model within its limits. Modules multiply, so one that grows large is first counted
// without being kept, and refused before it takes the memory.
#include "base/error.h"
#include "graph/planner.h"

enum { LARGE_PARTS = 2000, LARGE_BYTES = 32 << 20, MOST_GIBIBYTES = 4 };

typedef struct {
  TecPlanner *planner;
  TecDiagnostics *ignored;  // expansion reports the same errors
  size_t parts;
} Census;

static void count_frame(Census *census, const TecPlanner *local, const TecFrame *frame,
                        const TecNode *blocks, const TecNode *connections);

// A planner whose memory goes with `arena`.
static TecPlanner local_planner(const Census *census, TecArena *arena) {
  TecPlanner local = *census->planner;
  TecReader reader = {arena, census->ignored, local.reader->files};
  local.reader = tec_copy(arena, &reader, sizeof reader);
  local.arena = arena;
  local.diagnostics = census->ignored;
  return local;
}

static void count_module(Census *census, const TecPlanner *local, const TecFrame *outer,
                         const TecNode *use) {
  const TecNode *type = tec_node_get(use, "type");
  TecFrame frame = {outer->group, outer};
  frame.definition =
      type ? tec_find_module(census->planner, outer, type->text, &frame.in_library) : NULL;
  if (!frame.definition || !tec_check_nesting(local, outer, frame.definition, type->place)) return;
  const TecNode *module = frame.definition->value;
  frame.scope = tec_scope_new(local->reader, NULL, "", tec_node_get(module, "params"), use);
  count_frame(census, local, &frame, tec_node_get(module, "blocks"),
              tec_node_get(module, "connections"));
}

static void count_section(Census *census, const TecPlanner *local, const TecFrame *frame,
                          const TecNode *section) {
  if (!section) return;
  TEC_EACH(item, tec_bind_top(local->reader, section, frame->scope)->children) {
    const TecNode *node = tec_bind_top(local->reader, item->value, frame->scope);
    TecCopies copies = {0};
    if (!tec_read_copies(local, frame, node, &copies)) continue;
    for (size_t i = 0; i < copies.count && census->parts <= TEC_MOST_BLOCKS; i++) {
      census->parts++;
      if (!item->key) continue;
      g_autoptr(TecArena) arena = tec_arena_new();
      TecPlanner inner = local_planner(census, arena);
      count_module(census, &inner, frame, tec_bind_copy(&inner, frame, node, copies, i));
    }
  }
}

static void count_frame(Census *census, const TecPlanner *local, const TecFrame *frame,
                        const TecNode *blocks, const TecNode *connections) {
  count_section(census, local, frame, blocks);
  count_section(census, local, frame, connections);
}

static bool refuse_parts(TecPlanner *planner, TecPlace place) {
  planner->is_too_large = true;
  return tec_error(planner->diagnostics, place,
                   "the model is past the limit of %d blocks and connections", TEC_MOST_BLOCKS);
}

static bool passes_census(TecPlanner *planner) {
  g_autoptr(TecArena) arena = tec_arena_new();
  Census census = {planner, tec_diagnostics_new()};
  TecPlanner local = local_planner(&census, arena);
  count_frame(&census, &local, planner->top, planner->spec->blocks, planner->spec->connections);
  tec_diagnostics_free(census.ignored);
  planner->is_counted = true;
  return census.parts <= TEC_MOST_BLOCKS || refuse_parts(planner, planner->spec->blocks->place);
}

bool tec_planner_has_room(TecPlanner *planner, TecPlace place) {
  if (planner->is_too_large) return false;
  planner->is_too_large = tec_arena_bytes(planner->arena) > (size_t)MOST_GIBIBYTES << 30;
  return !planner->is_too_large ||
         tec_error(planner->diagnostics, place,
                   "by here the model's constants are past the limit of %d GiB", MOST_GIBIBYTES);
}

bool tec_planner_grow(TecPlanner *planner, TecPlace place) {
  if (!tec_planner_has_room(planner, place) || tec_diagnostics_are_full(planner->diagnostics))
    return false;
  if (++planner->size > TEC_MOST_BLOCKS) return refuse_parts(planner, place);
  bool is_large = planner->size > LARGE_PARTS || tec_arena_bytes(planner->arena) > LARGE_BYTES;
  return !is_large || planner->is_counted || passes_census(planner);
}
