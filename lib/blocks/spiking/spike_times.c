// Spikes at given times, counted from the start of the run or the last reset. Each falls in the
// first step that ends at or after its time.
#include <math.h>
#include <stdlib.h>

#include "blocks/spiking/activity.h"
#include "blocks/spiking/lists.h"

typedef struct {
  uint64_t step;  // from 1
  uint32_t cell;
} Event;

typedef struct {
  const TecExpr *times, *cells;
  int64_t count;
  double period;
  TEC_LIST(Event) events;
  size_t period_steps;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, times, TEC_EXPRESSION, .unit = TEC_TIME, .required = true,
              .help = "the time of each spike, in any order"),
    TEC_PARAM(Config, cells, TEC_EXPRESSION, .fallback = "0",
              .help = "the cell of each spike; either list may be a single value"),
    TEC_PARAM(Config, count, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "1",
              .help = "how many cells"),
    TEC_PARAM(Config, period, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE,
              .help = "repeats the pattern at this interval"),
    {0},
};

static int compare_events(const void *left, const void *right) {
  const Event *a = left;
  const Event *b = right;
  if (a->step != b->step) return a->step < b->step ? -1 : 1;
  return (a->cell > b->cell) - (a->cell < b->cell);
}

static bool list_events(const TecBlock *block, Config *config, TecNumbers times, TecNumbers cells) {
  if (times.count != cells.count && times.count != 1 && cells.count != 1)
    return tec_block_error(block, "cells", "there are %zu times, but %zu cells", times.count,
                           cells.count);
  double last = config->period > 0 ? (double)config->period_steps : 0x1p62;
  for (size_t i = 0; i < times.count || i < cells.count; i++) {
    double step = ceil(times.values[i % times.count] / tec_dt(block) * (1 - 1e-12));
    if (!(times.values[i % times.count] >= 0 && step <= last)) {
      return tec_error(tec_block_diagnostics(block), tec_number_place(times, i % times.count),
                       "a spike's time cannot be negative%s",
                       config->period > 0 ? ", or past the `period`" : " or infinite");
    }
    TEC_APPEND(tec_block_arena(block), config->events,
               (Event){(uint64_t)fmax(step, 1), (uint32_t)cells.values[i % cells.count]});
  }
  return true;
}

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  tec_declare_spiking(block, (size_t)config->count);
  TecNumbers times = tec_read_numbers(block, config->times);
  TecNumbers cells = tec_read_numbers(block, config->cells);
  if (!tec_check_cells(block, cells, (size_t)config->count) || !times.values ||
      !tec_whole_steps(block, "period", config->period, &config->period_steps) ||
      !list_events(block, config, times, cells)) {
    return;
  }
  Event *events = config->events.items;
  qsort(events, config->events.count, sizeof *events, compare_events);
  for (size_t i = 1; i < config->events.count; i++) {
    if (compare_events(&events[i - 1], &events[i]) != 0) continue;
    tec_block_error(block, "times", "cell %u has two spikes in the step that ends at %g",
                    events[i].cell, (double)events[i].step * tec_dt(block));
    return;
  }
}

typedef struct {
  uint64_t step, next;
} Cursor;

typedef struct {
  const Config *config;
  Cursor *cursor;
  TecSpikes *spikes;
} Player;

static void advance(void *data) {
  const Player *self = data;
  const Event *events = self->config->events.items;
  Cursor *cursor = self->cursor;
  cursor->step++;
  self->spikes->count = 0;
  while (cursor->next < self->config->events.count && events[cursor->next].step == cursor->step)
    self->spikes->cells[self->spikes->count++] = events[cursor->next++].cell;
  if (cursor->step == self->config->period_steps) *cursor = (Cursor){0};
}

static void build(TecInstance *instance) {
  Player *self = TEC_SELF(instance, Player);
  *self =
      (Player){tec_params(instance), tec_raw_state(instance, "cursor", sizeof(Cursor), TEC_DYNAMIC),
               tec_output_spikes(instance, 0)};
  tec_on(instance, TEC_ADVANCE, advance, self);
  tec_build_activity(instance);
}

const TecBlockType tec_spike_times_block = {
    "spike_times",
    "Spikes at given times.",
    PARAMS,
    sizeof(Config),
    .outputs = TEC_SPIKING_OUTPUTS("the cells that fired"),
    .declare = declare,
    .build = build,
};
