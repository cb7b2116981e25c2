// Port memory, and how inputs are collected. An input with one plain link is only a view.
#include <string.h>

#include "engine/engine.h"
#include "numeric/vector.h"

enum { LONG_RUN = 16, STRETCH = 1024, VALUES_PER_TASK = 16384 };

typedef struct {
  const double *from;
  double *to;
  const uint32_t *from_indices, *to_indices;  // NULL for a run from the pointer on
  size_t count, from_stride;                  // the stride is 0 to broadcast
} Term;

typedef struct {
  double *sum;
  size_t cleared;  // values to zero first; 0 if the first term assigns them all
  TEC_LIST(Term) terms;
} Sum;

typedef struct {
  const TecSpikes *from;
  const int32_t *targets;                // by sending cell; -1 for those that the slice leaves out
  uint32_t from_first, to_first, count;  // instead, if both slices are unbroken
} SpikeTerm;

typedef struct {
  TecSpikes *merged;
  TEC_LIST(SpikeTerm) terms;
} SpikeMerge;

typedef struct {
  const uint64_t *count;
  const double *rows;
} BatchTerm;

typedef struct {
  TecBatch *joined;
  size_t width;
  TEC_LIST(BatchTerm) terms;
} BatchJoin;

typedef struct {
  void *to;
  const void *from;
  size_t bytes;
} Copy;

static size_t port_bytes(TecKind kind, size_t size) {
  if (kind == TEC_SPIKES) return sizeof(TecSpikes) + size * sizeof(uint32_t);
  return (kind == TEC_BATCH ? sizeof(TecBatch) : 0) + size * sizeof(double);
}

// Every output is state, so that one which is held, as in a disabled module, is checkpointed.
void tec_allocate_outputs(TecInstance *instance) {
  TEC_EACH(each, instance->block->outputs) {
    const TecPort *port = &(*each)->port;
    if (port->kind != TEC_SIGNAL && port->kind != TEC_SPIKES && port->kind != TEC_BATCH) continue;
    bool is_state = port->flags & TEC_STATE;
    TecLifetime lifetime = port->flags & TEC_KEPT ? TEC_LEARNED : TEC_DYNAMIC;
    instance->outputs[(*each)->index] = tec_run_state(
        instance->run, instance, port->name, port_bytes(port->kind, tec_shape_size((*each)->shape)),
        is_state ? lifetime : TEC_LASTING,
        is_state && port->kind == TEC_SIGNAL && !(port->flags & TEC_UNWATCHED));
  }
}

static void copy_bytes(void *data) {
  const Copy *copy = data;
  memcpy(copy->to, copy->from, copy->bytes);
}

static void add_term(const Term *term) {
  if (term->from_indices || term->to_indices || term->from_stride == 0) {
    for (size_t i = 0; i < term->count; i++) {
      size_t from = term->from_indices ? term->from_indices[i] : i * term->from_stride;
      term->to[term->to_indices ? term->to_indices[i] : i] += term->from[from];
    }
  } else {
    tec_add_scaled(term->to, 1, term->from, term->count);
  }
}

static void add_up(void *data) {
  const Sum *sum = data;
  const Term *term = sum->terms.items;
  const Term *end = term + sum->terms.count;
  if (sum->cleared) {
    memset(sum->sum, 0, sum->cleared * sizeof(double));
  } else {
    memcpy(sum->sum, term->from, term->count * sizeof(double));
    term++;
  }
  for (; term < end; term++) add_term(term);
}

// Terms that each cover a long input: added stretch by stretch in the cache, by several threads.
typedef struct {
  const TecInstance *instance;
  const Sum *sum;
  size_t size, tasks;
} WholeSum;

TEC_KERNEL static void add_share(void *data, size_t task) {
  const WholeSum *whole = data;
  const Term *terms = whole->sum->terms.items;
  size_t stretches = (whole->size + STRETCH - 1) / STRETCH;
  size_t last = tec_task_start(stretches, task + 1, whole->tasks);
  for (size_t k = tec_task_start(stretches, task, whole->tasks); k < last; k++) {
    size_t first = k * STRETCH;
    size_t end = MIN(first + STRETCH, whole->size);
    double *sum = whole->sum->sum;
    const double *so_far = terms->from;
    for (size_t term = 1; term < whole->sum->terms.count; term++, so_far = sum) {
      const double *from = terms[term].from;
#pragma omp simd
      for (size_t i = first; i < end; i++) sum[i] = so_far[i] + from[i];
    }
  }
}

static void add_wholes(void *data) {
  const WholeSum *whole = data;
  tec_parallel(whole->instance, whole->tasks, add_share, data);
}

// Short terms, written out as pairs of addresses: the first pair for each target assigns it.
typedef struct {
  double *to;
  const double *from;
} Pair;

typedef struct {
  TEC_LIST(Pair) assigned, added;
} Pairs;

static void add_pairs(void *data) {
  const Pairs *pairs = data;
  for (size_t i = 0; i < pairs->assigned.count; i++)
    *pairs->assigned.items[i].to = *pairs->assigned.items[i].from;
  for (size_t i = 0; i < pairs->added.count; i++)
    *pairs->added.items[i].to += *pairs->added.items[i].from;
}

