#include "tectum/registry.h"

extern const TecBlockType tec_neurons_block, tec_poisson_block, tec_poisson_input_block,
    tec_latency_block, tec_delta_modulator_block, tec_spike_times_block, tec_spike_signal_block,
    tec_synapses_block, tec_signal_synapses_block, tec_interval_cv_metric,
    tec_silent_fraction_metric, tec_synchrony_metric;

#define INTO_SIGNALS (TEC_INTO(TEC_SIGNAL) | TEC_INTO(TEC_BATCH))
#define SYNAPSE_KEYS \
  { "wiring", "weight", "delay", "short_term" }

static const TecLowering LOWERINGS[] = {
    {"signal_synapses", TEC_LOWER_SOURCE, TEC_SPIKES, INTO_SIGNALS, "wiring",
     .takes = SYNAPSE_KEYS},
    {"spike_signal", TEC_LOWER_SOURCE, TEC_SPIKES, INTO_SIGNALS, .when = "synapse"},
    {"synapses", TEC_LOWER_WIRING, TEC_SPIKES, TEC_INTO(TEC_JUMPS), .takes = SYNAPSE_KEYS},
    {0},
};

const TecFamily tec_spiking_family = {
    "spiking",
    (const TecBlockType *const[]){&tec_neurons_block, &tec_poisson_block, &tec_poisson_input_block,
                                  &tec_latency_block, &tec_delta_modulator_block,
                                  &tec_spike_times_block, &tec_spike_signal_block,
                                  &tec_synapses_block, &tec_signal_synapses_block, NULL},
    (const TecBlockType *const[]){&tec_interval_cv_metric, &tec_silent_fraction_metric,
                                  &tec_synchrony_metric, NULL},
    LOWERINGS,
};
