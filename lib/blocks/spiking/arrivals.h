// Spikes as they reach sparse synapses, after any delay.
#pragma once

#include "tectum/instance.h"

// A line is the synapses of one source that share a delay, in the order of their targets. Line n
// has the synapses [starts[n], starts[n + 1]).
typedef struct TecArrivals {
  size_t line_count;
  const size_t *starts;
  size_t count;  // of the lines that a spike reached in this step; valid after TEC_DELIVER
  const uint32_t *lines;
} TecArrivals;
