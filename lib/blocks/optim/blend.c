#include "blocks/optim/batch.h"

enum { FIRST, SECOND, SHARES };

static void check(TecBlock *block) {
  tec_check_width(block, SECOND, "second", tec_input_width(block, FIRST));
  tec_set_input_shape(block, SHARES, TEC_VECTOR(tec_input_capacity(block, FIRST)));
  tec_pass_shape(block);
}

typedef struct {
  const TecBatch *first, *second;
  const double *shares;
  TecBatch *out;
  size_t size;
} Blend;

static void compute(void *data) {
  const Blend self = *(const Blend *)data;
  self.out->count = tec_paired_rows(self.first, self.second);
  for (size_t row = 0; row < self.out->count; row++) {
    double share = self.shares[row];
    for (size_t i = row * self.size; i < (row + 1) * self.size; i++)
      self.out->rows[i] = (1 - share) * self.first->rows[i] + share * self.second->rows[i];
  }
}

static void build(TecInstance *instance) {
  Blend *self = TEC_SELF(instance, Blend);
  *self = (Blend){tec_input_batch(instance, FIRST), tec_input_batch(instance, SECOND),
                  tec_input(instance, SHARES), tec_output_batch(instance, 0),
                  tec_input_width(tec_block(instance), FIRST)};
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_blend_block = {
    "blend",
    "Interpolates between two batches, row by row.",
    .inputs = TEC_PORTS({"first", TEC_BATCH, TEC_NEEDED_NOW, "the rows at a share of 0"},
                        {"second", TEC_BATCH, TEC_NEEDED_NOW, "the rows at a share of 1"},
                        {"shares", TEC_SIGNAL, TEC_NEEDED_NOW, "one for each row"}),
    .outputs = TEC_PORTS({"out", TEC_BATCH, TEC_DIRECT, "the blended rows"}),
    .check = check,
    .build = build,
};
