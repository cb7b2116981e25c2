// The filter 1 / (tau s + 1)^2, exact for an input held over the step. With q = dt/tau, a = e^-q:
//   y <- a y + q a x + (1 - a - q a) u,   x <- a x + (1 - a) u.
#include <math.h>

#include "blocks/signal/ports.h"
#include "tectum/kernel.h"

typedef struct {
  double tau;
  TecShape size;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, tau, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_POSITIVE, .required = true,
              .tunable = true, .help = "the time constant, at which the impulse response peaks"),
    TEC_SIZE_PARAM(Config),
    {0},
};

static void declare(TecBlock *block) {
  tec_declare_size(block, ((const Config *)tec_config(block))->size);
}

typedef struct {
  const Config *config;
  const double *in;
  double *out, *inner;
  size_t size;
  double dt, keep, pass, admit;
} Alpha;

static void tune(void *data) {
  Alpha *self = data;
  double ratio = self->dt / self->config->tau;
  self->keep = exp(-ratio);
  self->pass = ratio * self->keep;
  self->admit = -expm1(-ratio);
}

TEC_KERNEL static void advance(void *data) {
  const Alpha self = *(const Alpha *)data;
#pragma omp simd
  for (size_t i = 0; i < self.size; i++) {
    self.out[i] =
        self.keep * self.out[i] + self.pass * self.inner[i] + (self.admit - self.pass) * self.in[i];
    self.inner[i] = self.keep * self.inner[i] + self.admit * self.in[i];
  }
}

static void build(TecInstance *instance) {
  size_t size = tec_output_size(tec_block(instance), 0);
  Alpha *self = TEC_SELF(instance, Alpha);
  *self = (Alpha){tec_params(instance),
                  tec_input(instance, 0),
                  tec_output(instance, 0),
                  tec_state(instance, "inner", size, TEC_DYNAMIC),
                  size,
                  .dt = tec_clock(instance)->dt};
  tec_on(instance, TEC_TUNE, tune, self);
  tec_on(instance, TEC_ADVANCE, advance, self);
}

const TecBlockType tec_alpha_block = {
    "alpha",
    "A second-order filter with unit gain; on a connection, `synapse: {type: alpha, tau: ...}`.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_REQUIRED, "the signal to filter"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_STATE, "the filtered signal"}),
    .declare = declare,
    .check = tec_pass_shape,
    .build = build,
};
