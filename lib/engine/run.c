// Builds a run from its plan.

#include "base/number.h"
#include "engine/engine.h"
#include "numeric/vector.h"

static void prepare_domains(TecRun *run) {
  run->domains = TEC_NEW_ARRAY(run->arena, TecDomain, run->plan->groups.count);
  TEC_EACH(each, run->plan->groups) {
    const TecGroup *group = *each;
    TecDomain *domain = &run->domains[group->index];
    *domain = (TecDomain){
        run, group,
        .is_enabled = tec_run_state(run, NULL, "enabled", sizeof(bool), TEC_LASTING, false)};
    *domain->is_enabled = true;
    if (group->domain != group) continue;
    domain->clock = tec_run_state(run, NULL, "clock", sizeof(TecClock), TEC_LASTING, false);
    domain->clock->dt = group->dt;
    int64_t rate = 0;
    if (tec_number_is_whole(1 / group->dt, &rate)) domain->rate = (double)rate;
  }
}

static void prepare_instances(TecRun *run) {
  TecArena *arena = run->arena;
  run->instances = TEC_NEW_ARRAY(arena, TecInstance, run->plan->blocks.count);
  TEC_EACH(each, run->plan->order) {
    const TecBlock *block = *each;
    TecInstance *instance = tec_instance_of(run, block);
    *instance = (TecInstance){run, block, tec_copy(arena, block->config, block->type->size),
                              TEC_NEW_ARRAY(arena, void *, block->inputs.count),
                              .outputs = TEC_NEW_ARRAY(arena, void *, block->outputs.count)};
    tec_allocate_outputs(instance);
  }
  TEC_EACH(block, run->plan->order) tec_wire_inputs(tec_instance_of(run, *block));
}

// After the blocks whose weights or populations it reads.
static void build_instance(TecInstance *instance) {
  if (instance->is_built) return;
  instance->is_built = true;
  TEC_EACH(input, instance->block->inputs) {
    if ((*input)->port.kind != TEC_WEIGHTS && (*input)->port.kind != TEC_POPULATION) continue;
    TEC_EACH(link, (*input)->links)
      build_instance(tec_instance_of(instance->run, (*link)->from.socket->block));
  }
  if (instance->block->type->build && !instance->run->error) instance->block->type->build(instance);
}

static void build(TecRun *run) {
  prepare_domains(run);
  tec_prepare_lives(run);
  prepare_instances(run);
  TEC_EACH(block, run->plan->order) build_instance(tec_instance_of(run, *block));
  if (run->error) return;
  tec_load_weights(run);
  tec_couple_systems(run);
  run->observer = tec_observer_new(run);
  tec_assemble_steps(run);
  run->protocol = tec_protocol_new(run);
  tec_run_is_finite(run, true);
}

static void build_or_run_out(TecRun *run) {
  if (setjmp(run->out_of_memory) == 0) {
    build(run);
  } else {
    run->lacked_memory = true;
  }
}

TecRun *tec_run_new(const TecPlan *plan, const TecRunOptions *options) {
  TecArena *arena = tec_arena_new();
  TecRun *run = TEC_NEW(arena, TecRun);
  *run = (TecRun){plan, *options, .arena = arena};
  unsigned mode = tec_flush_denormals();
  build_or_run_out(run);
  tec_arena_free(run->scratch);
  tec_restore_float_mode(mode);
  return run;
}

void tec_run_free(TecRun *run) {
  if (run) tec_arena_free(run->arena);
}

const char *tec_run_error(const TecRun *run) {
  return run->error;
}

bool tec_run_lacked_memory(const TecRun *run) {
  return run->lacked_memory;
}

uint64_t tec_run_steps(const TecRun *run) {
  return run->protocol ? run->domains->clock->steps : 0;
}
