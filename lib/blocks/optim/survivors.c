#include "blocks/optim/batch.h"

enum { POINTS, VALUES };

typedef struct {
  int64_t dimensions, capacity;
} Config;

static const TecParam PARAMS[] = {TEC_DIMENSIONS_PARAM(Config), TEC_CAPACITY_PARAM(Config), {0}};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  if (tec_declare_batch(block, POINTS, config->capacity, config->dimensions))
    tec_declare_batch(block, VALUES, config->capacity, 1);
}

static void check(TecBlock *block) {
  tec_check_evaluated(block, POINTS, tec_output_shape(block, POINTS).axes[1]);
}

typedef struct {
  const TecBatch *trials, *trial_values;
  TecBatch *points, *values;
  size_t capacity, size;
} Survivors;

static void advance(void *data) {
  const Survivors *self = data;
  size_t count = tec_paired_rows(self->trials, self->trial_values);
  for (size_t row = 0; row < count && row < self->capacity; row++) {
    double value = tec_rank_key(self->trial_values->rows[row]);
    if (row == self->points->count) {
      self->points->count = self->values->count = row + 1;
    } else if (value > self->values->rows[row]) {
      continue;
    }
    self->values->rows[row] = value;
    memcpy(self->points->rows + row * self->size, self->trials->rows + row * self->size,
           self->size * sizeof(double));
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  Survivors *self = TEC_SELF(instance, Survivors);
  *self = (Survivors){tec_input_batch(instance, POINTS),  tec_input_batch(instance, VALUES),
                      tec_output_batch(instance, POINTS), tec_output_batch(instance, VALUES),
                      (size_t)config->capacity,           (size_t)config->dimensions};
  tec_on(instance, TEC_ADVANCE, advance, self);
}

const TecBlockType tec_survivors_block = {
    "survivors",
    "A population in which each new point replaces the one in its row, unless it is worse.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(TEC_POINTS_PORT, TEC_VALUES_PORT),
    TEC_PORTS({"points", TEC_BATCH, TEC_STATE, "the population; at first empty"},
              {"values", TEC_BATCH, TEC_STATE, "their values"}),
    .declare = declare,
    .check = check,
    .build = build,
};