static Pairs *write_out(TecInstance *instance, const Sum *sum, size_t size) {
  TecArena *arena = instance->run->arena;
  Pairs *pairs = TEC_SELF(instance, Pairs);
  g_autofree bool *reached = g_new0(bool, size);
  TEC_EACH(term, sum->terms) {
    for (size_t i = 0; i < term->count; i++) {
      Pair pair = {
          term->to + (term->to_indices ? term->to_indices[i] : i),
          term->from + (term->from_indices ? term->from_indices[i] : i * term->from_stride)};
      if (reached[pair.to - sum->sum]) {
        TEC_APPEND(arena, pairs->added, pair);
      } else {
        TEC_APPEND(arena, pairs->assigned, pair);
      }
      reached[pair.to - sum->sum] = true;
    }
  }
  return pairs;
}

static bool is_within(const TecGroup *domain, const TecGroup *outer) {
  while (domain && domain != outer) domain = domain->parent;
  return domain != NULL;
}

// The sender's memory. Clocked modules side by side each see the other as it was before the step.
static const void *sender_memory(TecInstance *instance, const TecLink *link) {
  TecRun *run = instance->run;
  const TecSocket *from = link->from.socket;
  const void *memory = tec_instance_of(run, from->block)->outputs[from->index];
  const TecGroup *sender = from->block->group->domain;
  const TecGroup *shared = instance->block->group->domain;
  if (is_within(sender, shared) || is_within(shared, sender)) return memory;
  while (!is_within(sender, shared)) shared = shared->parent->domain;
  Copy *latch = TEC_SELF(instance, Copy);
  size_t bytes = port_bytes(from->port.kind, tec_shape_size(from->shape));
  *latch = (Copy){tec_raw_state(instance, "latch", bytes, TEC_LASTING), memory, bytes};
  TEC_APPEND(run->arena, run->domains[shared->index].latches, (TecOp){copy_bytes, .self = latch});
  return latch->to;
}

// Whether the sender's memory changes before a receiver that reads late has done so.
static bool changes_too_soon(const TecLink *link) {
  const TecSocket *from = link->from.socket;
  const TecSocket *to = link->to.socket;
  return !(to->port.flags & TEC_DIRECT) &&
         (from->port.flags & TEC_STATE || from->block->group->domain != to->block->group->domain);
}

static void schedule(TecInstance *instance, const TecSocket *input, void (*op)(void *),
                     void *self) {
  TecGatherTime time = input->port.flags & TEC_DIRECT ? TEC_GATHER_DIRECT : TEC_GATHER_LATE;
  if (input->port.kind == TEC_SPIKES) time = TEC_GATHER_SPIKES;
  TEC_APPEND(instance->run->arena, instance->gathers[time], (TecOp){op, .self = self});
}

static bool covers(const TecEndpoint *endpoint) {
  return !endpoint->selection.indices &&
         tec_shape_size(endpoint->selection.shape) == tec_shape_size(endpoint->socket->shape);
}

static Term make_term(TecInstance *instance, const TecLink *link) {
  const TecSelection *from = &link->from.selection;
  size_t count = tec_shape_size(link->to.selection.shape);
  return (Term){(const double *)sender_memory(instance, link) + (from->indices ? 0 : from->first),
                NULL,
                from->indices,
                link->to.selection.indices,
                count,
                tec_shape_size(from->shape) == count};
}

static bool is_whole(const TecLink *link, const Term *term) {
  return covers(&link->to) && !term->from_indices && term->from_stride == 1;
}

static const double *wire_signal(TecInstance *instance, const TecSocket *input) {
  Sum *sum = TEC_SELF(instance, Sum);
  size_t moved = 0;
  bool all_whole = true;
  TEC_EACH(link, input->links) {
    Term term = make_term(instance, *link);
    TEC_APPEND(instance->run->arena, sum->terms, term);
    moved += term.count;
    all_whole &= is_whole(*link, &term);
  }
  const Term *first = sum->terms.items;
  const TecLink *first_link = input->links.items[0];
  bool assigns = is_whole(first_link, first);
  if (assigns && sum->terms.count == 1 && !changes_too_soon(first_link)) return first->from;

  size_t size = tec_shape_size(input->shape);
  sum->sum = tec_raw_state(instance, input->port.name, size * sizeof(double), TEC_LASTING);
  sum->cleared = assigns ? 0 : size;
  for (size_t i = 0; i < sum->terms.count; i++) {
    const TecSelection *to = &input->links.items[i]->to.selection;
    sum->terms.items[i].to = sum->sum + (to->indices ? 0 : to->first);
  }
  if (moved < LONG_RUN * sum->terms.count) {
    schedule(instance, input, add_pairs, write_out(instance, sum, size));
  } else if (all_whole && sum->terms.count > 1) {
    WholeSum *whole = TEC_SELF(instance, WholeSum);
    *whole = (WholeSum){instance, sum, size, tec_task_count(instance, size, VALUES_PER_TASK)};
    schedule(instance, input, add_wholes, whole);
  } else {
    schedule(instance, input, add_up, sum);
  }
  return sum->sum;
}

