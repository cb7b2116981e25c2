// tau dy/dt = u - y. Exact for an input held over the step: y += (1 - exp(-dt/tau)) (u - y).
// The backward Euler form, common in filters and optimisers, has dt / (tau + dt) as its factor.
#include <math.h>
#include <string.h>

#include "blocks/signal/ports.h"
#include "tectum/kernel.h"

enum { EXACT, BACKWARD_EULER };

typedef struct {
  double tau;
  int method;
  const TecExpr *initial;
  TecShape size;
  const TecProgram *start;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, tau, TEC_NUMBER, .unit = TEC_TIME, .range = TEC_NON_NEGATIVE,
              .required = true, .tunable = true,
              .help = "the time constant; 0 only delays by one step"),
    TEC_PARAM(Config, method, TEC_CHOICE,
              .choices = (const char *const[]){"exact", "backward_euler", NULL},
              .fallback = "exact", .help = "`backward_euler` mixes in the input by dt/(tau + dt)"),
    TEC_PARAM(Config, initial, TEC_EXPRESSION, .help = "the output at the start; by default zero"),
    TEC_SIZE_PARAM(Config),
    {0},
};

static void declare(TecBlock *block) {
  tec_declare_size(block, ((const Config *)tec_config(block))->size);
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  TecShape shape = tec_input_shape(block, 0);
  if (config->initial)
    config->start = tec_block_array(block, config->initial, TEC_NO_VARIABLES, &shape);
  tec_pass_shape(block);
}

typedef struct {
  const double *in;
  double *out;
  size_t size;
  double keep, admit;
  const Config *config;
  double dt;
} Lowpass;

static void tune(void *data) {
  Lowpass *self = data;
  double tau = self->config->tau;
  self->admit = self->config->method == EXACT && tau > 0 ? -expm1(-self->dt / tau)
                                                         : self->dt / (tau + self->dt);
  self->keep = 1 - self->admit;
}

TEC_KERNEL static void advance(void *data) {
  const Lowpass self = *(const Lowpass *)data;
#pragma omp simd
  for (size_t i = 0; i < self.size; i++)
    self.out[i] = self.keep * self.out[i] + self.admit * self.in[i];
}

static void advance_one(void *data) {
  const Lowpass *self = data;
  *self->out = self->keep * *self->out + self->admit * *self->in;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  Lowpass *self = TEC_SELF(instance, Lowpass);
  *self = (Lowpass){tec_input(instance, 0), tec_output(instance, 0),
                    tec_output_size(tec_block(instance), 0), .config = config,
                    .dt = tec_clock(instance)->dt};
  if (config->start)
    memcpy(self->out, tec_evaluate(instance, config->start, "initial", NULL),
           self->size * sizeof(double));
  tec_on(instance, TEC_TUNE, tune, self);
  tec_on(instance, TEC_ADVANCE, self->size == 1 ? advance_one : advance, self);
}

const TecBlockType tec_lowpass_block = {
    "lowpass",
    "A first-order filter with unit gain. A connection's `synapse` is one of these by default.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_REQUIRED, "the signal to filter"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_STATE, "the filtered signal"}),
    .declare = declare,
    .check = check,
    .build = build,
};
