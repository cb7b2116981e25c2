// What the linear readouts share: their ports, out = W in + bias, and which steps they learn from.
#pragma once

#include "blocks/signal/ports.h"

enum { TEC_READOUT_IN, TEC_READOUT_TARGET, TEC_READOUT_GATE };
enum { TEC_READOUT_OUT, TEC_READOUT_WEIGHTS, TEC_READOUT_BIAS, TEC_READOUT_OWN_OUTPUT };

// The start of each readout's configuration.
typedef struct {
  bool bias;
  double washout;
  size_t washout_steps;
} TecReadoutConfig;

#define TEC_READOUT_PARAMS                                               \
  TEC_PARAM(TecReadoutConfig, bias, TEC_FLAG, .fallback = "true",        \
            .help = "whether it learns a constant term"),                \
      TEC_PARAM(TecReadoutConfig, washout, TEC_NUMBER, .unit = TEC_TIME, \
                .range = TEC_NON_NEGATIVE, .fallback = "0",              \
                .help = "how long it waits in each phase or trial before it learns")

#define TEC_READOUT_INPUTS(target_flags)                                                \
  TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the features"},              \
            {"target", TEC_SIGNAL, (target_flags) | TEC_REQUIRED, "the wanted output"}, \
            {"gate", TEC_SIGNAL, TEC_DIRECT,                                            \
             "while this is connected and zero, it learns nothing and holds its output"})

#define TEC_READOUT_OUTPUTS(...)                                                                \
  TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the prediction, made without this step's target"}, \
            {"weights", TEC_WEIGHTS, 0, "outputs x features"},                                  \
            {"bias", TEC_SIGNAL, TEC_STATE | TEC_KEPT, "the constant term"}, __VA_ARGS__)

void tec_declare_readout(TecBlock *block);
void tec_check_readout(TecBlock *block);

typedef struct {
  TecInstance *instance;
  const TecReadoutConfig *config;
  const TecClock *clock;
  size_t features, outputs;
  const double *in, *target, *gate;  // `gate` is NULL if unconnected
  double *out, *bias;
  TecWeights weights;
} TecReadout;

// Fills `readout`, which must last for the run, and schedules the prediction.
void tec_build_readout(TecInstance *instance, TecReadout *readout);
bool tec_readout_is_open(const TecReadout *readout);
bool tec_readout_learns(const TecReadout *readout);
