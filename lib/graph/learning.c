// `learn: rule` links the rule's inputs `weights`, `pre` and `post` to the connection.
#include "graph/planner.h"

void tec_note_learning(TecPlanner *planner, const TecFrame *frame, const TecNode *rule,
                       TecLearning learning) {
  TecEndpoints found = tec_resolve(planner, frame, rule, true);
  if (found.count == 0) return;
  learning.rule = found.items[0].socket->block;
  learning.place = rule->place;
  learning.origin = frame->origin;
  if (!tec_find_socket(learning.rule->inputs, "weights")) {
    tec_error(planner->diagnostics, rule->place, "`%s` is no learning rule", learning.rule->path);
  } else if (!learning.weights) {
    tec_error(planner->diagnostics, rule->place,
              "this connection has no weights to learn; give it a `transform` to start from");
    planner->lost_a_link = true;
  } else {
    TEC_APPEND(planner->arena, planner->learnings, learning);
  }
}

TecSocket *tec_activity_of(const TecBlock *block, TecKind kind) {
  TecSocket *first = NULL;
  TEC_EACH(output, block->outputs) {
    if ((*output)->port.kind != kind) continue;
    if ((*output)->port.flags & TEC_ACTIVITY) return *output;
    if (!first) first = *output;
  }
  return first;
}

// A connection to the rule's own input of this name takes precedence.
static void bind_end(TecPlanner *planner, const TecLearning *learning, const char *name,
                     bool is_pre) {
  TecSocket *input = tec_find_socket(learning->rule->inputs, name);
  if (!input || input->links.count > 0) return;
  TecEndpoint end = is_pre ? learning->pre : learning->post;
  const TecSocket *given = end.socket;
  if (!is_pre || given->port.kind != input->port.kind) {
    end.socket = tec_activity_of(given->block, input->port.kind);
  }
  if (!end.socket) {
    tec_error(planner->diagnostics, learning->place, "`%s` needs %s from `%s`, which gives none",
              learning->rule->path, tec_kind_name(input->port.kind), given->block->path);
    planner->lost_a_link = true;
    return;
  }
  // A slice of a represented vector says nothing about the neurons.
  if (given->port.kind == TEC_POPULATION || !tec_shape_equal(end.socket->shape, given->shape)) {
    end.subscripts = (TecExprs){0};
  }
  tec_link(planner, end, (TecEndpoint){.socket = input}, learning->rule->path, learning->place);
}

void tec_bind_learning(TecPlanner *planner) {
  TEC_EACH(learning, planner->learnings) {
    const TecOrigin *outer = tec_diagnostics_enter(planner->diagnostics, learning->origin);
    TecSocket *weights = tec_find_socket(learning->rule->inputs, "weights");
    if (weights->links.count > 0) {
      tec_error(planner->diagnostics, learning->place,
                "`%s` already trains another connection; give each its own rule",
                learning->rule->path);
    } else {
      tec_link(planner, (TecEndpoint){.socket = learning->weights},
               (TecEndpoint){.socket = weights}, learning->rule->path, learning->place);
      learning->weights->block->is_learned = learning->weights->block->awaits_target = true;
      bind_end(planner, learning, "pre", true);
      bind_end(planner, learning, "post", false);
    }
    tec_diagnostics_enter(planner->diagnostics, outer);
  }
}
