// Each row keeps its own synapses, which filter one more millisecond of spikes whenever it is used.
#include "blocks/optim/raster.h"

enum { CELLS, COUNT };

typedef struct {
  int64_t capacity;
  double tau;
} Config;

static const TecParam PARAMS[] = {TEC_CAPACITY_PARAM(Config), TEC_SYNAPSE_PARAM(Config, "5"), {0}};

static void declare(TecBlock *block) {
  tec_single_inputs(block, COUNT, COUNT);
}

static void check(TecBlock *block) {
  int64_t capacity = ((const Config *)tec_config(block))->capacity;
  if (tec_check_capacity(block, capacity))
    tec_set_output_shape(block, 0, TEC_MATRIX(capacity, tec_sender_activity_size(block, CELLS)));
}

typedef struct {
  const TecRaster *raster;
  const double *count;
  TecBatch *out;
  size_t capacity;
  double *traces;
  TecDraws draws;
} Traces;

TEC_KERNEL static void respond(void *data) {
  Traces *self = data;
  const TecRaster raster = *self->raster;
  size_t rows = self->out->count = tec_row_count(*self->count, self->capacity);
  tec_draws_begin(&self->draws);
  for (size_t row = 0; row < rows; row++) {
    double *trace = self->traces + row * raster.neurons;
#pragma omp simd
    for (size_t i = 0; i < raster.neurons; i++) trace[i] *= raster.keep;
    size_t count = tec_raster_draw(self->raster, &self->draws);
    for (size_t i = 0; i < count; i++) trace[raster.cells[i]] += raster.remains[i];
  }
  memcpy(self->out->rows, self->traces, rows * raster.neurons * sizeof(double));
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t total = tec_output_size(tec_block(instance), 0);
  Traces *self = TEC_SELF(instance, Traces);
  *self = (Traces){tec_raster_new(instance, tec_published(instance, CELLS), 1, config->tau, 0),
                   tec_input_or(instance, COUNT, INFINITY),
                   tec_output_batch(instance, 0),
                   (size_t)config->capacity,
                   tec_raw_state(instance, "traces", total * sizeof(double), TEC_DYNAMIC),
                   tec_draws(instance, "spikes")};
  tec_on(instance, TEC_RESPOND, respond, self);
}

const TecBlockType tec_spike_traces_block = {
    "spike_traces",
    "Poisson spikes through synapses that persist from step to step, one set for each row.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS(TEC_CELLS_PORT, TEC_COUNT_PORT),
    TEC_PORTS(
        {"out", TEC_BATCH, TEC_DIRECT, "each row's filtered activity S, in spikes per second"}),
    .declare = declare,
    .check = check,
    .build = build,
};
