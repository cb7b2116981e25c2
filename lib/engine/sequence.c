// Lays the blocks' operations out as one flat list per clock. This file defines the step.
#include <string.h>

#include "engine/engine.h"

typedef TEC_LIST(TecInstance *) Instances;

// The inputs `enable` and `reset` of one module.
typedef struct {
  bool *is_enabled;
  const bool *outer_is_enabled;  // NULL if nothing around it can be disabled
  const double *enable, *reset;
  Instances members;
  TEC_LIST(TecSpikes *) spikes;
  TEC_LIST(TecBatch *) batches;
} Control;

typedef struct {
  const bool *learns;
  TecOps ops;
} Learning;

// The flag that must be true for the block to run, or NULL.
static bool *guard_of(const TecRun *run, const TecGroup *group) {
  const TecGroup *gate = tec_group_gate(group);
  return gate ? run->domains[gate->index].is_enabled : NULL;
}

const bool *tec_receiver_enabled(const TecInstance *instance, size_t output) {
  static const bool ALWAYS = true;
  const TecSocket *socket = instance->block->outputs.items[output];
  if (socket->port.kind != TEC_JUMPS || socket->links.count == 0) return &ALWAYS;
  const bool *guard = guard_of(instance->run, socket->links.items[0]->to.socket->block->group);
  return guard ? guard : &ALWAYS;
}

static void add_guarded(TecRun *run, TecSequence *sequence, const bool *guard, TecOp op) {
  if (guard != sequence->guard) {
    sequence->guard = guard;
    sequence->guard_position = sequence->ops.count;
    if (guard) TEC_APPEND(run->arena, sequence->ops, (TecOp){.self = (void *)guard});
  }
  if (guard) sequence->ops.items[sequence->guard_position].skip++;
  TEC_APPEND(run->arena, sequence->ops, op);
}

void tec_sequence_add(TecRun *run, TecSequence *sequence, const TecBlock *block, TecOps ops) {
  const bool *guard = block && ops.count > 0 ? guard_of(run, block->group) : NULL;
  TEC_EACH(op, ops) add_guarded(run, sequence, guard, *op);
}

void tec_sequence_add_one(TecRun *run, TecSequence *sequence, const TecBlock *block,
                          void (*op)(void *), void *self) {
  tec_sequence_add(run, sequence, block, (TecOps){&(TecOp){op, .self = self}, 1});
}

// Appends a finished sequence, guards and all.
static void add_sequence(TecRun *run, TecSequence *sequence, const TecSequence *other) {
  sequence->guard = NULL;
  TEC_EACH(op, other->ops) TEC_APPEND(run->arena, sequence->ops, *op);
}

// A disabled module holds its signals, but sends no spikes and no rows.
static void update_enabled(void *data) {
  const Control *control = data;
  bool enabled =
      *control->enable != 0 && (!control->outer_is_enabled || *control->outer_is_enabled);
  if (*control->is_enabled && !enabled) {
    TEC_EACH(spikes, control->spikes) (*spikes)->count = 0;
    TEC_EACH(batch, control->batches) (*batch)->count = 0;
    TEC_EACH(member, control->members) tec_run_ops((*member)->stages[TEC_DISABLE]);
  }
  *control->is_enabled = enabled;
}

static void reset_if_asked(void *data) {
  const Control *control = data;
  if (*control->reset == 0) return;
  TEC_EACH(member, control->members) tec_instance_reset(*member);
  TEC_EACH(member, control->members) tec_run_ops((*member)->stages[TEC_EMIT]);
}

static void add_member(TecRun *run, Control *control, TecInstance *member, bool resets) {
  TEC_APPEND(run->arena, control->members, member);
  if (resets) tec_instance_keep_initial(member);
  TEC_EACH(output, member->block->outputs) {
    void *memory = member->outputs[(*output)->index];
    if ((*output)->port.kind == TEC_SPIKES) TEC_APPEND(run->arena, control->spikes, memory);
    if ((*output)->port.kind == TEC_BATCH && (*output)->port.flags & TEC_DIRECT) {
      TEC_APPEND(run->arena, control->batches, memory);
    }
  }
}

