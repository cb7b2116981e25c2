// Smooth systems. Blocks that feed each other, directly or through stateless blocks, and share a
// method are integrated as one, so that splitting a system into blocks does not change its answer.
#include <string.h>

#include "engine/engine.h"
#include "numeric/integrator.h"

typedef TEC_LIST(TecInstance *) Instances;

typedef struct {
  Instances members;
  TEC_LIST(TecSystemPart) parts;
  TecSequence refresh;  // carries the members' state to their inputs
  TecOps derive;
  TecIntegrator *integrator;
  TecClock *clock;
  double start_t, start_phase_t;
  double *start, *end, *trial_step;
  size_t size;
} Coupled;

// A search upstream from one member, through stateless blocks.
typedef struct {
  TecRun *run;
  const TecInstance *member;
  size_t *leaders;       // union-find, by block
  size_t *visited_by;    // by block: the member that last reached it, from 1
  bool *reaches_member;  // by block: valid for that member
  Instances *between;    // by block: for each member, the stateless blocks that couple it
} Search;

static size_t leader_of(size_t *leaders, size_t block) {
  while (leaders[block] != block) block = leaders[block] = leaders[leaders[block]];
  return block;
}

static bool shares_method(const TecInstance *a, const TecInstance *b) {
  return b->system && a->system->method == b->system->method &&
         a->block->group->domain == b->block->group->domain &&
         tec_group_gate(a->block->group) == tec_group_gate(b->block->group);
}

static bool search_inputs(Search *search, const TecBlock *block, bool direct_only);

static bool search_sender(Search *search, const TecSocket *output) {
  const TecInstance *member = search->member;
  TecInstance *sender = tec_instance_of(search->run, output->block);
  size_t index = output->block->index;
  if (shares_method(member, sender)) {
    search->leaders[leader_of(search->leaders, index)] =
        leader_of(search->leaders, member->block->index);
    return true;
  }
  bool is_stateless = output->port.flags & TEC_DIRECT && sender->stages[TEC_RESPOND].count == 0 &&
                      output->block->group->domain == member->block->group->domain;
  if (!is_stateless) return false;
  if (search->visited_by[index] != member->block->index + 1) {
    search->visited_by[index] = member->block->index + 1;
    search->reaches_member[index] = search_inputs(search, output->block, true);
    // Senders come first, since each is added when its own search returns.
    if (search->reaches_member[index])
      TEC_APPEND(search->run->arena, search->between[member->block->index], sender);
  }
  return search->reaches_member[index];
}

static bool search_inputs(Search *search, const TecBlock *block, bool direct_only) {
  bool reaches = false;
  TEC_EACH(input, block->inputs) {
    if (direct_only && !((*input)->port.flags & TEC_DIRECT)) continue;
    if ((*input)->port.kind == TEC_SPIKES || (*input)->port.kind == TEC_JUMPS) continue;
    TEC_EACH(link, (*input)->links) reaches |= search_sender(search, (*link)->from.socket);
  }
  return reaches;
}

static void show_state(Coupled *coupled, double t, const double *y) {
  TEC_EACH(part, coupled->parts) {
    memcpy(part->values, y, part->count * sizeof *y);
    y += part->count;
  }
  coupled->clock->t = t;
  coupled->clock->phase_t = coupled->start_phase_t + (t - coupled->start_t);
  tec_run_ops(coupled->refresh.ops);
}

static void derivative(void *data, double t, const double *y, double *dydt) {
  Coupled *coupled = data;
  show_state(coupled, t, y);
  tec_run_ops(coupled->derive);
  TEC_EACH(part, coupled->parts) {
    memcpy(dydt, part->derivatives, part->count * sizeof *dydt);
    dydt += part->count;
  }
}

// Leaves everything as it was at t, for the other blocks to advance from.
static void solve(void *data) {
  Coupled *coupled = data;
  double *next = coupled->start;
  TEC_EACH(part, coupled->parts) {
    memcpy(next, part->values, part->count * sizeof *next);
    next += part->count;
  }
  memcpy(coupled->end, coupled->start, coupled->size * sizeof(double));
  coupled->start_t = coupled->clock->t;
  coupled->start_phase_t = coupled->clock->phase_t;
  const char *failure = tec_integrator_advance(
      coupled->integrator, coupled->start_t, coupled->clock->dt, coupled->end, coupled->trial_step);
  show_state(coupled, coupled->start_t, coupled->start);
  if (failure) tec_fail(coupled->members.items[0], "%s", failure);
}

