// Making blocks, and the planning side of the block API.
#include <string.h>

#include "base/number.h"
#include "graph/planner.h"

const char *const tec_clock_variables[TEC_CLOCK_VARIABLES] = {"t", "step", "phase.t", "phase.index",
                                                              "trial"};

static size_t add_socket(TecBlock *block, TecSockets *sockets, TecPort port) {
  TecSocket *socket = TEC_NEW(block->plan->arena, TecSocket);
  *socket = (TecSocket){port, block, .index = sockets->count};
  TEC_APPEND(block->plan->arena, *sockets, socket);
  return socket->index;
}

size_t tec_add_input(TecBlock *block, TecPort port) {
  return add_socket(block, &block->inputs, port);
}

size_t tec_add_output(TecBlock *block, TecPort port) {
  return add_socket(block, &block->outputs, port);
}

void tec_make_direct(TecBlock *block, size_t input, size_t output) {
  TecPort *result = &block->outputs.items[output]->port;
  block->inputs.items[input]->port.flags |= TEC_DIRECT;
  result->flags = (result->flags & ~(unsigned)TEC_STATE) | TEC_DIRECT;
}

TecSocket *tec_find_socket(TecSockets sockets, const char *name) {
  TEC_EACH(socket, sockets) {
    if (strcmp((*socket)->port.name, name) == 0) return *socket;
  }
  return NULL;
}

TecBlock *tec_planner_block(TecPlanner *planner, const TecFrame *frame, const TecBlockType *type,
                            const char *name, const TecNode *node) {
  TecArena *arena = planner->arena;
  TecBlock *block = TEC_NEW(arena, TecBlock);
  *block = (TecBlock){type,
                      tec_format(arena, "%s%s", frame->prefix, name),
                      .plan = planner->plan,
                      .group = frame->group,
                      .config = tec_alloc(arena, type->size),
                      .seeding = frame->seeding,
                      .node = node,
                      .origin = frame->origin};
  block->seeding.path = tec_format(arena, "%s%s", frame->seeding.path, name);
  for (const TecPort *port = type->inputs; port && port->name; port++) tec_add_input(block, *port);
  for (const TecPort *port = type->outputs; port && port->name; port++)
    tec_add_output(block, *port);
  TEC_APPEND(arena, planner->plan->blocks, block);
  return block;
}

void tec_block_call(TecBlock *block, void (*callback)(TecBlock *)) {
  if (!callback || block->is_broken) return;
  TecDiagnostics *diagnostics = tec_block_diagnostics(block);
  size_t errors = tec_diagnostics_count(diagnostics);
  const TecOrigin *outer = tec_diagnostics_enter(diagnostics, block->origin);
  callback(block);
  tec_diagnostics_enter(diagnostics, outer);
  block->is_broken = tec_diagnostics_count(diagnostics) != errors;
}

void tec_block_load(TecBlock *block, const TecParam *shared, const char *set_path) {
  TecReader *reader = &block->plan->reader;
  reader->in_seconds = block->group->in_seconds;
  TecLoading loading = {tec_format(reader->arena, "this %s", block->type->name), block->node->place,
                        shared, set_path, &block->tunings};
  block->is_broken |=
      !tec_load_params(reader, block->node, block->type->params, block->config, loading);
  // Without a valid time step, no block can tell whether its times suit it.
  block->is_broken |= !(block->group->dt > 0);
  tec_block_call(block, block->type->declare);
}

void *tec_config(const TecBlock *block) {
  return block->config;
}

TecArena *tec_block_arena(const TecBlock *block) {
  return block->plan->arena;
}

TecDiagnostics *tec_block_diagnostics(const TecBlock *block) {
  return block->plan->reader.diagnostics;
}

const char *tec_block_path(const TecBlock *block) {
  return block->path;
}

double tec_dt(const TecBlock *block) {
  return block->group->dt;
}

bool tec_in_seconds(const TecBlock *block) {
  return block->group->in_seconds;
}

bool tec_given(const TecBlock *block, const char *key) {
  return tec_node_get(block->node, key) != NULL;
}

bool tec_block_error(const TecBlock *block, const char *key, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  const TecNode *value = key ? tec_node_get(block->node, key) : NULL;
  return tec_error(tec_block_diagnostics(block), (value ? value : block->node)->place, "%s", text);
}

bool tec_whole_steps(const TecBlock *block, const char *key, double time, size_t *steps) {
  int64_t whole = 0;
  if (!tec_number_is_whole(time / tec_dt(block), &whole) || (whole == 0 && time != 0)) {
    return tec_block_error(block, key, "`%s` must be a whole number of steps of dt, not %.6g", key,
                           time / tec_dt(block));
  }
  *steps = (size_t)whole;
  return true;
}

static void set_shape(TecSocket *socket, TecShape shape) {
  if (tec_shape_size(shape) > TEC_MAX_ELEMENTS && socket->port.kind != TEC_WEIGHTS) {
    tec_block_error(socket->block, NULL, "`%s` would be past the limit of %zu values",
                    socket->block->path, TEC_MAX_ELEMENTS);
    return;
  }
  socket->shape = shape;
  socket->has_shape = true;
}

void tec_set_input_shape(TecBlock *block, size_t input, TecShape shape) {
  set_shape(block->inputs.items[input], shape);
}

void tec_set_output_shape(TecBlock *block, size_t output, TecShape shape) {
  set_shape(block->outputs.items[output], shape);
}

TecShape tec_input_shape(const TecBlock *block, size_t input) {
  return block->inputs.items[input]->shape;
}

TecShape tec_output_shape(const TecBlock *block, size_t output) {
  return block->outputs.items[output]->shape;
}

