#include <math.h>

#include "blocks/spiking/intervals.h"

static double finish(void *data) {
  const TecIntervalMeter *self = data;
  size_t silent = 0;
  for (size_t i = 0; i < self->count; i++) silent += self->cells[i].spikes == 0;
  return *self->step > 0 ? (double)silent / (double)self->count : (double)NAN;
}

static void build(TecInstance *instance) {
  tec_measure_intervals(instance, finish);
}

const TecBlockType tec_silent_fraction_metric = {
    "silent_fraction",
    "The share of cells that never fire.",
    .inputs = TEC_SPIKE_METRIC_INPUTS,
    .build = build,
};
