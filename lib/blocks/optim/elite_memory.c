// The best points so far, in order. Their centre weights each by 1 / rank.
#include "blocks/optim/batch.h"
#include "numeric/vector.h"

enum { POINTS, VALUES, BEST, CENTRE, BEST_VALUE };

typedef struct {
  int64_t dimensions, capacity;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_PARAM(Config, capacity, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "15",
              .help = "how many points it keeps"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  if (!tec_declare_batch(block, POINTS, config->capacity, config->dimensions)) return;
  tec_declare_batch(block, VALUES, config->capacity, 1);
  tec_set_output_shape(block, BEST, TEC_VECTOR(config->dimensions));
  tec_set_output_shape(block, CENTRE, TEC_VECTOR(config->dimensions));
  tec_single_outputs(block, BEST_VALUE, BEST_VALUE);
}

static void check(TecBlock *block) {
  tec_check_evaluated(block, POINTS, tec_output_size(block, BEST));
}

typedef struct {
  const TecBatch *new_points, *new_values;
  TecBatch *points, *values;
  double *best, *centre, *best_value;
  size_t capacity, size;
} Memory;

static bool admit(const Memory *self, const double *point, double value) {
  double *values = self->values->rows;
  size_t count = self->values->count;
  size_t place = count;
  while (place > 0 && value < values[place - 1]) place--;
  if (place == self->capacity || !(value < INFINITY)) return false;
  if (count < self->capacity) count++;
  self->points->count = self->values->count = count;
  double *row = self->points->rows + place * self->size;
  memmove(values + place + 1, values + place, (count - 1 - place) * sizeof *values);
  memmove(row + self->size, row, (count - 1 - place) * self->size * sizeof *row);
  values[place] = value;
  memcpy(row, point, self->size * sizeof *row);
  return true;
}

static void advance(void *data) {
  const Memory *self = data;
  bool has_changed = false;
  for (size_t row = 0; row < tec_paired_rows(self->new_points, self->new_values); row++)
    has_changed |=
        admit(self, self->new_points->rows + row * self->size, self->new_values->rows[row]);
  if (!has_changed) return;
  *self->best_value = self->values->rows[0];
  memcpy(self->best, self->points->rows, self->size * sizeof(double));
  double total = 0;
  for (size_t rank = 1; rank <= self->points->count; rank++) total += 1 / (double)rank;
  memset(self->centre, 0, self->size * sizeof(double));
  for (size_t row = 0; row < self->points->count; row++) {
    tec_add_scaled(self->centre, 1 / (total * (double)(row + 1)),
                   self->points->rows + row * self->size, self->size);
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  Memory *self = TEC_SELF(instance, Memory);
  *self = (Memory){tec_input_batch(instance, POINTS),  tec_input_batch(instance, VALUES),
                   tec_output_batch(instance, POINTS), tec_output_batch(instance, VALUES),
                   tec_output(instance, BEST),         tec_output(instance, CENTRE),
                   tec_output(instance, BEST_VALUE),   (size_t)config->capacity,
                   (size_t)config->dimensions};
  *self->best_value = INFINITY;
  tec_on(instance, TEC_ADVANCE, advance, self);
}

const TecBlockType tec_elite_memory_block = {
    "elite_memory",
    "Keeps the best points of a search. It never admits NaN.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(TEC_POINTS_PORT, TEC_VALUES_PORT),
    TEC_PORTS({"points", TEC_BATCH, TEC_STATE, "the points kept, best first"},
              {"values", TEC_BATCH, TEC_STATE, "their values"},
              {"best", TEC_SIGNAL, TEC_STATE, "the best point; at first the origin"},
              {"centre", TEC_SIGNAL, TEC_STATE, "their mean, weighted by 1 / rank"},
              {"best_value", TEC_SIGNAL, TEC_STATE | TEC_UNWATCHED, "at first infinite"}),
    .declare = declare,
    .check = check,
    .build = build,
};
