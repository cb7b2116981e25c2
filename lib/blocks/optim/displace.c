// y = z M, and the point is centre + radius y.
#include "blocks/optim/batch.h"
#include "numeric/small.h"

enum { IN, CENTRE, MIXING, RADIUS };
enum { POINTS, OFFSETS };

typedef struct {
  int64_t dimensions;
  double limit;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_PARAM(Config, limit, TEC_NUMBER, .range = TEC_POSITIVE,
              .help = "the furthest that any coordinate moves; by default there is no limit"),
    {0},
};

static void declare(TecBlock *block) {
  int64_t size = ((const Config *)tec_config(block))->dimensions;
  if (!tec_check_dimensions(block, size)) return;
  tec_set_input_shape(block, CENTRE, TEC_VECTOR(size));
  tec_set_input_shape(block, MIXING, TEC_MATRIX(size, size));
  tec_single_inputs(block, RADIUS, RADIUS);
}

static void check(TecBlock *block) {
  tec_check_width(block, IN, "in", tec_input_size(block, CENTRE));
  tec_set_output_shape(block, POINTS, tec_input_shape(block, IN));
  tec_set_output_shape(block, OFFSETS, tec_input_shape(block, IN));
}

typedef struct {
  const TecBatch *in;
  const double *centre, *mixing, *radius;
  TecBatch *points, *offsets;
  size_t size;
  double limit;
} Displace;

TEC_KERNEL static void respond(void *data) {
  const Displace self = *(const Displace *)data;
  size_t count = self.points->count = self.offsets->count = self.in->count;
  if (self.mixing) {
    tec_small_product(self.offsets->rows, self.in->rows, self.mixing, count, self.size, self.size);
  } else {
    memcpy(self.offsets->rows, self.in->rows, count * self.size * sizeof(double));
  }
  double radius = *self.radius;
  for (size_t first = 0; first < count * self.size; first += self.size) {
#pragma omp simd
    for (size_t i = 0; i < self.size; i++) {
      self.points->rows[first + i] =
          self.centre[i] + tec_clip(radius * self.offsets->rows[first + i], self.limit);
    }
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  Displace *self = TEC_SELF(instance, Displace);
  *self = (Displace){
      tec_input_batch(instance, IN),
      tec_input(instance, CENTRE),
      tec_input_connected(tec_block(instance), MIXING) ? tec_input(instance, MIXING) : NULL,
      tec_input_or(instance, RADIUS, 1),
      tec_output_batch(instance, POINTS),
      tec_output_batch(instance, OFFSETS),
      (size_t)config->dimensions,
      config->limit > 0 ? config->limit : INFINITY};
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_displace_block = {
    "displace",
    "Turns read-outs into points around a centre.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_BATCH, TEC_NEEDED_NOW, "the read-outs z"},
              {"centre", TEC_SIGNAL, TEC_DIRECT, "the point to search around"},
              {"mixing", TEC_SIGNAL, TEC_DIRECT, "a square matrix M; by default the identity"},
              {"radius", TEC_SIGNAL, TEC_DIRECT, "the scale; by default 1"}),
    TEC_PORTS({"points", TEC_BATCH, TEC_DIRECT, "centre + radius y"},
              {"offsets", TEC_BATCH, TEC_DIRECT, "y = z M"}),
    .declare = declare,
    .check = check,
    .build = build,
};