static void merge_spikes(void *data) {
  const SpikeMerge *merge = data;
  uint32_t *merged = merge->merged->cells;
  uint32_t count = 0;
  TEC_EACH(each, merge->terms) {
    const SpikeTerm term = *each;
    const uint32_t *end = term.from->cells + term.from->count;
    for (const uint32_t *cell = term.from->cells; cell < end; cell++) {
      uint32_t offset = *cell - term.from_first;
      merged[count] = term.targets ? (uint32_t)term.targets[*cell] : term.to_first + offset;
      count += term.targets ? term.targets[*cell] >= 0 : offset < term.count;
    }
  }
  merge->merged->count = count;
}

static SpikeTerm make_spike_term(TecInstance *instance, const TecLink *link) {
  const TecSelection *from = &link->from.selection;
  const TecSelection *to = &link->to.selection;
  SpikeTerm term = {sender_memory(instance, link), NULL, (uint32_t)from->first, (uint32_t)to->first,
                    (uint32_t)tec_shape_size(from->shape)};
  if (!from->indices && !to->indices) return term;
  size_t cells = tec_shape_size(link->from.socket->shape);
  int32_t *targets =
      memset(tec_buffer(instance, cells, sizeof *targets), 0xFF, cells * sizeof *targets);
  for (size_t i = 0; i < term.count; i++)
    targets[tec_selected(from, i)] = (int32_t)tec_selected(to, i);
  term.targets = targets;
  return term;
}

static const TecSpikes *wire_spikes(TecInstance *instance, const TecSocket *input) {
  const TecLink *first = input->links.items[0];
  if (input->links.count == 1 && covers(&first->from) && covers(&first->to))
    return sender_memory(instance, first);
  SpikeMerge *merge = TEC_SELF(instance, SpikeMerge);
  size_t capacity = 1;  // the merge writes one place past the last spike
  TEC_EACH(link, input->links) {
    capacity += tec_shape_size((*link)->from.socket->shape);
    TEC_APPEND(instance->run->arena, merge->terms, make_spike_term(instance, *link));
  }
  merge->merged = tec_buffer(instance, port_bytes(TEC_SPIKES, capacity), 1);
  schedule(instance, input, merge_spikes, merge);
  return merge->merged;
}

static void join_batches(void *data) {
  const BatchJoin *join = data;
  join->joined->count = 0;
  TEC_EACH(term, join->terms) {
    memcpy(join->joined->rows + join->joined->count * join->width, term->rows,
           *term->count * join->width * sizeof(double));
    join->joined->count += *term->count;
  }
}

static const TecBatch *wire_batch(TecInstance *instance, const TecSocket *input) {
  static const uint64_t ONE_ROW = 1;
  const TecLink *first = input->links.items[0];
  if (input->links.count == 1 && first->from.socket->port.kind == TEC_BATCH &&
      !changes_too_soon(first)) {
    return sender_memory(instance, first);
  }
  BatchJoin *join = TEC_SELF(instance, BatchJoin);
  join->width = input->shape.axes[1];
  size_t capacity = 0;
  TEC_EACH(link, input->links) {
    const void *memory = sender_memory(instance, *link);
    const TecBatch *batch = memory;
    BatchTerm term = {&ONE_ROW, (const double *)memory + (*link)->from.selection.first};
    if ((*link)->from.socket->port.kind == TEC_BATCH)
      term = (BatchTerm){&batch->count, batch->rows};
    TEC_APPEND(instance->run->arena, join->terms, term);
    capacity += tec_shape_size((*link)->from.selection.shape);
  }
  join->joined =
      tec_raw_state(instance, input->port.name, port_bytes(TEC_BATCH, capacity), TEC_LASTING);
  schedule(instance, input, join_batches, join);
  return join->joined;
}

static void wire_jumps(TecInstance *instance, const TecSocket *input) {
  TEC_EACH(output, instance->block->outputs) {
    if (strcmp((*output)->port.name, input->port.name) != 0) continue;
    TEC_EACH(link, input->links) {
      const TecSocket *from = (*link)->from.socket;
      tec_instance_of(instance->run, from->block)->outputs[from->index] =
          tec_output(instance, (*output)->index) + (*link)->to.selection.first;
    }
  }
}

void tec_wire_inputs(TecInstance *instance) {
  TEC_EACH(each, instance->block->inputs) {
    const TecSocket *input = *each;
    TecKind kind = input->port.kind;
    const void *memory = NULL;
    if (kind == TEC_JUMPS) {
      wire_jumps(instance, input);
    } else if (kind == TEC_WEIGHTS || kind == TEC_POPULATION) {
      continue;
    } else if (input->links.count == 0) {
      memory = tec_buffer(instance, port_bytes(kind, tec_shape_size(input->shape)), 1);
    } else if (kind == TEC_SIGNAL) {
      memory = wire_signal(instance, input);
    } else {
      memory = kind == TEC_SPIKES ? (const void *)wire_spikes(instance, input)
                                  : wire_batch(instance, input);
    }
    instance->inputs[input->index] = (void *)memory;
  }
}
