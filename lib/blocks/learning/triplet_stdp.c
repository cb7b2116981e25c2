// Pfister and Gerstner (2006). The default time constants are their all-to-all fit to visual
// cortex.
#include "blocks/learning/timing.h"

static const TecParam PARAMS[] = {
    TEC_PAIR_PARAMS("16.8 ms", "33.7 ms"),
    TEC_AMPLITUDE_PARAM(a3_plus, "adds to `a_plus` for each recent spike of the target"),
    TEC_AMPLITUDE_PARAM(a3_minus, "adds to `a_minus` for each recent arrival"),
    TEC_TAU_PARAM(tau_x, "101 ms", "how long an arrival counts as recent"),
    TEC_TAU_PARAM(tau_y, "125 ms", "how long a spike of the target counts as recent"),
    {0},
};

static void check(TecBlock *block) {
  tec_check_timing(block);
  tec_require_times(block, (const char *const[]){"tau_x", "tau_y", NULL});
}

static void build(TecInstance *instance) {
  tec_build_timing(instance, NULL);
}

const TecBlockType tec_triplet_stdp_block = {
    "triplet_stdp",
    "Spike-timing-dependent plasticity that also depends on the firing rate.",
    PARAMS,
    sizeof(TecTiming),
    TEC_PORTS(TEC_RULE_PORTS(TEC_SPIKES, "spikes")),
    .check = check,
    .build = build,
};
