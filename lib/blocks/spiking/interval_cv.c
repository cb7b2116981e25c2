// The deviation of a cell's intervals (dividing by their number) over their mean, averaged over
// cells.
#include <math.h>

#include "blocks/spiking/intervals.h"

typedef struct {
  int64_t fewest_spikes;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, fewest_spikes, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "4",
              .help = "cells that fire less often are left out"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  if (config->fewest_spikes < 3)
    tec_block_error(block, "fewest_spikes", "intervals vary only from 3 spikes on");
}

static double finish(void *data) {
  const TecIntervalMeter *self = data;
  const Config *config = self->config;
  double sum = 0;
  double counted = 0;
  for (const TecIntervals *cell = self->cells; cell < self->cells + self->count; cell++) {
    if (cell->spikes < (uint64_t)config->fewest_spikes) continue;
    double span = (double)(cell->last - cell->first);
    sum += sqrt(fmax((double)(cell->spikes - 1) * cell->squares - span * span, 0)) / span;
    counted++;
  }
  return sum / counted;
}

static void build(TecInstance *instance) {
  tec_measure_intervals(instance, finish);
}

const TecBlockType tec_interval_cv_metric = {
    "interval_cv",
    "How irregularly cells fire: 0 for a clock, 1 for a Poisson process.",
    PARAMS,
    sizeof(Config),
    TEC_SPIKE_METRIC_INPUTS,
    .declare = declare,
    .build = build,
};
