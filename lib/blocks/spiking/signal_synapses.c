// Each spike that arrives is an impulse whose area is its weight.
#include <string.h>

#include "blocks/spiking/projection.h"

typedef struct {
  double *values;
  size_t count;
} Signal;

static void clear(void *data) {
  const Signal *self = data;
  memset(self->values, 0, self->count * sizeof(double));
}

static void build(TecInstance *instance) {
  Signal *self = TEC_SELF(instance, Signal);
  *self = (Signal){tec_output(instance, TEC_PROJECTION_OUT),
                   tec_output_size(tec_block(instance), TEC_PROJECTION_OUT)};
  tec_on(instance, TEC_DELIVER, clear, self);
  tec_on(instance, TEC_DISABLE, clear, self);
  tec_build_delivery(instance, 1 / tec_clock(instance)->dt);
}

const TecBlockType tec_signal_synapses_block = {
    "signal_synapses",
    "Sparse synapses. A connection with `wiring` from spikes to a signal input is one of these.",
    tec_projection_params,
    sizeof(TecProjection),
    TEC_PROJECTION_INPUTS,
    TEC_PORTS({"out", TEC_SIGNAL, TEC_STATE, "the weights that arrived in the last step, over dt"},
              {"weights", TEC_WEIGHTS, 0, "the synapses"}),
    .declare = tec_await_target,
    .check = tec_projection_check,
    .build = build,
};
