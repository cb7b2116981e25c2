// Leaky integrate-and-fire somas that a dendritic current drives: tau_rc dM/dt = -M + bias + gain
// in, with threshold 1, and reset and floor 0. Their filtered spikes stand in for tanh(in).
#include <math.h>
#include <string.h>

#include "blocks/nef/neuron_models.h"
#include "blocks/signal/ports.h"

enum { RATE, SPIKES };

typedef struct {
  double gain, bias, tau_rc, tau_ref, tau, unit;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, gain, TEC_NUMBER, .fallback = "3", .help = "what the input is multiplied by"),
    TEC_PARAM(Config, bias, TEC_NUMBER, .fallback = "2.5", .help = "the current without input"),
    TEC_PARAM(Config, tau_rc, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE,
              .fallback = "20 ms", .help = "the membrane's time constant"),
    TEC_PARAM(Config, tau_ref, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_NON_NEGATIVE,
              .fallback = "2 ms", .help = "the refractory time, from the interpolated crossing"),
    TEC_PARAM(Config, tau, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE, .fallback = "20 ms",
              .help = "the time constant of the filter on spikes"),
    TEC_PARAM(Config, unit, TEC_NUMBER, .unit = TEC_RATE, .range = TEC_POSITIVE,
              .fallback = "100 Hz", .help = "the output is the filtered rate / unit - 1"),
    {0},
};

static void check(TecBlock *block) {
  tec_pass_shape(block);
  tec_set_output_shape(block, SPIKES, tec_input_shape(block, 0));
}

typedef struct {
  TecLifStep lif;
  const double *in;
  double *dendrites, *rate;
  TecSpikes *spikes;
  size_t size;
  double keep;
} Soma;

TEC_KERNEL static void advance(void *data) {
  Soma *self = data;
  memcpy(self->dendrites, self->in, self->size * sizeof(double));
  tec_lif_step(&self->lif);
  double keep = self->keep;
#pragma omp simd
  for (size_t i = 0; i < self->size; i++)
    self->rate[i] = keep * self->rate[i] + (keep - 1) + self->lif.activity[i];
}

static void list_spikes(void *data) {
  const Soma *self = data;
  uint32_t count = 0;
  for (uint32_t i = 0; i < self->size; i++) {
    if (self->lif.activity[i] != 0) self->spikes->cells[count++] = i;
  }
  self->spikes->count = count;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t size = tec_output_size(tec_block(instance), RATE);
  size_t padded = tec_padded(size);
  double dt = tec_clock(instance)->dt;
  double *bias = tec_doubles(instance, size);
  Soma *self = TEC_SELF(instance, Soma);
  *self = (Soma){.in = tec_input(instance, 0),
                 .dendrites = tec_doubles(instance, size),
                 .rate = tec_output(instance, RATE),
                 .spikes = tec_output_spikes(instance, SPIKES),
                 .size = size,
                 .keep = exp(-dt / config->tau)};
  self->lif = (TecLifStep){
      .count = padded,
      .base = bias,
      .slope = self->dendrites,
      .x = &config->gain,
      .voltage = tec_raw_state(instance, "voltage", padded * sizeof(double), TEC_DYNAMIC),
      .hold = tec_raw_state(instance, "hold", padded * sizeof(double), TEC_DYNAMIC),
      .activity = tec_doubles(instance, size),
      .decay = exp(-dt / config->tau_rc),
      .full_hold = exp(config->tau_ref / config->tau_rc),
      .spike_height = (1 - self->keep) / (dt * config->unit),
  };
  for (size_t i = 0; i < size; i++) {
    bias[i] = config->bias;
    self->lif.hold[i] = 1;
    self->rate[i] = -1;
  }
  tec_on(instance, TEC_ADVANCE, advance, self);
  if (tec_output_used(tec_block(instance), SPIKES))
    tec_on(instance, TEC_ADVANCE, list_spikes, self);
}

const TecBlockType tec_soma_block = {
    "soma",
    "Integrate-and-fire somas that turn dendritic currents into spikes and filtered rates.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_REQUIRED, "one dendritic current for each cell"}),
    TEC_PORTS({"rate", TEC_SIGNAL, TEC_STATE, "the filtered spikes; -1 is silence"},
              {"spikes", TEC_SPIKES, 0, "the cells that fired"}),
    .check = check,
    .build = build,
};
