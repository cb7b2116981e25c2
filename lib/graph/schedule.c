// Orders the blocks so that each comes after those it needs in the same step.
#include "graph/planner.h"

typedef enum { UNSEEN, OPEN, PLACED } Mark;

typedef struct {
  TecBlock *block;
  TecBlocks needs;
  size_t next;
} Visit;

bool tec_link_is_direct(const TecLink *link) {
  const TecSocket *from = link->from.socket;
  const TecSocket *to = link->to.socket;
  return from->port.flags & to->port.flags & TEC_DIRECT &&
         from->block->group->domain == to->block->group->domain;
}

const TecGroup *tec_group_gate(const TecGroup *group) {
  for (; group != group->domain; group = group->parent) {
    if (group->control && tec_input_connected(group->control, TEC_CONTROL_ENABLE)) return group;
  }
  return NULL;
}

static TecBlocks find_needs(TecArena *arena, const TecBlock *block) {
  TecBlocks needs = {0};
  const TecGroup *gate = tec_group_gate(block->group);
  if (gate) TEC_APPEND(arena, needs, gate->control);
  TEC_EACH(input, block->inputs) {
    TEC_EACH(link, (*input)->links) {
      if (tec_link_is_direct(*link)) TEC_APPEND(arena, needs, (*link)->from.socket->block);
    }
  }
  return needs;
}

// The open visits from `first` on each need the next, and the last needs `first`.
static void report_loop(TecPlanner *planner, const Visit *stack, size_t depth,
                        const TecBlock *first) {
  g_autoptr(GString) loop = g_string_new(first->path);
  for (size_t i = depth; i-- > 0;) {
    const TecBlock *block = stack[i].block;
    if (!block->far_link || block == first) g_string_append_printf(loop, " -> %s", block->path);
    if (block == first) break;
  }
  TecPlace place = first->node->place;
  const TecOrigin *origin = first->origin;
  TEC_EACH(input, first->inputs) {
    TEC_EACH(link, (*input)->links) {
      size_t sender = (*link)->from.socket->block->index;
      for (size_t i = 0; i < depth && tec_link_is_direct(*link); i++) {
        if (stack[i].block->index != sender) continue;
        place = (*link)->place;
        origin = (*link)->origin;
      }
    }
  }
  const TecOrigin *outer = tec_diagnostics_enter(planner->diagnostics, origin);
  tec_error(planner->diagnostics, place,
            "this loop has no state: %s; add a `synapse` or a `delay` to one of its connections",
            loop->str);
  tec_diagnostics_enter(planner->diagnostics, outer);
}

// Depth first in path order, which keeps the blocks of a module together.
void tec_schedule(TecPlanner *planner) {
  TecPlan *plan = planner->plan;
  Mark *marks = TEC_NEW_ARRAY(planner->arena, Mark, plan->blocks.count);
  Visit *stack = TEC_NEW_ARRAY(planner->arena, Visit, plan->blocks.count);
  size_t loops = 0;
  TEC_EACH(root, plan->blocks) {
    size_t depth = 0;
    TecBlock *next = *root;
    do {
      if (next && marks[next->index] == OPEN && loops++ < 10)
        report_loop(planner, stack, depth, next);
      if (next && marks[next->index] == UNSEEN) {
        marks[next->index] = OPEN;
        stack[depth++] = (Visit){next, .needs = find_needs(planner->arena, next)};
      }
      if (depth == 0) break;
      Visit *top = &stack[depth - 1];
      next = top->next < top->needs.count ? top->needs.items[top->next++] : NULL;
      if (next) continue;
      marks[top->block->index] = PLACED;
      TEC_APPEND(planner->arena, plan->order, top->block);
      depth--;
    } while (depth > 0);
  }
}
