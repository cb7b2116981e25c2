// The neurons of an ensemble: tuning curves, and one step of spiking. Arrays are padded to whole
// vectors. Currents are scaled so that a LIF neuron's threshold is 1 and its reset 0.
#pragma once

#include "tectum/kernel.h"

typedef enum { TEC_LIF, TEC_LIF_RATE, TEC_POISSON } TecNeuronModel;

typedef struct {
  TecNeuronModel model;
  double tau_rc, tau_ref;
} TecTuningCurve;

// Gain and bias such that x = intercept starts the firing (or halves a sigmoid's) and x = 1 gives
// max_rate.
void tec_tune_neuron(const TecTuningCurve *curve, double max_rate, double intercept, double *gain,
                     double *bias);
// Turns currents into steady rates, in place.
void tec_steady_rates(const TecTuningCurve *curve, double *values, size_t count);

typedef struct {
  size_t count;
  const double *base, *slope, *x;  // the current is base + slope x[0]
  double *voltage;
  double *hold;  // exp(r / tau_rc), where r is the refractory time still to serve
  double *activity;
  double decay, full_hold, min_voltage, spike_height;
} TecLifStep;

// Takes a TecLifStep.
void tec_lif_step(void *step);
