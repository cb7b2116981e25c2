#include "blocks/optim/batch.h"

enum { OUT, COUNTS };

typedef struct {
  TecEntries parts;
} Config;

static const TecParam PARAMS[] = {TEC_PARTS_PARAM(Config), {0}};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  if (!tec_check_names(block, "parts", config->parts)) return;
  TEC_EACH(part, config->parts)
    tec_add_input(block, (TecPort){part->name, TEC_BATCH, TEC_DIRECT, NULL});
  tec_set_output_shape(block, COUNTS, TEC_VECTOR(config->parts.count));
}

static void check(TecBlock *block) {
  const Config *config = tec_config(block);
  size_t capacity = 0;
  size_t width = 0;
  for (size_t i = 0; i < config->parts.count; i++) {
    if (!tec_input_connected(block, i)) continue;
    if (!width) width = tec_input_width(block, i);
    tec_check_width(block, i, config->parts.items[i].name, width);
    capacity += tec_input_capacity(block, i);
  }
  if (!width) tec_block_error(block, NULL, "nothing is connected to any of its `parts`");
  tec_set_output_shape(block, OUT, TEC_MATRIX(capacity, width));
}

typedef struct {
  const TecBatch **parts;
  size_t part_count, width;
  TecBatch *out;
  double *counts;
} Join;

static void compute(void *data) {
  const Join *self = data;
  self->out->count = 0;
  for (size_t i = 0; i < self->part_count; i++) {
    size_t count = self->parts[i]->count;
    self->counts[i] = (double)count;
    if (count == 0) continue;
    memcpy(self->out->rows + self->out->count * self->width, self->parts[i]->rows,
           count * self->width * sizeof(double));
    self->out->count += count;
  }
}

static void build(TecInstance *instance) {
  size_t count = tec_input_count(tec_block(instance));
  Join *self = TEC_SELF(instance, Join);
  *self = (Join){tec_buffer(instance, count, sizeof(TecBatch *)), count,
                 tec_output_shape(tec_block(instance), OUT).axes[1],
                 tec_output_batch(instance, OUT), tec_output(instance, COUNTS)};
  for (size_t i = 0; i < count; i++) self->parts[i] = tec_input_batch(instance, i);
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_batch_join_block = {
    "batch_join",
    "Puts batches one after another, so that `batch_split` can hand each its own values back.",
    PARAMS,
    sizeof(Config),
    .outputs = TEC_PORTS({"out", TEC_BATCH, TEC_DIRECT, "all the rows, in the order of `parts`"},
                         {"counts", TEC_SIGNAL, TEC_DIRECT, "the rows from each part"}),
    .more_ports = "one input for each name in `parts`",
    .declare = declare,
    .check = check,
    .build = build,
};
