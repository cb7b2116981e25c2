// Each spike that arrives adds its weight to a variable of the target, at the end of the step.
#include "blocks/spiking/projection.h"

static void build(TecInstance *instance) {
  tec_build_delivery(instance, 1);
}

const TecBlockType tec_synapses_block = {
    "synapses",
    "Sparse synapses. A connection from spikes to a variable of `neurons` is one of these.",
    tec_projection_params,
    sizeof(TecProjection),
    TEC_PROJECTION_INPUTS,
    TEC_PORTS({"out", TEC_JUMPS, 0, "what the spikes add to the targets"},
              {"weights", TEC_WEIGHTS, 0, "the synapses"}),
    .declare = tec_await_target,
    .check = tec_projection_check,
    .build = build,
};
