// Sparse synapses, as the blocks `synapses` and `signal_synapses` share them.
#pragma once

#include "blocks/signal/ports.h"
#include "blocks/spiking/arrivals.h"
#include "blocks/spiking/wiring.h"

enum { TEC_PROJECTION_OUT, TEC_PROJECTION_WEIGHTS };
enum { TEC_MOST_DELAY_STEPS = 1000000 };

typedef struct {
  double use, depression, facilitation;
} TecShortTerm;

typedef struct {
  TecWiring wiring;
  const TecExpr *weight, *delay;
  TecShortTerm short_term;
  TecPerSynapse weights, delays;
  size_t delay_steps;  // if all have the same
} TecProjection;

extern const TecParam tec_projection_params[];

#define TEC_PROJECTION_INPUTS TEC_PORTS({"in", TEC_SPIKES, TEC_REQUIRED, "the sources' spikes"})

void tec_projection_check(TecBlock *block);

// The synapses of one run.
typedef struct {
  TecWeights weights;  // `values` is NULL if all are the same and nothing reads them
  TecArrivals arrivals;
  // The lines of source s are [first_lines[s], first_lines[s + 1]), by rising delay. If all delays
  // are the same, each source is one line.
  const uint32_t *first_lines;
} TecSynapseTable;

// NULL after failing the run.
TecSynapseTable *tec_build_synapse_table(TecInstance *instance);
// Has each arrival add `scale` times its weight to the main output.
void tec_build_delivery(TecInstance *instance, double scale);
