// Infers shapes from senders to receivers, then checks every link.
#include "graph/planner.h"

typedef struct {
  TecPlanner *planner;
  TecBlocks ready;  // a queue
  size_t next;
} Inference;

bool tec_resolve_endpoint(const TecPlan *plan, TecEndpoint *endpoint) {
  if (endpoint->is_resolved) return true;
  TecCompilation constants = tec_reader_compilation(&plan->reader, 0);
  endpoint->selection = (TecSelection){.shape = endpoint->socket->shape};
  TEC_EACH(subscript, endpoint->subscripts) {
    if (!tec_select(&constants, *subscript, &endpoint->selection)) return false;
  }
  endpoint->is_resolved = true;
  return true;
}

static bool inputs_are_known(const TecBlock *block) {
  TEC_EACH(input, block->inputs) {
    if (!(*input)->has_shape) return false;
  }
  return true;
}

static void offer(Inference *inference, TecBlock *block, bool impatient) {
  TecShape target;
  if (block->is_checked || block->is_broken || !inputs_are_known(block)) return;
  if (block->awaits_target && !impatient && !tec_target_shape(block, &target)) return;
  block->is_checked = true;
  TEC_APPEND(inference->planner->arena, inference->ready, block);
}

// Rows and width of what a link brings to a batch input; a signal is one row.
static TecShape batch_shape(const TecLink *link) {
  TecShape shape = link->from.selection.shape;
  return link->from.socket->port.kind == TEC_BATCH ? shape : TEC_MATRIX(1, tec_shape_size(shape));
}

static void settle_input(TecSocket *input, const TecLink *link) {
  TecShape shape = link->from.selection.shape;
  if (input->port.kind == TEC_BATCH) {
    shape = TEC_MATRIX(0, batch_shape(link).axes[1]);
    TEC_EACH(other, input->links) {
      if (!(*other)->from.is_resolved) return;
      shape.axes[0] += batch_shape(*other).axes[0];
    }
  } else if (link->to.subscripts.count > 0) {
    return;
  }
  tec_set_input_shape(input->block, input->index, shape);
}

static void spread_outputs(Inference *inference, const TecBlock *block) {
  TecDiagnostics *diagnostics = inference->planner->diagnostics;
  TEC_EACH(output, block->outputs) {
    TEC_EACH(each, (*output)->links) {
      TecLink *link = *each;
      if (!(*output)->has_shape || link->from.is_resolved) continue;
      const TecOrigin *outer = tec_diagnostics_enter(diagnostics, link->origin);
      if (tec_resolve_endpoint(block->plan, &link->from) && !link->to.socket->has_shape) {
        settle_input(link->to.socket, link);
        offer(inference, link->to.socket->block, false);
      }
      tec_diagnostics_enter(diagnostics, outer);
    }
  }
}

static bool drain(Inference *inference) {
  bool progressed = inference->next < inference->ready.count;
  while (inference->next < inference->ready.count) {
    TecBlock *block = inference->ready.items[inference->next++];
    block->is_broken |= !tec_planner_has_room(inference->planner, block->node->place);
    tec_block_call(block, block->type->check);
    if (!block->is_broken) spread_outputs(inference, block);
  }
  return progressed;
}

static int64_t constant_or(const TecPlan *plan, const TecExpr *expr, int64_t otherwise) {
  TecCompilation constants = tec_reader_compilation(&plan->reader, 0);
  int64_t value = 0;
  return expr && tec_evaluate_integer(&constants, expr, &value) ? value : otherwise;
}

// The length that a slice into a vector implies; 0 if it implies none.
static size_t implied_length(const TecPlan *plan, const TecLink *link) {
  if (link->to.subscripts.count != 1 || link->to.subscripts.items[0]->count != 2) return 0;
  const TecExpr *index = link->to.subscripts.items[0]->args[1];
  int64_t length = 0;
  if (index->kind == TEC_EXPR_SLICE) {
    int64_t start = constant_or(plan, index->args[0], 0);
    bool open_ended = !index->args[1] && !index->args[2] && link->from.is_resolved && start >= 0;
    length =
        constant_or(plan, index->args[1],
                    open_ended ? start + (int64_t)tec_shape_size(link->from.selection.shape) : 0);
  } else {
    length = constant_or(plan, tec_expr_call(plan->arena, index->place, "max", &index, 1), -1) + 1;
  }
  return length > 0 ? (size_t)length : 0;
}

static void size_from_slices(TecSocket *input) {
  size_t length = 0;
  TEC_EACH(link, input->links) {
    size_t implied = implied_length(input->block->plan, *link);
    if (implied == 0) return;
    length = MAX(length, implied);
  }
  if (length > 0) tec_set_input_shape(input->block, input->index, TEC_VECTOR(length));
}

// What to try, in order, when nothing more follows from the senders.
typedef enum { TARGETS_KNOWN, SLICES, TARGETS_UNKNOWN, SINGLE_VALUES, RESORT_COUNT } Resort;

static void try_resort(Inference *inference, TecBlock *block, Resort resort) {
  TEC_EACH(each, block->inputs) {
    TecSocket *input = *each;
    if (!input->has_shape && resort == SLICES) size_from_slices(input);
    if (!input->has_shape && resort == SINGLE_VALUES) {
      tec_set_input_shape(block, input->index,
                          input->port.kind == TEC_BATCH ? TEC_MATRIX(1, 1) : TEC_VECTOR(1));
    }
  }
  offer(inference, block, resort >= TARGETS_UNKNOWN);
}

