// Draws the synapses of a connection, in time that follows their number.
#include <glib.h>
#include <math.h>
#include <string.h>

#include "blocks/spiking/wiring.h"
#include "numeric/trials.h"

struct TecWirer {
  TecInstance *instance;
  const TecWiring *wiring;
  TecTrials trials;
  TecBoxes *boxes;
  TecPairValues *chances;  // NULL if every candidate is kept
  TecStream thinning;
  uint32_t *own_sources;  // by target: the source to leave out; or NULL
  uint32_t *chosen_by;    // for a fixed degree: 1 + the last cell that chose each
  TecPairs candidates, kept;
  bool (*visit)(void *context, const TecPairs *pairs);
  void *context;
  bool goes_on;
};

static void thin(TecWirer *self) {
  const TecPairs *candidates = &self->candidates;
  TecPairs *kept = &self->kept;
  const double *chances = tec_pair_values(self->chances, candidates);
  double draws[TEC_PAIRS_AT_ONCE];
  tec_random_uniform(self->thinning, candidates->first, 0, candidates->count, draws);
  kept->first += kept->count;
  kept->count = 0;
  for (size_t n = 0; n < candidates->count; n++) {
    if (!(chances[n] >= 0 && chances[n] <= 1)) {
      tec_fail(self->instance,
               "the `probability` from cell %u to cell %u is %g, not between 0 and 1",
               candidates->sources[n], candidates->targets[n], chances[n]);
      self->goes_on = false;
      return;
    }
    kept->sources[kept->count] = candidates->sources[n];
    kept->targets[kept->count] = candidates->targets[n];
    kept->count += draws[n] < chances[n];
  }
}

static void flush(TecWirer *self) {
  if (self->chances && self->candidates.count > 0 && self->goes_on) thin(self);
  const TecPairs *pairs = self->chances ? &self->kept : &self->candidates;
  if (self->candidates.count > 0 && pairs->count > 0 && self->goes_on)
    self->goes_on = self->visit(self->context, pairs);
  self->candidates.first += self->candidates.count;
  self->candidates.count = 0;
}

static inline void add(TecWirer *self, size_t source, size_t target) {
  const uint32_t *own = self->wiring->own_targets;
  if (own && own[source] == target) return;
  TecPairs *pairs = &self->candidates;
  pairs->sources[pairs->count] = (uint32_t)source;
  pairs->targets[pairs->count] = (uint32_t)target;
  if (++pairs->count == TEC_PAIRS_AT_ONCE) flush(self);
}

// Floyd's sampling without replacement (Bentley and Floyd 1987), from all cells but `own`.
static void choose_partners(TecWirer *self, size_t cell, size_t partners, size_t own) {
  bool is_target = self->wiring->pattern == TEC_WIRE_IN_DEGREE;
  size_t choices = partners - (own < partners);
  tec_trials_start(&self->trials, cell);
  for (size_t last = choices - self->wiring->degree; last < choices; last++) {
    size_t pick = (size_t)(tec_trials_uniform(&self->trials) * (double)(last + 1));
    if (self->chosen_by[pick] == cell + 1) pick = last;
    self->chosen_by[pick] = (uint32_t)cell + 1;
    pick += pick >= own;
    add(self, is_target ? pick : cell, is_target ? cell : pick);
  }
}

// `n` is a source, but for an in-degree a target, and for a list a position in it.
static void wire_one(TecWirer *self, size_t n) {
  const TecWiring *wiring = self->wiring;
  size_t count = wiring->target_count;
  const uint32_t *near = NULL;
  switch (wiring->pattern) {
    case TEC_WIRE_ALL_TO_ALL:
      for (size_t target = 0; target < count; target++) add(self, n, target);
      break;
    case TEC_WIRE_ONE_TO_ONE:
      add(self, n, n);
      break;
    case TEC_WIRE_BY_CHANCE:
      tec_trials_start(&self->trials, n);
      for (size_t target = tec_trials_gap(&self->trials); target < count;
           target += 1 + tec_trials_gap(&self->trials))
        add(self, n, target);
      break;
    case TEC_WIRE_IN_DEGREE:
      choose_partners(self, n, wiring->source_count,
                      self->own_sources ? self->own_sources[n] : SIZE_MAX);
      break;
    case TEC_WIRE_OUT_DEGREE:
      choose_partners(self, n, count, wiring->own_targets ? wiring->own_targets[n] : SIZE_MAX);
      break;
    case TEC_WIRE_NEARBY:
      near = tec_boxes_near(self->boxes, n, &count);
      for (size_t i = 0; i < count; i++) add(self, n, near[i]);
      break;
    case TEC_WIRE_LIST:
      add(self, (size_t)wiring->listed_sources.values[n * wiring->listed_sources.stride],
          (size_t)wiring->listed_targets.values[n * wiring->listed_targets.stride]);
      break;
  }
}

void tec_wirer_run(TecWirer *wirer, bool (*visit)(void *context, const TecPairs *pairs),
                   void *context) {
  const TecWiring *wiring = wirer->wiring;
  wirer->visit = visit;
  wirer->context = context;
  wirer->goes_on = true;
  wirer->candidates.first = wirer->kept.first = wirer->kept.count = 0;
  if (wirer->chosen_by)
    memset(wirer->chosen_by, 0, MAX(wiring->source_count, wiring->target_count) * sizeof(uint32_t));
  size_t count =
      wiring->pattern == TEC_WIRE_IN_DEGREE ? wiring->target_count : wiring->source_count;
  if (wiring->pattern == TEC_WIRE_LIST) count = wiring->list_length;
  for (size_t n = 0; n < count && wirer->goes_on; n++) wire_one(wirer, n);
  flush(wirer);
}

TecWirer *tec_wirer_new(TecInstance *instance, const TecWiring *wiring) {
  TecWirer *self = TEC_SELF(instance, TecWirer);
  self->instance = instance;
  self->wiring = wiring;
  self->trials.stream = tec_stream(instance, "wiring");
  self->thinning = tec_stream(instance, "thinning");
  if (wiring->pattern == TEC_WIRE_BY_CHANCE) {
    tec_trials_set_chance(&self->trials, *tec_program_constant(wiring->chance.program));
  } else if (wiring->probability) {
    self->chances = tec_pair_values_new(instance, wiring, &wiring->chance, "probability");
  }
  if (wiring->pattern == TEC_WIRE_NEARBY)
    self->boxes = tec_boxes_new(instance, &wiring->space, wiring->target_count, wiring->radius);
  if (wiring->degree > 0)
    self->chosen_by =
        tec_buffer(instance, MAX(wiring->source_count, wiring->target_count), sizeof(uint32_t));
  if (wiring->own_targets && wiring->pattern == TEC_WIRE_IN_DEGREE) {
    self->own_sources = tec_buffer(instance, wiring->target_count, sizeof(uint32_t));
    memset(self->own_sources, 0xFF, wiring->target_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < wiring->source_count; i++) {
      if (wiring->own_targets[i] != UINT32_MAX) self->own_sources[wiring->own_targets[i]] = i;
    }
  }
  return self;
}
