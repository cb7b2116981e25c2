// Each row clears the synapses, filters a window of spikes, and decodes the standardised activity
// a = (S - mean) / deviation as z = D^T a. The decoders D are scaled by each neuron's deviation and
// whitened, so z has mean 0 and unit covariance.
#include "blocks/optim/raster.h"
#include "numeric/small.h"
#include "numeric/vector.h"

enum { CELLS, DECODERS, COUNT };

typedef struct {
  int64_t dimensions, capacity, window;
  double tau;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_CAPACITY_PARAM(Config),
    TEC_WINDOW_PARAM(Config, "20"),
    TEC_SYNAPSE_PARAM(Config, "20"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  tec_single_inputs(block, COUNT, COUNT);
  if (tec_check_window(block, config->window))
    tec_declare_batch(block, 0, config->capacity, config->dimensions);
}

static void check(TecBlock *block) {
  size_t size = tec_output_shape(block, 0).axes[1];
  size_t neurons = tec_sender_activity_size(block, CELLS);
  tec_set_input_shape(block, DECODERS, TEC_MATRIX(size, neurons));
}

typedef struct {
  const TecRaster *raster;
  const double *count;
  TecBatch *out;
  size_t capacity, size;
  double *table, *silence;  // each neuron's row, and the read-out of no spikes
  TecDraws draws;
} Sampler;

static void respond(void *data) {
  Sampler *self = data;
  self->out->count = tec_row_count(*self->count, self->capacity);
  tec_draws_begin(&self->draws);
  for (size_t row = 0; row < self->out->count; row++) {
    tec_raster_decode(self->raster, tec_raster_draw(self->raster, &self->draws), self->table,
                      self->silence, 1, self->size, self->out->rows + row * self->size);
  }
}

static void whiten(TecInstance *instance, const Sampler *self, const TecWeights *decoders) {
  const TecRaster *raster = self->raster;
  size_t neurons = raster->neurons;
  // S has this mean and variance for each spike per second.
  double mean = tec_sum(raster->sizes, raster->window) * TEC_SPIKE_DT;
  double variance = tec_dot(raster->sizes, raster->sizes, raster->window) * TEC_SPIKE_DT;
  double *rows = tec_scratch(instance, self->size * neurons);
  for (size_t k = 0; k < self->size; k++) {
    for (size_t i = 0; i < neurons; i++)
      rows[k * neurons + i] = decoders->values[k * decoders->stride + i] * sqrt(raster->rates[i]);
  }
  tec_orthonormalise_rows(rows, self->size, neurons);
  if (!tec_all_finite(rows, self->size * neurons))
    tec_fail(instance, "its decoders do not reach every dimension");
  for (size_t i = 0; i < neurons; i++) {
    if (raster->rates[i] == 0) continue;
    double *row = self->table + i * tec_padded(self->size);
    double deviation = sqrt(variance * raster->rates[i]);
    for (size_t k = 0; k < self->size; k++) row[k] = rows[k * neurons + i] / deviation;
    tec_add_scaled(self->silence, -mean * raster->rates[i], row, self->size);
  }
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t size = (size_t)config->dimensions;
  const TecRaster *raster = tec_raster_new(instance, tec_published(instance, CELLS),
                                           (size_t)config->window, config->tau, 0);
  if (!raster) return;
  Sampler *self = TEC_SELF(instance, Sampler);
  *self = (Sampler){raster,
                    tec_input_or(instance, COUNT, INFINITY),
                    tec_output_batch(instance, 0),
                    (size_t)config->capacity,
                    size,
                    tec_doubles(instance, raster->neurons * tec_padded(size)),
                    tec_doubles(instance, size),
                    tec_draws(instance, "spikes")};
  whiten(instance, self, tec_published(instance, DECODERS));
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_spike_sampler_block = {
    "spike_sampler",
    "Independent read-outs of unit variance, each decoded from a window of Poisson spikes.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(TEC_CELLS_PORT, TEC_DECODERS_PORT, TEC_COUNT_PORT),
    TEC_PORTS({"out", TEC_BATCH, TEC_DIRECT, "the read-outs z"}),
    .declare = declare,
    .check = check,
    .build = build,
};
