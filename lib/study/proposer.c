#include "study/proposer.h"

#include "engine/run.h"
#include "tectum/instance.h"

enum { MOST_IDLE_STEPS = 100000 };

static const char WIRING[] =
    "run: {duration: 2^52}\n"
    "assessor: {type: search_assessor}\n"
    "connections:\n"
    "  - {from: optimiser.candidates, to: assessor}\n"
    "  - {from: assessor, to: optimiser.values}\n";

typedef struct {
  TecAssess *assess;
  void *context;
  const TecBatch *points;
  TecBatch *values;
  size_t idle_steps;
  bool has_ended;
} Assessor;

static void respond(void *data) {
  Assessor *self = data;
  size_t count = self->points->count;
  self->idle_steps = count ? 0 : self->idle_steps + 1;
  self->values->count =
      count ? self->assess(self->context, self->points->rows, count, self->values->rows) : 0;
  self->has_ended = self->values->count < count;
}

static void check(TecBlock *block) {
  tec_set_output_shape(block, 0, TEC_MATRIX(tec_input_shape(block, 0).axes[0], 1));
}

static void build(TecInstance *instance) {
  Assessor *self = tec_host_context(instance);
  self->points = tec_input_batch(instance, 0);
  self->values = tec_output_batch(instance, 0);
  tec_on(instance, TEC_RESPOND, respond, self);
}

static const TecBlockType ASSESSOR = {
    "search_assessor",
    .inputs = TEC_PORTS({"candidates", TEC_BATCH, TEC_DIRECT | TEC_REQUIRED, "the points"}),
    .outputs = TEC_PORTS({"values", TEC_BATCH, TEC_DIRECT, "one for each"}),
    .check = check,
    .build = build,
};

static const TecFamily FAMILY = {"search",
                                 .blocks = (const TecBlockType *const[]){&ASSESSOR, NULL}};

static const TecRegistry *with_assessor(TecArena *arena, const TecRegistry *usual) {
  TEC_LIST(const TecFamily *) families = {0};
  TEC_APPEND(arena, families, &FAMILY);
  for (const TecFamily *const *family = usual->families; *family; family++)
    TEC_APPEND(arena, families, *family);
  TEC_APPEND(arena, families, NULL);
  TecRegistry *registry = tec_copy(arena, usual, sizeof *usual);
  registry->families = families.items;
  return registry;
}

static const TecNode *in_unit_cube(TecStudy *study, const TecNode *optimiser, size_t dimensions) {
  TecArena *arena = study->arena;
  TecNode *block = tec_node_new(arena, TEC_NODE_MAP, optimiser->place);
  tec_node_put(arena, block, "dimensions",
               tec_node_scalar(arena, block->place, tec_format(arena, "%zu", dimensions)));
  tec_node_put(arena, block, "bounds", tec_node_scalar(arena, block->place, "[0, 1]"));
  if (optimiser->kind != TEC_NODE_MAP) {
    tec_node_put(arena, block, "type", optimiser);
    return block;
  }
  TEC_EACH(item, optimiser->children) {
    if (tec_node_item(block, item->key->text)) {
      tec_error(study->reader.diagnostics, item->key->place,
                "`%s` follows from the search's `params`", item->key->text);
    }
    tec_node_add(arena, block, item->key, item->value);
  }
  return block;
}

TecPlan *tec_plan_proposer(TecStudy *study, const TecNode *optimiser, size_t dimensions) {
  static const TecSource SOURCE = {"<search>", WIRING, sizeof WIRING - 1};
  TecArena *arena = study->arena;
  const TecNode *root = tec_parse_yaml(arena, study->reader.diagnostics, &SOURCE);
  TecNode *blocks = tec_node_new(arena, TEC_NODE_MAP, optimiser->place);
  tec_node_put(arena, blocks, "optimiser", in_unit_cube(study, optimiser, dimensions));
  tec_node_put(arena, blocks, "assessor", tec_node_get(root, "assessor"));
  TecSpec spec = {.run = tec_node_get(root, "run"),
                  .blocks = blocks,
                  .connections = tec_node_get(root, "connections"),
                  .root = root,
                  .files = study->spec->files};
  spec.definitions = study->spec->definitions;
  const TecOrigin origin = {optimiser->place, "for this optimiser"};
  const TecOrigin *outer = tec_diagnostics_enter(study->reader.diagnostics, &origin);
  TecPlan *plan = tec_plan_new(tec_copy(arena, &spec, sizeof spec), NULL,
                               with_assessor(arena, study->registry), study->reader.diagnostics);
  tec_diagnostics_enter(study->reader.diagnostics, outer);
  return plan;
}

const char *tec_run_proposer(TecArena *arena, const TecPlan *plan, uint64_t seed, TecAssess *assess,
                             void *context) {
  Assessor assessor = {assess, context};
  TecRun *run = tec_run_new(plan, &(TecRunOptions){seed, .host_context = &assessor});
  while (!assessor.has_ended && assessor.idle_steps < MOST_IDLE_STEPS && tec_run_advance(run, 1))
    continue;
  const char *reason = tec_run_error(run) ? tec_run_error(run) : "it proposes no more points";
  reason = assessor.has_ended ? NULL : tec_format(arena, "%s", reason);
  tec_run_free(run);
  return reason;
}
