// Mirrored sampling (Brockhoff et al. 2010). The two of a pair cancel unless their values differ,
// so a large generation sees the slope through the ripples and narrows sooner.
#include "blocks/optim/batch.h"

enum { IN, COUNT };

static void declare(TecBlock *block) {
  tec_single_inputs(block, COUNT, COUNT);
}

typedef struct {
  const TecBatch *in;
  const double *count;
  TecBatch *out;
  size_t capacity, size;
} Mirror;

TEC_KERNEL static void compute(void *data) {
  const Mirror self = *(const Mirror *)data;
  size_t given = self.in->count;
  size_t room = self.capacity - given;
  size_t added = tec_row_count(*self.count - (double)given, room < given ? room : given);
  double *images = self.out->rows + given * self.size;
  memcpy(self.out->rows, self.in->rows, given * self.size * sizeof(double));
#pragma omp simd
  for (size_t i = 0; i < added * self.size; i++) images[i] = -self.in->rows[i];
  self.out->count = given + added;
}

static void build(TecInstance *instance) {
  const TecBlock *block = tec_block(instance);
  Mirror *self = TEC_SELF(instance, Mirror);
  *self = (Mirror){tec_input_batch(instance, IN), tec_input(instance, COUNT),
                   tec_output_batch(instance, 0), tec_input_capacity(block, IN),
                   tec_input_width(block, IN)};
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_mirror_block = {
    "mirror",
    "Fills a batch up with the negatives of its first rows.",
    .inputs = TEC_PORTS({"in", TEC_BATCH, TEC_NEEDED_NOW, "the rows"},
                        {"count", TEC_SIGNAL, TEC_NEEDED_NOW, "how many rows are wanted"}),
    .outputs =
        TEC_PORTS({"out", TEC_BATCH, TEC_DIRECT, "the rows, then at most as many negatives"}),
    .declare = declare,
    .check = tec_pass_shape,
    .build = build,
};