// The updates run even while an outer module is disabled, so they are kept apart from the stages.
static Control **build_controls(TecRun *run) {
  Control **controls = TEC_NEW_ARRAY(run->arena, Control *, run->plan->groups.count);
  TEC_EACH(each, run->plan->groups) {
    const TecGroup *group = *each;
    if (!group->control) continue;
    TecInstance *instance = tec_instance_of(run, group->control);
    Control *control = controls[group->index] = TEC_SELF(instance, Control);
    *control = (Control){run->domains[group->index].is_enabled, guard_of(run, group->parent),
                         tec_input(instance, TEC_CONTROL_ENABLE),
                         .reset = tec_input(instance, TEC_CONTROL_RESET)};
    if (tec_input_connected(group->control, TEC_CONTROL_ENABLE)) {
      instance->update = (TecOp){update_enabled, .self = control};
    }
  }
  TEC_EACH(block, run->plan->order) {
    for (const TecGroup *group = (*block)->group; group; group = group->parent) {
      if (!group->control) continue;
      add_member(run, controls[group->index], tec_instance_of(run, *block),
                 tec_input_connected(group->control, TEC_CONTROL_RESET));
    }
  }
  return controls;
}

static void learn_if_allowed(void *data) {
  const Learning *learning = data;
  if (*learning->learns) tec_run_ops(learning->ops);
}

static void add_stage(TecRun *run, TecSequence *sequence, Instances members, TecStage stage) {
  TEC_EACH(each, members) {
    TecInstance *member = *each;
    if (stage != TEC_LEARN || member->stages[stage].count == 0) {
      tec_sequence_add(run, sequence, member->block, member->stages[stage]);
      continue;
    }
    Learning *learning = TEC_SELF(member, Learning);
    *learning = (Learning){&member->learns, member->stages[stage]};
    tec_sequence_add_one(run, sequence, member->block, learn_if_allowed, learning);
  }
}

static void add_gathers(TecRun *run, TecSequence *sequence, Instances members, TecGatherTime time) {
  TEC_EACH(member, members)
    tec_sequence_add(run, sequence, (*member)->block, (*member)->gathers[time]);
}

static void add_direct(TecRun *run, TecSequence *sequence, const TecInstance *member,
                       bool responds) {
  tec_sequence_add(run, sequence, member->block, member->gathers[TEC_GATHER_DIRECT]);
  if (member->update.run) add_guarded(run, sequence, NULL, member->update);
  tec_sequence_add(run, sequence, member->block, member->stages[TEC_COMPUTE]);
  if (responds) tec_sequence_add(run, sequence, member->block, member->stages[TEC_RESPOND]);
}

double tec_domain_time(const TecDomain *domain, uint64_t steps) {
  // 9 / 1000 is the double nearest 0.009, which 9 * 0.001 is not.
  return domain->rate > 0 ? (double)steps / domain->rate : (double)steps * domain->group->dt;
}

void tec_domain_step(TecDomain *domain) {
  tec_run_ops(domain->step);
  TecClock *clock = domain->clock;
  clock->steps++;
  clock->step = (double)clock->steps;
  clock->t = tec_domain_time(domain, clock->steps);
  clock->phase_t = tec_domain_time(domain, clock->steps - clock->phase_start);
}

// Afterwards the module's outputs show the state it has reached.
static void step_inner_domain(void *data) {
  TecDomain *domain = data;
  for (size_t i = 0; i < domain->group->steps; i++) tec_domain_step(domain);
  tec_run_ops(domain->observe);
}

void tec_observe_inner_domains(const TecRun *run) {
  for (size_t i = run->plan->groups.count; i-- > 1;) {
    if (*run->domains[i].is_enabled) tec_run_ops(run->domains[i].observe);
  }
}

static void mark_senders(const TecRun *run, const TecBlock *wanted, bool *marks) {
  marks[wanted->index] = true;
  for (size_t i = run->plan->order.count; i-- > 0;) {
    const TecBlock *block = run->plan->order.items[i];
    if (!marks[block->index]) continue;
    const TecGroup *gate = tec_group_gate(block->group);
    if (gate) marks[gate->control->index] = true;
    TEC_EACH(input, block->inputs) {
      TEC_EACH(link, (*input)->links) {
        if ((*input)->port.flags & TEC_DIRECT) marks[(*link)->from.socket->block->index] = true;
      }
    }
  }
}

