// Spikes as they reach sparse synapses, after any delay.
#pragma once

#include "tectum/instance.h"

// The synapses of one source that share a delay, in the order of their targets. They end where
// those of the next line begin.
typedef struct {
  uint32_t first, delay;
} TecSynapseLine;

typedef struct TecArrivals {
  size_t line_count;
  const TecSynapseLine *lines;  // with one more at the end
  size_t count;  // of the lines that a spike reached in this step; valid after TEC_DELIVER
  const uint32_t *reached;
} TecArrivals;
