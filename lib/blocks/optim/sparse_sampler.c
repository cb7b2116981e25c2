// With only a spike or two in a window, a read-out moves along one or two directions and leaves the
// rest of a point as it is. Some neurons decode to a coordinate axis, the others to their encoder.
#include "blocks/optim/raster.h"
#include "numeric/vector.h"

enum { CELLS, COUNT };

typedef struct {
  int64_t dimensions, capacity, window;
  double tau, spikes, axes, shortest, longest;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_CAPACITY_PARAM(Config),
    TEC_WINDOW_PARAM(Config, "5"),
    TEC_SYNAPSE_PARAM(Config, "5"),
    TEC_PARAM(Config, spikes, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "0.5",
              .help = "the spikes expected in a window, before silent ones are redrawn"),
    TEC_PARAM(Config, axes, TEC_NUMBER, .range = TEC_FRACTION, .fallback = "2/3",
              .help = "the share of the neurons that decode to a coordinate axis"),
    TEC_PARAM(Config, shortest, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "0.03",
              .help = "a spike's mean step is drawn log-uniformly from this"),
    TEC_PARAM(Config, longest, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1",
              .help = "up to this"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  tec_single_inputs(block, COUNT, COUNT);
  tec_set_input_shape(block, CELLS, TEC_VECTOR(config->dimensions));
  if (tec_check_window(block, config->window))
    tec_declare_batch(block, 0, config->capacity, config->dimensions);
}

typedef struct {
  const Config *config;
  const TecRaster *raster;
  const double *count;
  TecBatch *out;
  double *table, *origin;
  double span;  // of the logarithm of the step
  TecDraws draws;
} Sampler;

static void respond(void *data) {
  Sampler *self = data;
  size_t size = (size_t)self->config->dimensions;
  self->out->count = tec_row_count(*self->count, (size_t)self->config->capacity);
  tec_draws_begin(&self->draws);
  for (size_t row = 0; row < self->out->count; row++) {
    double step = self->config->shortest * exp(self->span * tec_draw_uniform(&self->draws));
    tec_raster_decode(self->raster, tec_raster_draw(self->raster, &self->draws), self->table,
                      self->origin, step, size, self->out->rows + row * size);
  }
}

static void fill_table(const Sampler *self, const TecPopulation *cells) {
  size_t size = cells->dimensions;
  double spike = tec_sum(self->raster->sizes, self->raster->window) / (double)self->raster->window;
  for (size_t i = 0; i < cells->neurons; i++) {
    double *row = self->table + i * tec_padded(size);
    if ((double)i < self->config->axes * (double)cells->neurons) {
      row[i / 2 % size] = i % 2 ? -1 : 1;
    } else {
      for (size_t k = 0; k < size; k++)
        row[k] = cells->encoders[k * tec_padded(cells->neurons) + i];
    }
    double length = sqrt(tec_dot(row, row, size));
    for (size_t k = 0; length > 0 && k < size; k++) row[k] /= length * spike;
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  const TecPopulation *cells = tec_published(instance, CELLS);
  const TecRaster *raster =
      tec_raster_new(instance, cells, (size_t)config->window, config->tau, config->spikes);
  if (!raster) return;
  Sampler *self = TEC_SELF(instance, Sampler);
  *self = (Sampler){config,
                    raster,
                    tec_input_or(instance, COUNT, INFINITY),
                    tec_output_batch(instance, 0),
                    tec_doubles(instance, cells->neurons * tec_padded(cells->dimensions)),
                    tec_doubles(instance, cells->dimensions),
                    log(config->longest / config->shortest),
                    tec_draws(instance, "spikes")};
  fill_table(self, cells);
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_sparse_sampler_block = {
    "sparse_sampler",
    "Steps along one or two directions, each decoded from a window with very few spikes.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(TEC_CELLS_PORT, TEC_COUNT_PORT),
    TEC_PORTS({"out", TEC_BATCH, TEC_DIRECT, "the steps"}),
    .declare = declare,
    .build = build,
};
