// Spikes as a signal of impulses with area 1, so that a filter of unit gain reads the firing rate.
#include "blocks/spiking/activity.h"

static void build(TecInstance *instance) {
  tec_show_spikes(instance, tec_input_spikes(instance, 0), 0);
}

const TecBlockType tec_spike_signal_block = {
    "spike_signal",
    "Spikes as a signal. A connection from spikes has one before its `synapse`.",
    .inputs = TEC_PORTS({"in", TEC_SPIKES, TEC_REQUIRED, "the spikes"}),
    .outputs = TEC_PORTS({"out", TEC_SIGNAL, TEC_STATE, "1/dt for each spike of the last step"}),
    .check = tec_pass_shape,
    .build = build,
};
