#include "blocks/optim/batch.h"

static void check(TecBlock *block) {
  bool is_one_row = tec_input_capacity(block, 0) == 1;
  tec_set_output_shape(
      block, 0, is_one_row ? TEC_VECTOR(tec_input_width(block, 0)) : tec_input_shape(block, 0));
}

typedef struct {
  const TecBatch *in;
  double *out;
  size_t width, size;
} Rows;

static void compute(void *data) {
  const Rows *self = data;
  size_t used = self->in->count * self->width;
  memcpy(self->out, self->in->rows, used * sizeof(double));
  for (size_t i = used; i < self->size; i++) self->out[i] = NAN;
}

static void build(TecInstance *instance) {
  const TecBlock *block = tec_block(instance);
  Rows *self = TEC_SELF(instance, Rows);
  *self = (Rows){tec_input_batch(instance, 0), tec_output(instance, 0), tec_input_width(block, 0),
                 tec_output_size(block, 0)};
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_batch_rows_block = {
    "batch_rows",
    "A batch as a signal. A probe or a signal input that is given a batch gets one of these.",
    .inputs = TEC_PORTS({"in", TEC_BATCH, TEC_NEEDED_NOW, "the batch"}),
    .outputs = TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "its rows, with NaN in those not in use"}),
    .check = check,
    .build = build,
};
