#include "blocks/optim/batch.h"

enum { CANDIDATES, POINTS };

typedef struct {
  int64_t dimensions;
  const TecExpr *bounds;
  const double *limits;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_PARAM(Config, bounds, TEC_EXPRESSION, .required = true,
              .help = "[low, high], or one such pair for each variable"),
    {0},
};

static void declare(TecBlock *block) {
  Config *config = tec_config(block);
  if (tec_check_dimensions(block, config->dimensions))
    config->limits = tec_read_bounds(block, config->bounds, (size_t)config->dimensions);
}

static void check(TecBlock *block) {
  tec_check_width(block, 0, "in", (size_t)((const Config *)tec_config(block))->dimensions);
  tec_set_output_shape(block, CANDIDATES, tec_input_shape(block, 0));
  tec_set_output_shape(block, POINTS, tec_input_shape(block, 0));
}

// The bounds are repeated for TEC_LANES rows, so that a batch is a few long loops.
typedef struct {
  const TecBatch *in;
  TecBatch *candidates, *points;
  size_t size;
  double *low, *high;
} Box;

TEC_KERNEL static void respond(void *data) {
  const Box self = *(const Box *)data;
  size_t total = self.in->count * self.size;
  size_t period = TEC_LANES * self.size;
  self.candidates->count = self.points->count = self.in->count;
  for (size_t first = 0; first < total; first += period) {
    size_t count = total - first < period ? total - first : period;
#pragma omp simd
    for (size_t i = 0; i < count; i++) {
      double unit = self.points->rows[first + i] = tec_clip(self.in->rows[first + i], 1);
      double x = self.low[i] * (0.5 - 0.5 * unit) + self.high[i] * (0.5 + 0.5 * unit);
      self.candidates->rows[first + i] = tec_min(tec_max(x, self.low[i]), self.high[i]);
    }
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t size = (size_t)config->dimensions;
  Box *self = TEC_SELF(instance, Box);
  *self = (Box){tec_input_batch(instance, 0),
                tec_output_batch(instance, CANDIDATES),
                tec_output_batch(instance, POINTS),
                size,
                tec_doubles(instance, TEC_LANES * size),
                tec_doubles(instance, TEC_LANES * size)};
  for (size_t i = 0; i < TEC_LANES * size; i++) {
    self->low[i] = config->limits[2 * (i % size)];
    self->high[i] = config->limits[2 * (i % size) + 1];
  }
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_search_box_block = {
    "search_box",
    "Clips points to the unit box [-1, 1], in which the search blocks work, and maps that to the "
    "problem's bounds.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_BATCH, TEC_NEEDED_NOW, "points in or near the unit box"}),
    TEC_PORTS({"candidates", TEC_BATCH, TEC_DIRECT, "the points, within `bounds`"},
              {"points", TEC_BATCH, TEC_DIRECT, "the same points, in the unit box"}),
    .declare = declare,
    .check = check,
    .build = build,
};
