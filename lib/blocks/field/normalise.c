// out = in / max(sum(in), floor). The floor keeps a field without a peak from being amplified.
#include "blocks/signal/ports.h"
#include "numeric/vector.h"

typedef struct {
  double floor;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, floor, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1",
              .help = "the least that it divides by"),
    {0},
};

typedef struct {
  const double *in;
  double *out;
  size_t size;
  double floor;
} Normalise;

TEC_KERNEL static void compute(void *data) {
  const Normalise self = *(const Normalise *)data;
  double scale = 1 / tec_max(self.floor, tec_sum(self.in, self.size));
#pragma omp simd
  for (size_t i = 0; i < self.size; i++) self.out[i] = scale * self.in[i];
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  Normalise *self = TEC_SELF(instance, Normalise);
  *self = (Normalise){tec_input(instance, 0), tec_output(instance, 0),
                      tec_output_size(tec_block(instance), 0), config->floor};
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_normalise_block = {
    "normalise",
    "Scales a pattern to a sum of 1, unless it is weaker than that.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the pattern"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the scaled pattern"}),
    .check = tec_pass_shape,
    .build = build,
};
