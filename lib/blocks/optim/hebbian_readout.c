// z = D^T S for each row. After a reward above zero, the row with the lowest value is reinforced:
// D += rate reward S z^T / |S|^2.
#include "blocks/optim/raster.h"
#include "numeric/vector.h"

enum { ACTIVITY, DECODERS, VALUES, REWARD };

typedef struct {
  int64_t dimensions, capacity;
  double rate;
} Config;

static const TecParam PARAMS[] = {
    TEC_DIMENSIONS_PARAM(Config),
    TEC_CAPACITY_PARAM(Config),
    TEC_PARAM(Config, rate, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0.01",
              .tunable = true, .help = "the learning rate"),
    {0},
};

static void declare(TecBlock *block) {
  const Config *config = tec_config(block);
  tec_single_inputs(block, REWARD, REWARD);
  tec_declare_batch(block, 0, config->capacity, config->dimensions);
}

static void check(TecBlock *block) {
  int64_t size = ((const Config *)tec_config(block))->dimensions;
  tec_check_width(block, VALUES, "values", 1);
  tec_set_input_shape(block, DECODERS, TEC_MATRIX(size, tec_input_width(block, ACTIVITY)));
}

typedef struct {
  const Config *config;
  const TecBatch *activity, *values;
  const double *reward;
  TecBatch *out;
  size_t size, neurons;
  double *decoders;
} Readout;

static void compute(void *data) {
  const Readout *self = data;
  self->out->count = tec_row_count((double)self->activity->count, (size_t)self->config->capacity);
  for (size_t row = 0; row < self->out->count; row++) {
    tec_matrix_vector(self->out->rows + row * self->size, self->decoders, self->size, self->neurons,
                      tec_padded(self->neurons), self->activity->rows + row * self->neurons);
  }
}

static void learn(void *data) {
  const Readout *self = data;
  size_t count = tec_paired_rows(self->out, self->values);
  if (count == 0 || !(*self->reward > 0)) return;
  size_t row = tec_best_row(self->values->rows, count);
  const double *activity = self->activity->rows + row * self->neurons;
  double squares = tec_dot(activity, activity, self->neurons);
  if (squares == 0) return;
  tec_add_outer(self->decoders, self->size, self->neurons, tec_padded(self->neurons),
                self->config->rate * *self->reward / squares, self->out->rows + row * self->size,
                activity);
}

static void build(TecInstance *instance) {
  const TecWeights *first = tec_published(instance, DECODERS);
  size_t stride = tec_padded(first->source_count);
  Readout *self = TEC_SELF(instance, Readout);
  *self = (Readout){tec_params(instance),
                    tec_input_batch(instance, ACTIVITY),
                    tec_input_batch(instance, VALUES),
                    tec_input(instance, REWARD),
                    tec_output_batch(instance, 0),
                    first->target_count,
                    first->source_count,
                    tec_state(instance, "decoders", first->target_count * stride, TEC_LEARNED)};
  for (size_t k = 0; k < self->size; k++) {
    memcpy(self->decoders + k * stride, first->values + k * first->stride,
           self->neurons * sizeof(double));
  }
  tec_on(instance, TEC_COMPUTE, compute, self);
  tec_on(instance, TEC_LEARN, learn, self);
}

const TecBlockType tec_hebbian_readout_block = {
    "hebbian_readout",
    "Decodes rows of activity, and strengthens the decoders behind a row that earns a reward.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_BATCH, TEC_NEEDED_NOW, "the activity S, from `spike_traces`"},
              TEC_DECODERS_PORT, TEC_VALUES_PORT,
              {"reward", TEC_SIGNAL, TEC_REQUIRED, "as `improvement` gives it"}),
    TEC_PORTS({"out", TEC_BATCH, TEC_DIRECT, "the read-outs z"}),
    .declare = declare,
    .check = check,
    .build = build,
};
