// Pair-based spike-timing-dependent plasticity (Song, Miller and Abbott 2000).
#include "blocks/learning/timing.h"

static const TecParam PARAMS[] = {
    TEC_PAIR_PARAMS("20 ms", "20 ms"),
    TEC_PARAM(TecTiming, exponent, TEC_NUMBER, .range = TEC_NON_NEGATIVE, .fallback = "0",
              .help = "scales a change by this power of the share of the range left before the "
                      "bound: 0 is additive, 1 multiplicative"),
    {0},
};

static void build(TecInstance *instance) {
  tec_build_timing(instance, NULL);
}

const TecBlockType tec_stdp_block = {
    "stdp",
    "Strengthens synapses whose spikes come just before the target's, and weakens those after.",
    PARAMS,
    sizeof(TecTiming),
    TEC_PORTS(TEC_RULE_PORTS(TEC_SPIKES, "spikes")),
    .check = tec_check_timing,
    .build = build,
};
