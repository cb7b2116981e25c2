// Spec to plan, pass by pass.
#include <stdlib.h>
#include <string.h>

#include "base/table.h"
#include "graph/planner.h"

bool tec_planner_has_errors(const TecPlanner *planner) {
  return tec_diagnostics_count(planner->diagnostics) > planner->old_errors;
}

// Leaves dt at 0 if it is invalid.
static void read_time_step(TecPlanner *planner, TecGroup *top, const TecNode *run) {
  const TecNode *node = tec_node_get(run, "dt");
  top->dt = node ? 0 : 1;
  const TecExpr *expr = node ? tec_read_expression(planner->reader, node) : NULL;
  top->in_seconds = planner->reader->in_seconds = node && (!expr || expr->time_power != 0);
  double dt = 0;
  TecParam param = {"dt", .kind = TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE};
  if (expr && tec_load_value(planner->reader, node, param, &dt)) top->dt = dt;
}

static int compare_blocks(const void *a, const void *b) {
  return strcmp((*(TecBlock *const *)a)->path, (*(TecBlock *const *)b)->path);
}

static int compare_links(const void *a, const void *b) {
  return strcmp((*(TecLink *const *)a)->path, (*(TecLink *const *)b)->path);
}

// From here on nothing depends on the order in which the spec lists things.
static void sort_by_path(TecPlan *plan) {
  if (plan->blocks.count > 1)
    qsort(plan->blocks.items, plan->blocks.count, sizeof(TecBlock *), compare_blocks);
  for (size_t i = 0; i < plan->blocks.count; i++) {
    TecBlock *block = plan->blocks.items[i];
    block->index = i;
    TEC_EACH(input, block->inputs) {
      if ((*input)->links.count < 2) continue;
      qsort((*input)->links.items, (*input)->links.count, sizeof(TecLink *), compare_links);
    }
  }
}

static void make_plan(TecPlanner *planner, const TecNode *overrides) {
  const TecSpec *spec = planner->spec;
  TecReader *reader = planner->reader;
  TecFrame *top = planner->top;
  tec_collect_set_paths(planner, spec->phases);
  const TecScope *scope = tec_scope_new(reader, NULL, "", spec->params, overrides);
  planner->plan->scope = top->scope = scope;
  const TecNode *run = spec->run ? tec_bind(reader, spec->run, scope)
                                 : tec_node_new(planner->arena, TEC_NODE_MAP, spec->root->place);
  read_time_step(planner, top->group, run);
  if (!spec->blocks) tec_error(planner->diagnostics, spec->root->place, "the spec has no `blocks`");

  tec_expand(planner, top, spec->blocks, spec->connections);
  if (planner->is_too_large) return;
  TecPhaseDrafts *phases = tec_draft_phases(planner, run, tec_bind(reader, spec->phases, scope));
  tec_plan_probes(planner, tec_bind(reader, spec->probes, scope));
  tec_plan_metrics(planner, tec_bind(reader, spec->metrics, scope));
  tec_plan_results(planner);
  tec_bind_learning(planner);
  sort_by_path(planner->plan);
  tec_infer_shapes(planner);
  tec_schedule(planner);
  tec_finish_phases(planner, phases);
  TecNames names = tec_node_keys(planner->arena, spec->params);
  TEC_EACH(name, names) tec_scope_value(scope, *name);
  tec_scope_check_units(scope, top->group->in_seconds);
}

TecPlan *tec_plan_new(const TecSpec *spec, const TecNode *overrides, const TecRegistry *registry,
                      TecDiagnostics *diagnostics) {
  TecArena *arena = tec_arena_new();
  TecPlan *plan = TEC_NEW(arena, TecPlan);
  plan->arena = arena;
  plan->registry = registry;
  plan->reader = (TecReader){arena, diagnostics, spec->files, .set_paths = tec_table_new(arena)};
  TecGroup *whole = TEC_NEW(arena, TecGroup);
  *whole = (TecGroup){"", .domain = whole, .steps = 1};
  TEC_APPEND(arena, plan->groups, whole);
  TecFrame top = {whole, .prefix = "", .seeding.path = ""};
  TecPlanner planner = {plan,
                        &plan->reader,
                        arena,
                        diagnostics,
                        spec,
                        registry,
                        .entities = tec_table_new(arena),
                        .connection_paths = tec_table_new(arena),
                        .modules = tec_table_new(arena),
                        .library = tec_table_new(arena),
                        .probes = tec_table_new(arena),
                        .metrics = tec_table_new(arena),
                        .top = &top,
                        .old_errors = tec_diagnostics_count(diagnostics)};
  tec_collect_lowerings(&planner);
  TEC_EACH(module, spec->definitions)
    g_hash_table_insert(planner.modules, (void *)module->key->text, module);
  make_plan(&planner, overrides);
  // A node that was invalid when the file was read stops its block without a new error.
  bool complete = !tec_planner_has_errors(&planner);
  TEC_EACH(block, plan->blocks) complete &= (*block)->is_checked && !(*block)->is_broken;
  if (complete && !planner.lost_a_link) return plan;
  tec_arena_free(arena);
  return NULL;
}

void tec_plan_free(TecPlan *plan) {
  if (plan) tec_arena_free(plan->arena);
}
