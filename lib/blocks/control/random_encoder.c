// out = E in + b, with E and b fixed.
#include "blocks/control/tall.h"
#include "blocks/signal/ports.h"

typedef struct {
  int64_t size;
  double scale;
  const TecExpr *bias, *matrix;
  const TecProgram *bias_program, *matrix_program;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, size, TEC_INTEGER, .range = TEC_POSITIVE, .required = true,
              .help = "how many currents it gives"),
    TEC_PARAM(Config, scale, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "1",
              .help = "the entries of E have deviation scale / sqrt(inputs)"),
    TEC_PARAM(Config, bias, TEC_EXPRESSION, .fallback = "normal(0, 0.8)", .help = "b"),
    TEC_PARAM(Config, matrix, TEC_EXPRESSION,
              .help = "E itself, size x inputs, in place of a draw"),
    {0},
};

static void declare(TecBlock *block) {
  tec_set_output_shape(block, 0, TEC_VECTOR(((const Config *)tec_config(block))->size));
}

static void check(TecBlock *block) {
  Config *config = tec_config(block);
  config->bias_program = tec_optional_array(block, config->bias, TEC_VECTOR(config->size));
  config->matrix_program =
      tec_optional_array(block, config->matrix, TEC_MATRIX(config->size, tec_input_size(block, 0)));
}

typedef struct {
  TecTall matrix;
  const double *in, *bias;
  double *out;
} Encoder;

static void encode(void *data) {
  const Encoder *self = data;
  tec_tall_apply(&self->matrix, self->in, self->bias, self->out);
}

static void build(TecInstance *instance) {
  const Config *config = tec_params(instance);
  TecShape shape = TEC_MATRIX(config->size, tec_input_size(tec_block(instance), 0));
  Encoder *self = TEC_SELF(instance, Encoder);
  self->matrix =
      tec_tall_given_or_drawn(instance, config->matrix_program, "matrix", shape, config->scale);
  self->in = tec_input(instance, 0);
  self->bias = tec_evaluate(instance, config->bias_program, "bias", NULL);
  self->out = tec_output(instance, 0);
  tec_on(instance, TEC_COMPUTE, encode, self);
}

const TecBlockType tec_random_encoder_block = {
    "random_encoder",
    "Turns a vector into currents, E in + b, with fixed random weights.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the vector to encode"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "one current for each neuron"}),
    .declare = declare,
    .check = check,
    .build = build,
};
