// out = B in, where B is the pseudo-inverse of the columns of a decoder D that belong to plastic
// neurons. Then D B = I, so the decoded error e obeys de/dt = -e + in + what is left to learn.
#include <string.h>

#include "blocks/control/pseudo_inverse.h"
#include "blocks/signal/ports.h"

enum { IN, DECODER };

typedef struct {
  int64_t fixed;
} Config;

static const TecParam PARAMS[] = {
    TEC_PARAM(Config, fixed, TEC_INTEGER, .range = TEC_NON_NEGATIVE, .fallback = "0",
              .help = "how many neurons, from the first on, it leaves out"),
    {0},
};

static void check(TecBlock *block) {
  size_t fixed = (size_t)((const Config *)tec_config(block))->fixed;
  TecShape decoder = tec_input_shape(block, DECODER);
  if (fixed + decoder.axes[0] > decoder.axes[1]) {
    tec_block_error(
        block, "fixed",
        "to steer %zu outputs needs as many plastic neurons, but %zu of the %zu are fixed",
        decoder.axes[0], fixed, decoder.axes[1]);
    return;
  }
  tec_set_input_shape(block, IN, TEC_VECTOR(decoder.axes[0]));
  tec_set_output_shape(block, 0, TEC_VECTOR(decoder.axes[1] - fixed));
}

typedef struct {
  const TecWeights *decoder;
  const double *in;
  double *out;
  TecTall inverse;
  double *inverted;  // the columns of D that `inverse` was made from
  double *room;
} Projection;

static void follow_decoder(void *data) {
  const Projection *self = data;
  const TecTall *inverse = &self->inverse;
  const TecWeights *decoder = self->decoder;
  bool changed = false;
  for (size_t i = 0; i < inverse->columns; i++) {
    const double *row =
        decoder->values + i * decoder->stride + decoder->source_count - inverse->rows;
    double *known = self->inverted + i * inverse->stride;
    for (size_t k = 0; k < inverse->rows; k++) {
      changed |= known[k] != row[k];
      known[k] = row[k];
    }
  }
  if (!changed) return;
  memcpy(inverse->values, self->inverted, inverse->columns * inverse->stride * sizeof(double));
  tec_pseudo_invert(inverse, self->room);
}

static void project(void *data) {
  const Projection *self = data;
  tec_tall_apply(&self->inverse, self->in, NULL, self->out);
}

static void build(TecInstance *instance) {
  const TecWeights *decoder = tec_published(instance, DECODER);
  if (decoder->starts) tec_fail(instance, "the decoder's weights must be dense");
  size_t neurons = tec_output_size(tec_block(instance), 0);
  size_t outputs = decoder->target_count;
  size_t bytes = tec_padded(neurons) * outputs * sizeof(double);
  Projection *self = TEC_SELF(instance, Projection);
  *self = (Projection){decoder,
                       tec_input(instance, IN),
                       tec_output(instance, 0),
                       {neurons, outputs, tec_padded(neurons),
                        tec_raw_state(instance, "inverse", bytes, TEC_LASTING)},
                       tec_raw_state(instance, "inverted", bytes, TEC_LASTING),
                       tec_doubles(instance, tec_pseudo_inverse_room(neurons, outputs))};
  tec_on(instance, TEC_PHASE_START, follow_decoder, self);
  tec_on(instance, TEC_COMPUTE, project, self);
}

const TecBlockType tec_feedback_projection_block = {
    "feedback_projection",
    "The smallest currents that move a decoder's output by a given vector.",
    PARAMS,
    sizeof(Config),
    TEC_PORTS({"in", TEC_SIGNAL, TEC_DIRECT | TEC_REQUIRED, "the push, one value for each output"},
              {"decoder", TEC_WEIGHTS, TEC_REQUIRED,
               "the decoder's `weights`, which are read when a trial starts"}),
    TEC_PORTS({"out", TEC_SIGNAL, TEC_DIRECT, "one current for each plastic neuron"}),
    .check = check,
    .build = build,
};
