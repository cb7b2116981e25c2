// Weights as a signal: a full matrix of targets x sources.
#include <string.h>

#include "blocks/signal/ports.h"
#include "tectum/ends.h"

typedef struct {
  const TecWeights *weights;
  double *out;
  const TecClock *clock;
  size_t period;
} Reader;

static void copy_dense(const Reader *self) {
  const TecWeights *weights = self->weights;
  for (size_t row = 0; row < weights->target_count; row++) {
    memcpy(self->out + row * weights->source_count, weights->values + row * weights->stride,
           weights->source_count * sizeof(double));
  }
}

// Synapses between the same two cells add up.
static void copy_sparse(const Reader *self) {
  const TecWeights *weights = self->weights;
  memset(self->out, 0, weights->target_count * weights->source_count * sizeof(double));
  for (size_t source = 0; source < weights->source_count; source++) {
    for (size_t k = weights->starts[source]; k < weights->starts[source + 1]; k++) {
      self->out[weights->targets[k] * weights->source_count + source] += weights->values[k];
    }
  }
}

static void copy_if_read(void *data) {
  const Reader *self = data;
  if (self->clock->steps % self->period == 0)
    (self->weights->starts ? copy_sparse : copy_dense)(self);
}

static void build(TecInstance *instance) {
  Reader *self = TEC_SELF(instance, Reader);
  *self = (Reader){tec_published(instance, 0), tec_output(instance, 0), tec_clock(instance),
                   tec_reading_period(tec_block(instance), 0)};
  tec_on(instance, TEC_EMIT, copy_if_read, self);
}

const TecBlockType tec_read_weights_block = {
    "read_weights",
    "Weights as a signal. A probe or connection from `name.weights` has one.",
    .inputs = TEC_PORTS({"in", TEC_WEIGHTS, TEC_REQUIRED, "the weights to read"}),
    .outputs = TEC_PORTS({"out", TEC_SIGNAL, 0, "a matrix of targets x sources"}),
    .check = tec_pass_shape,
    .build = build,
};
