// Each cell's intervals between spikes, gathered for metrics.
#pragma once

#include "blocks/signal/ports.h"

// In steps. Whole numbers keep the sums exact.
typedef struct {
  uint64_t spikes, first, last;
  double squares;  // the sum of the squared intervals
} TecIntervals;

typedef struct {
  const void *config;
  const TecSpikes *spikes;
  TecIntervals *cells;
  size_t count;
  uint64_t *step;  // counts the samples, so pauses in the measuring are cut out
} TecIntervalMeter;

#define TEC_SPIKE_METRIC_INPUTS TEC_PORTS({"of", TEC_SPIKES, TEC_REQUIRED, "a probe of spikes"})

// Makes the block a metric whose `finish` takes a TecIntervalMeter.
void tec_measure_intervals(TecInstance *instance, double (*finish)(void *meter));
