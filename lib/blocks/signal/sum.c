// A junction. The engine has already added up the input.
#include <string.h>

#include "blocks/signal/ports.h"

typedef struct {
  TecShape size;
} Config;

static const TecParam PARAMS[] = {TEC_SIZE_PARAM(Config), {0}};

static void declare(TecBlock *block) {
  tec_declare_size(block, ((const Config *)tec_config(block))->size);
}

typedef struct {
  const double *in;
  double *out;
  size_t size;
} Sum;

static void compute(void *data) {
  const Sum *self = data;
  memcpy(self->out, self->in, self->size * sizeof(double));
}

static void build(TecInstance *instance) {
  Sum *self = TEC_SELF(instance, Sum);
  *self = (Sum){tec_input(instance, 0), tec_output(instance, 0),
                tec_output_size(tec_block(instance), 0)};
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_sum_block = {
    "sum",
    "A junction: the sum of everything connected to it.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT, "the terms"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "their sum, in the same step"}),
    .declare = declare,
    .check = tec_pass_shape,
    .build = build,
};