static void commit(void *data) {
  const Coupled *coupled = data;
  const double *y = coupled->end;
  TEC_EACH(part, coupled->parts) {
    memcpy(part->values, y, part->count * sizeof *y);
    y += part->count;
  }
}

static void assemble_refresh(TecRun *run, Coupled *coupled, const Instances *between,
                             size_t *added_by) {
  TecSequence *refresh = &coupled->refresh;
  size_t stamp = coupled->members.items[0]->block->index + 1;
  TEC_EACH(member, coupled->members)
    tec_sequence_add(run, refresh, NULL, (*member)->stages[TEC_EMIT]);
  TEC_EACH(member, coupled->members) {
    TEC_EACH(each, between[(*member)->block->index]) {
      const TecInstance *stateless = *each;
      if (added_by[stateless->block->index] == stamp) continue;
      added_by[stateless->block->index] = stamp;
      tec_sequence_add(run, refresh, stateless->block, stateless->gathers[TEC_GATHER_DIRECT]);
      tec_sequence_add(run, refresh, stateless->block, stateless->stages[TEC_COMPUTE]);
    }
    tec_sequence_add(run, refresh, NULL, (*member)->gathers[TEC_GATHER_LATE]);
  }
}

static void assemble(TecRun *run, Coupled *coupled) {
  TecInstance *first = coupled->members.items[0];
  double tolerance = first->system->tolerance;
  TEC_EACH(member, coupled->members) {
    const TecSystem *system = (*member)->system;
    tolerance = MIN(tolerance, system->tolerance);
    TEC_APPEND(run->arena, coupled->derive, (TecOp){system->derive, .self = system->self});
    for (size_t i = 0; i < system->part_count; i++) {
      TEC_APPEND(run->arena, coupled->parts, system->parts[i]);
      coupled->size += system->parts[i].count;
    }
  }
  if (tec_method_is_stiff(first->system->method) && coupled->size > TEC_MOST_STIFF_STATES) {
    tec_fail(first, "its system has %zu states, past the limit of %d for a stiff method",
             coupled->size, TEC_MOST_STIFF_STATES);
    return;
  }
  TecDomain *domain = tec_domain_of(run, first->block);
  coupled->clock = domain->clock;
  coupled->start = tec_doubles(first, coupled->size);
  coupled->end = tec_doubles(first, coupled->size);
  coupled->trial_step = tec_raw_state(first, "trial_step", sizeof(double), TEC_DYNAMIC);
  coupled->integrator = tec_integrator_new(run->arena, first->system->method, tolerance,
                                           coupled->size, derivative, coupled);
  if (!coupled->integrator) tec_fail(first, "there is not enough memory to integrate it");
  tec_sequence_add_one(run, &domain->solves, first->block, solve, coupled);
  tec_sequence_add_one(run, &domain->commits, first->block, commit, coupled);
}

void tec_couple_systems(TecRun *run) {
  size_t count = run->plan->blocks.count;
  TecArena *arena = run->arena;
  Search search = {run,
                   NULL,
                   TEC_NEW_ARRAY(arena, size_t, count),
                   TEC_NEW_ARRAY(arena, size_t, count),
                   TEC_NEW_ARRAY(arena, bool, count),
                   TEC_NEW_ARRAY(arena, Instances, count)};
  for (size_t i = 0; i < count; i++) search.leaders[i] = i;
  for (size_t i = 0; i < count; i++) {
    search.member = &run->instances[i];
    if (search.member->system) search_inputs(&search, search.member->block, false);
  }
  Coupled **by_leader = TEC_NEW_ARRAY(arena, Coupled *, count);
  TEC_LIST(Coupled *) systems = {0};
  for (size_t i = 0; i < count; i++) {
    if (!run->instances[i].system) continue;
    Coupled **coupled = &by_leader[leader_of(search.leaders, i)];
    if (!*coupled) TEC_APPEND(arena, systems, *coupled = TEC_NEW(arena, Coupled));
    TEC_APPEND(arena, (*coupled)->members, &run->instances[i]);
  }
  memset(search.visited_by, 0, count * sizeof(size_t));
  TEC_EACH(coupled, systems) {
    assemble_refresh(run, *coupled, search.between, search.visited_by);
    assemble(run, *coupled);
  }
}