size_t tec_input_count(const TecBlock *block) {
  return block->inputs.count;
}

size_t tec_sender_activity_size(const TecBlock *block, size_t input) {
  const TecBlock *sender = block->inputs.items[input]->links.items[0]->from.socket->block;
  return tec_shape_size(tec_activity_of(sender, TEC_SIGNAL)->shape);
}

size_t tec_input_size(const TecBlock *block, size_t input) {
  return tec_shape_size(tec_input_shape(block, input));
}

size_t tec_output_size(const TecBlock *block, size_t output) {
  return tec_shape_size(tec_output_shape(block, output));
}

bool tec_input_connected(const TecBlock *block, size_t input) {
  return block->inputs.items[input]->links.count > 0;
}

bool tec_output_used(const TecBlock *block, size_t output) {
  return block->outputs.items[output]->links.count > 0;
}

const uint32_t *tec_input_selection(const TecBlock *block, size_t input) {
  const TecEndpoint *from = &block->inputs.items[input]->links.items[0]->from;
  if (from->subscripts.count == 0) return NULL;
  size_t size = tec_shape_size(from->selection.shape);
  uint32_t *indices = TEC_NEW_ARRAY(block->plan->arena, uint32_t, size);
  for (size_t i = 0; i < size; i++) indices[i] = (uint32_t)tec_selected(&from->selection, i);
  return indices;
}

void tec_name_elements(TecBlock *block, size_t output, TecNames names) {
  block->outputs.items[output]->element_names = names;
}

TecNames tec_input_element_names(const TecBlock *block, size_t input) {
  const TecSocket *socket = block->inputs.items[input];
  const TecLink *link = socket->links.count == 1 ? socket->links.items[0] : NULL;
  bool is_whole = link && link->from.subscripts.count == 0 && link->to.subscripts.count == 0;
  return is_whole ? link->from.socket->element_names : (TecNames){0};
}

bool tec_is_learned(const TecBlock *block) {
  return block->is_learned;
}

void tec_await_target(TecBlock *block) {
  block->awaits_target = true;
}

bool tec_target_shape(const TecBlock *block, TecShape *shape) {
  const TecSocket *output = block->outputs.count > 0 ? block->outputs.items[0] : NULL;
  const TecLink *link = block->far_link;
  if (!link && output && output->links.count > 0) link = output->links.items[0];
  if (!link || !link->to.socket->has_shape) return false;
  TecEndpoint target = link->to;
  if (!tec_resolve_endpoint(block->plan, &target)) return false;
  *shape = target.selection.shape;
  return true;
}

void tec_require_program(TecBlock *block, const char *name) {
  if (tec_names_find(block->plan->programs, name) < 0)
    TEC_APPEND(block->plan->arena, block->plan->programs, name);
}

bool tec_has_phase(const TecBlock *block, const char *name) {
  TEC_EACH(phase, block->plan->phases) {
    if (strcmp((*phase)->name, name) == 0) return true;
  }
  return false;
}

void tec_export(TecBlock *block, const char *name, double value) {
  TecArena *arena = block->plan->arena;
  TEC_APPEND(arena, block->plan->exports,
             (TecVariable){tec_format(arena, "%s.%s", block->path, name),
                           .constant = tec_copy(arena, &value, sizeof value)});
}

TecVariables tec_with_clock(TecArena *arena, TecVariables variables, const TecGroup *group) {
  TecVariables all = {0};
  TEC_EACH(variable, variables) TEC_APPEND(arena, all, *variable);
  for (size_t i = 0; i < TEC_CLOCK_VARIABLES; i++) {
    TEC_APPEND(arena, all, (TecVariable){.name = tec_clock_variables[i]});
  }
  TEC_APPEND(arena, all, (TecVariable){"dt", .constant = &group->dt});
  return all;
}

static TecCompilation stepping(const TecBlock *block, TecVariables variables) {
  TecCompilation compilation =
      tec_reader_compilation(&block->plan->reader, TEC_ALLOW_DRAWS | TEC_ALLOW_LIVES);
  compilation.variables = tec_with_clock(block->plan->arena, variables, block->group);
  return compilation;
}

const TecProgram *tec_block_formula(const TecBlock *block, const TecExpr *expr,
                                    TecVariables variables, const TecShape *shape) {
  TecCompilation compilation = stepping(block, variables);
  compilation.result_shape = shape;
  return tec_compile(&compilation, expr);
}

const TecProgram *tec_block_statements(const TecBlock *block, TecStatements statements,
                                       TecVariables variables, const TecShape *draw_shape) {
  TecCompilation compilation = stepping(block, variables);
  compilation.draw_shape = draw_shape;
  return tec_compile_statements(&compilation, statements);
}

const TecProgram *tec_block_array(const TecBlock *block, const TecExpr *expr,
                                  TecVariables variables, const TecShape *shape) {
  TecCompilation compilation = tec_reader_compilation(&block->plan->reader, TEC_ALLOW_DRAWS);
  compilation.variables = variables;
  compilation.result_shape = shape;
  return tec_compile(&compilation, expr);
}

const TecProgram *tec_block_tunable_array(const TecBlock *block, const TecExpr *expr,
                                          const TecShape *shape) {
  TecCompilation compilation =
      tec_reader_compilation(&block->plan->reader, TEC_ALLOW_DRAWS | TEC_ALLOW_LIVES);
  compilation.result_shape = shape;
  return tec_compile(&compilation, expr);
}

bool tec_block_shape(const TecBlock *block, const TecExpr *expr, TecShape *shape) {
  TecCompilation compilation = tec_reader_compilation(&block->plan->reader, 0);
  return tec_evaluate_shape(&compilation, expr, shape);
}