static void settle_unconnected(TecPlanner *planner, TecBlock *block) {
  TEC_EACH(each, block->inputs) {
    TecSocket *input = *each;
    bool required = input->port.flags & TEC_REQUIRED;
    if (input->links.count > 0 || block->is_broken || (input->has_shape && !required)) continue;
    if (required && !planner->lost_a_link) {
      const TecOrigin *outer = tec_diagnostics_enter(planner->diagnostics, block->origin);
      tec_block_error(block, NULL, "nothing is connected to `%s.%s`: %s", block->path,
                      input->port.name, input->port.help);
      tec_diagnostics_enter(planner->diagnostics, outer);
    }
    block->is_broken = required || (planner->lost_a_link && input->index == 0);
    tec_set_input_shape(block, input->index,
                        input->port.kind == TEC_BATCH ? TEC_MATRIX(1, 1) : TEC_VECTOR(1));
  }
}

static const char *endpoint_text(TecArena *arena, const TecEndpoint *endpoint) {
  const TecSocket *socket = endpoint->socket;
  return tec_format(arena, "%s`%s.%s`", endpoint->subscripts.count ? "the slice of " : "",
                    socket->block->path, socket->port.name);
}

static bool has_repeats(TecArena *arena, const TecEndpoint *endpoint) {
  if (!endpoint->selection.indices) return false;
  bool *seen = TEC_NEW_ARRAY(arena, bool, tec_shape_size(endpoint->socket->shape));
  for (size_t i = 0; i < tec_shape_size(endpoint->selection.shape); i++) {
    if (seen[endpoint->selection.indices[i]]) return true;
    seen[endpoint->selection.indices[i]] = true;
  }
  return false;
}

// Why a link of this kind cannot be as it is, or NULL.
static const char *kind_objection(TecArena *arena, const TecLink *link) {
  const TecSocket *from = link->from.socket;
  const TecSocket *to = link->to.socket;
  TecKind kind = from->port.kind;
  if (kind != TEC_SIGNAL && from->block->group->domain != to->block->group->domain &&
      kind != TEC_POPULATION && kind != TEC_WEIGHTS) {
    return "only signals can pass between different clocks";
  }
  if ((kind == TEC_WEIGHTS || kind == TEC_POPULATION) && to->links.count > 1) {
    return "this input takes only one connection";
  }
  if ((kind == TEC_BATCH || kind == TEC_WEIGHTS) && link->from.subscripts.count > 0) {
    return "batches and weights cannot be sliced";
  }
  if (to->port.kind == TEC_BATCH && link->to.subscripts.count > 0)
    return "a batch cannot be sliced";
  if (to->port.kind == TEC_BATCH && link->from.selection.indices) {
    return "only an unbroken slice of a signal can be a row of a batch";
  }
  if (kind == TEC_JUMPS && (link->to.selection.indices || from->links.count > 1)) {
    return "synapses reach one unbroken range of cells";
  }
  return kind == TEC_SPIKES && has_repeats(arena, &link->from)
             ? "a slice of spikes cannot repeat a cell"
             : NULL;
}

static void check_link(TecPlanner *planner, TecLink *link) {
  const TecSocket *input = link->to.socket;
  if (!link->from.is_resolved || !input->has_shape || input->block->is_broken ||
      !tec_resolve_endpoint(planner->plan, &link->to)) {
    return;
  }
  TecArena *arena = planner->arena;
  TecShape given = link->from.selection.shape;
  TecShape wanted = link->to.selection.shape;
  if (input->port.kind == TEC_BATCH) {
    given = TEC_VECTOR(batch_shape(link).axes[1]);
    wanted = TEC_VECTOR(wanted.axes[1]);
  }
  const char *objection = kind_objection(arena, link);
  if (objection) {
    tec_error(planner->diagnostics, link->place, "%s", objection);
  } else if (!tec_shape_fits(given, wanted) &&
             !(input->port.flags & TEC_BROADCAST && tec_shape_size(given) == 1)) {
    tec_error(planner->diagnostics, link->place, "shapes differ: %s gives %s, but %s takes %s",
              endpoint_text(arena, &link->from), tec_shape_text(arena, given),
              endpoint_text(arena, &link->to), tec_shape_text(arena, wanted));
  }
}

void tec_infer_shapes(TecPlanner *planner) {
  Inference inference = {.planner = planner};
  TecBlocks blocks = planner->plan->blocks;
  TEC_EACH(block, blocks) settle_unconnected(planner, *block);
  TEC_EACH(block, blocks) {
    if (!(*block)->is_broken) spread_outputs(&inference, *block);
  }
  for (Resort resort = 0; resort < RESORT_COUNT;) {
    bool progressed = false;
    TEC_EACH(block, blocks) {
      // After an error, a missing shape is its consequence, and a guess would only add noise.
      if (resort >= TARGETS_UNKNOWN && tec_planner_has_errors(planner)) break;
      if (!(*block)->is_checked && !(*block)->is_broken) try_resort(&inference, *block, resort);
      progressed |= drain(&inference);
    }
    resort = progressed ? 0 : resort + 1;
  }
  TEC_EACH(link, planner->plan->links) {
    const TecOrigin *outer = tec_diagnostics_enter(planner->diagnostics, (*link)->origin);
    check_link(planner, *link);
    tec_diagnostics_enter(planner->diagnostics, outer);
  }
}
