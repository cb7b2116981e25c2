// Poisson spikes of a resting population over a window of 1 ms steps, and the synapse that filters
// them: S = q S + alpha n / dt, with alpha = dt / (tau + dt) and q = 1 - alpha.
#pragma once

#include "blocks/optim/batch.h"
#include "blocks/optim/draws.h"

#define TEC_SPIKE_DT 1e-3

#define TEC_SYNAPSE_PARAM(Struct, milliseconds)                                             \
  TEC_PARAM(Struct, tau, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = (milliseconds), \
            .help = "the synapse's time constant, in milliseconds")
#define TEC_WINDOW_PARAM(Struct, milliseconds)                                              \
  TEC_PARAM(Struct, window, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = (milliseconds), \
            .help = "the milliseconds of spikes behind each row")
#define TEC_CELLS_PORT \
  { "cells", TEC_POPULATION, TEC_REQUIRED, "the neurons, which fire at their rates without input" }
#define TEC_DECODERS_PORT \
  { "decoders", TEC_WEIGHTS, TEC_REQUIRED, "the `weights` of a `decoder` of the same neurons" }

typedef struct {
  size_t neurons, window;
  double keep;    // q
  double *rates;  // by neuron
  double *sizes;  // what is left at the window's end of a spike in each step
  // The last draw: each spike's neuron, and what is left of it.
  uint32_t *cells;
  double *remains;
  size_t most;
  double *cumulative;  // the distribution of the number of spikes
  uint32_t *limits, *aliases, *words;
} TecRaster;

bool tec_check_window(const TecBlock *block, int64_t window);
// If `expected` is above 0, the rates are scaled to that many spikes in a window, and no window is
// silent. NULL after failing the run.
TecRaster *tec_raster_new(TecInstance *instance, const TecPopulation *population, size_t window,
                          double tau, double expected);
// Returns the number of spikes.
size_t tec_raster_draw(const TecRaster *self, TecDraws *draws);
// out = start + scale * the sum over the last draw's `count` spikes of remains * the neuron's row.
// `start` and the rows of `table` are padded.
void tec_raster_decode(const TecRaster *self, size_t count, const double *table,
                       const double *start, double scale, size_t size, double *out);
