#include "blocks/optim/batch.h"

enum { IN, COUNTS };

typedef struct {
  TecEntries parts;
} Config;

static const TecParam PARAMS[] = {TEC_PARTS_PARAM(Config), {0}};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  if (!tec_check_names(block, "parts", config->parts)) return;
  TEC_EACH(part, config->parts)
    tec_add_output(block, (TecPort){part->name, TEC_BATCH, TEC_DIRECT, NULL});
  tec_set_input_shape(block, COUNTS, TEC_VECTOR(config->parts.count));
}

static void check(TecBlock *block) {
  for (size_t i = 0; i < tec_input_size(block, COUNTS); i++)
    tec_set_output_shape(block, i, tec_input_shape(block, IN));
}

typedef struct {
  const TecBatch *in;
  const double *counts;
  TecBatch **parts;
  size_t part_count, width;
} Split;

static void compute(void *data) {
  const Split *self = data;
  size_t first = 0;
  for (size_t i = 0; i < self->part_count; i++) {
    size_t count = self->parts[i]->count = tec_row_count(self->counts[i], self->in->count - first);
    if (count == 0) continue;
    memcpy(self->parts[i]->rows, self->in->rows + first * self->width,
           count * self->width * sizeof(double));
    first += count;
  }
}

static void build(TecInstance *instance) {
  size_t count = tec_input_size(tec_block(instance), COUNTS);
  Split *self = TEC_SELF(instance, Split);
  *self = (Split){tec_input_batch(instance, IN), tec_input(instance, COUNTS),
                  tec_buffer(instance, count, sizeof(TecBatch *)), count,
                  tec_input_width(tec_block(instance), IN)};
  for (size_t i = 0; i < count; i++) self->parts[i] = tec_output_batch(instance, i);
  tec_on(instance, TEC_COMPUTE, compute, self);
}

const TecBlockType tec_batch_split_block = {
    "batch_split",
    "Cuts a batch into consecutive parts. The last ones are short if the rows run out.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_BATCH, TEC_NEEDED_NOW, "the rows"},
              {"counts", TEC_SIGNAL, TEC_NEEDED_NOW, "how many go to each part"}),
    .more_ports = "one output for each name in `parts`",
    .declare = declare,
    .check = check,
    .build = build,
};