static TecOps observation(TecRun *run, Instances members) {
  TecSequence sequence = {0};
  add_stage(run, &sequence, members, TEC_EMIT);
  TEC_EACH(member, members) add_direct(run, &sequence, *member, false);
  return sequence.ops;
}

TecOps tec_assemble_observation(TecRun *run, const TecBlock *wanted) {
  bool *marks = TEC_NEW_ARRAY(run->arena, bool, run->plan->blocks.count);
  mark_senders(run, wanted, marks);
  Instances members = {0};
  TEC_EACH(block, run->plan->order) {
    if (marks[(*block)->index] && tec_domain_of(run, *block) == run->domains) {
      TEC_APPEND(run->arena, members, tec_instance_of(run, *block));
    }
  }
  return observation(run, members);
}

typedef struct {
  Instances members;
  TEC_LIST(const TecGroup *) modules;  // that are stepped or reset from here
} Contents;

// A clocked module is reset before its steps, so that one outer step can start it afresh.
static void add_clocked_modules(TecRun *run, TecSequence *sequence, const Contents *contents,
                                Control **controls) {
  TEC_EACH(each, contents->modules) {
    const TecGroup *group = *each;
    if (group->domain != group) continue;
    const bool *guard = guard_of(run, group->parent);
    if (group->control) {
      add_guarded(run, sequence, guard, (TecOp){reset_if_asked, .self = controls[group->index]});
      if (tec_input_connected(group->control, TEC_CONTROL_ENABLE))
        guard = run->domains[group->index].is_enabled;
    }
    add_guarded(run, sequence, guard,
                (TecOp){step_inner_domain, .self = &run->domains[group->index]});
  }
}

static void assemble_step(TecRun *run, TecDomain *domain, const Contents *contents,
                          Control **controls) {
  TecSequence step = {0};
  Instances members = contents->members;
  bool is_whole = domain == run->domains;

  add_stage(run, &step, members, TEC_EMIT);
  TEC_EACH(member, members) add_direct(run, &step, *member, true);
  add_gathers(run, &step, members, TEC_GATHER_LATE);
  tec_sequence_add(run, &step, NULL, domain->latches);
  if (is_whole) tec_observer_schedule(run->observer, &step, false);

  add_sequence(run, &step, &domain->solves);
  add_clocked_modules(run, &step, contents, controls);
  add_stage(run, &step, members, TEC_ADVANCE);
  add_sequence(run, &step, &domain->commits);

  add_gathers(run, &step, members, TEC_GATHER_SPIKES);
  if (is_whole) tec_observer_schedule(run->observer, &step, true);
  add_stage(run, &step, members, TEC_DELIVER);
  add_stage(run, &step, members, TEC_LEARN);
  add_stage(run, &step, members, TEC_RESET);
  TEC_EACH(group, contents->modules) {
    if ((*group)->domain == *group || !tec_input_connected((*group)->control, TEC_CONTROL_RESET))
      continue;
    tec_sequence_add_one(run, &step, (*group)->control, reset_if_asked, controls[(*group)->index]);
  }
  domain->step = step.ops;
  domain->observe = observation(run, members);
}

void tec_assemble_steps(TecRun *run) {
  const TecPlan *plan = run->plan;
  Control **controls = build_controls(run);
  Contents *contents = TEC_NEW_ARRAY(run->arena, Contents, plan->groups.count);
  TEC_EACH(block, plan->order) {
    TecInstance *instance = tec_instance_of(run, *block);
    TEC_APPEND(run->arena, contents[(*block)->group->domain->index].members, instance);
    for (TecStage stage = TEC_TUNE; stage < TEC_STAGE_COUNT; stage++) {
      TEC_EACH(op, instance->stages[stage]) TEC_APPEND(run->arena, run->events[stage], *op);
    }
  }
  TEC_EACH(each, plan->groups) {
    const TecGroup *group = *each;
    if (!group->parent || (group->domain != group && !group->control)) continue;
    TEC_APPEND(run->arena, contents[group->parent->domain->index].modules, group);
  }
  TEC_EACH(group, plan->groups) {
    size_t index = (*group)->index;
    if ((*group)->domain == *group)
      assemble_step(run, &run->domains[index], &contents[index], controls);
  }
}
