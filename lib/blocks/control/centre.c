// out = in - mean. Hebbian rules learn faster from rates that are centred.
#include "blocks/control/phase_mean.h"
#include "blocks/signal/ports.h"
#include "tectum/kernel.h"

typedef struct {
  TecNames phase;
} Config;

static const TecParam PARAMS[] = {TEC_MEAN_PHASE_PARAM(Config), {0}};

static void check(TecBlock *block) {
  tec_check_phase_names(block, "phase", ((const Config *)tec_config(block))->phase);
  tec_pass_shape(block);
}

typedef struct {
  const double *in, *mean;
  double *out, *held;
  size_t size;
} Centre;

TEC_KERNEL static void subtract(void *data) {
  const Centre self = *(const Centre *)data;
#pragma omp simd
  for (size_t i = 0; i < self.size; i++) {
    self.held[i] = self.in[i];
    self.out[i] = self.in[i] - self.mean[i];
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t size = tec_output_size(tec_block(instance), 0);
  double *held = tec_doubles(instance, size);
  Centre *self = TEC_SELF(instance, Centre);
  *self = (Centre){tec_input(instance, 0), tec_phase_mean(instance, config->phase, held, size),
                   tec_output(instance, 0), held, size};
  tec_on(instance, TEC_COMPUTE, subtract, self);
}

const TecBlockType tec_centre_block = {
    "centre",
    "Subtracts the mean that each element had in one phase.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the signal"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the signal minus its mean"}),
    .check = check,
    .build = build,
};
