// out = D in + d. D is the pseudo-inverse of a normal matrix of deviation 1 / sqrt(outputs), and
// zero for fixed neurons. Only d is fitted: it makes the output's mean that of the target.
#include <string.h>

#include "blocks/control/phase_mean.h"
#include "blocks/control/pseudo_inverse.h"
#include "blocks/signal/ports.h"
#include "numeric/vector.h"

enum { IN, TARGET };
enum { OUT, WEIGHTS };

typedef struct {
  int64_t fixed;
  TecNames phase;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, fixed, TEC_INTEGER, .range = TEC_NON_NEGATIVE, .fallback = "0",
              .help = "how many neurons, from the first on, it ignores"),
    TEC_MEAN_PHASE_PARAM(Config),
    {0},
};

static void check(TecBlock *block) {
  tec_check_phase_names(block, "phase", ((const Config *)tec_config(block))->phase);
  size_t fixed = (size_t)((const Config *)tec_config(block))->fixed;
  size_t neurons = tec_input_size(block, IN);
  size_t outputs = tec_input_size(block, TARGET);
  if (fixed + outputs > neurons) {
    tec_block_error(block, "fixed",
                    "%zu outputs need as many neurons, but it ignores %zu of the %zu", outputs,
                    fixed, neurons);
  }
  tec_set_output_shape(block, OUT, TEC_VECTOR(outputs));
  tec_set_output_shape(block, WEIGHTS, TEC_MATRIX(outputs, neurons));
}

typedef struct {
  TecWeights weights;
  const double *in, *target, *offset;
  double *out, *product, *shortfall;
} RandomDecoder;

static void decode(void *data) {
  const RandomDecoder *self = data;
  const TecWeights *weights = &self->weights;
  tec_matrix_vector(self->product, weights->values, weights->target_count, weights->source_count,
                    weights->stride, self->in);
  for (size_t i = 0; i < weights->target_count; i++)
    self->out[i] = self->product[i] + self->offset[i];
}

static void take_shortfall(void *data) {
  const RandomDecoder *self = data;
  for (size_t i = 0; i < self->weights.target_count; i++)
    self->shortfall[i] = self->target[i] - self->product[i];
}

static TecWeights draw_weights(TecInstance *instance, size_t outputs, size_t neurons,
                               size_t fixed) {
  size_t plastic = neurons - fixed;
  TecTall drawn =
      tec_tall_given_or_drawn(instance, NULL, "matrix", TEC_MATRIX(plastic, outputs), 1);
  tec_pseudo_invert(&drawn, tec_scratch(instance, tec_pseudo_inverse_room(plastic, outputs)));
  size_t stride = tec_padded(neurons);
  TecWeights weights = {outputs, neurons, stride,
                        .values = tec_doubles(instance, outputs * stride)};
  for (size_t i = 0; i < outputs; i++) {
    memcpy(weights.values + i * stride + fixed, drawn.values + i * drawn.stride,
           plastic * sizeof(double));
  }
  return weights;
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  size_t outputs = tec_output_size(tec_block(instance), OUT);
  RandomDecoder *self = TEC_SELF(instance, RandomDecoder);
  *self = (RandomDecoder){
      .weights = draw_weights(instance, outputs, tec_input_size(tec_block(instance), IN),
                              (size_t)config->fixed),
      .in = tec_input(instance, IN),
      .target = tec_input(instance, TARGET),
      .out = tec_output(instance, OUT),
      .product = tec_doubles(instance, outputs),
      .shortfall = tec_doubles(instance, outputs),
  };
  tec_publish(instance, WEIGHTS, &self->weights);
  tec_on(instance, TEC_COMPUTE, decode, self);
  tec_on(instance, TEC_ADVANCE, take_shortfall, self);
  self->offset = tec_phase_mean(instance, config->phase, self->shortfall, outputs);
}

const TecBlockType tec_random_decoder_block = {
    "random_decoder",
    "A frozen linear decoder with random weights, which a network must learn to serve.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the neurons' state"},
              {"target", TEC_SIGNAL, TEC_REQUIRED, "gives the output its size and its mean"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "the decoded vector"},
              {"weights", TEC_WEIGHTS, 0, "D"}),
    .check = check,
    .build = build,
};
